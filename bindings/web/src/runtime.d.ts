// What Emscripten writes as runtime.js.
export default function createRuntime(options?: { locateFile?: () => string }): Promise<{
  wasmExports: Record<string, any>;
  addFunction(callback: (...addresses: number[]) => void, signature: string): number;
}>;
