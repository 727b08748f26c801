// What write_imports.py writes as layouts.js: the C API's structs as they lie in 32-bit memory.
export const layouts: Record<
  string,
  { size: number; fields: Record<string, [offset: number, type: string]> }
>;
// The names of each enum's constants, by value.
export const enums: Record<string, Record<number, string>>;
