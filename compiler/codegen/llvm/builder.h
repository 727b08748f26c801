// A thin builder over LLVM's C API, which compiles ten times faster than the C++ one and changes less. A Val
// carries its builder, so `a + b` emits an addition. It may be a scalar or a vector of lanes, and operations
// take any mix.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/codegen/abi_layout.h"

namespace gai::codegen {

// Bool is one bit in a register and one byte in memory; `load` and `store` convert.
enum class Scalar : uint8_t { Bool, I8, I32, I64, F32, F64, Pointer };

// The bytes that a number takes in memory. `LlvmBuilder::size_of` also knows pointers.
constexpr unsigned number_size(Scalar type) {
  if (type == Scalar::Bool || type == Scalar::I8) return 1;
  return type == Scalar::I32 || type == Scalar::F32 ? 4 : 8;
}

constexpr Scalar type_in_memory(Scalar type) { return type == Scalar::Bool ? Scalar::I8 : type; }

class LlvmBuilder;

struct Val {
  LlvmBuilder* llvm = nullptr;
  LLVMValueRef raw = nullptr;

  Scalar type() const;
  // Whether it is a vector, with a value for each lane. A scalar stands for the same value in all lanes.
  bool is_varying() const;
};

// Both sides have one type. Integers are signed and wrap. Floats are strict, and only `!=` holds for a NaN.
Val operator+(Val a, Val b);
Val operator-(Val a, Val b);
Val operator*(Val a, Val b);
Val operator/(Val a, Val b);
Val operator%(Val a, Val b);  // integers; neither traps: a divisor of 0 counts as 1
Val operator-(Val a);
Val operator&(Val a, Val b);
Val operator|(Val a, Val b);
Val operator^(Val a, Val b);
Val operator!(Val a);
Val operator<<(Val a, int bits);
Val operator>>(Val a, int bits);  // fills with zeros
Val operator==(Val a, Val b);
Val operator!=(Val a, Val b);
Val operator<(Val a, Val b);
Val operator<=(Val a, Val b);
Val operator>(Val a, Val b);
Val operator>=(Val a, Val b);

using Block = LLVMBasicBlockRef;

// What the optimiser may assume of a load or a store.
struct Access {
  uint32_t region = 0;     // accesses in different regions never overlap; region 0 may overlap any
  bool invariant = false;  // the memory does not change while optimised code runs
  bool is_padded = false;  // three bytes past any byte may be read, so that bytes gather as fast as ints
};

enum class Likely : uint8_t { Unknown, True, False };

// Host code runs once and changes what the other code takes as invariant, so it is left as it is written.
enum class Optimise : uint8_t { Normally, NoInline, Never };

struct Function {
  LLVMValueRef raw = nullptr;
};

// Owns an LLVM context and the one module in it.
class Unit {
 public:
  Unit();
  ~Unit();
  Unit(Unit&& other) noexcept;
  Unit& operator=(Unit&& other) noexcept;

  LLVMContextRef context() const;
  LLVMModuleRef module() const;

 private:
  LLVMContextRef context_ = nullptr;
  LLVMModuleRef module_ = nullptr;
};

class LlvmBuilder {
 public:
  explicit LlvmBuilder(Unit& unit, unsigned lane_count = 1, DataModel model = {});
  ~LlvmBuilder();
  LlvmBuilder(const LlvmBuilder&) = delete;
  LlvmBuilder& operator=(const LlvmBuilder&) = delete;

  // For code that nobody will read or optimise, which is then written sooner: no names and no metadata.
  void omit_hints();

  // Sizes on the target. That of a scalar is also its alignment.
  DataModel model() const { return model_; }
  uint32_t size_of(Scalar type) const {
    return type == Scalar::Pointer ? model_.pointer_size : number_size(type);
  }
  template <typename T>
  uint32_t size_of() const {
    return codegen::size_of<T>(model_);
  }

  // Functions are internal, never unwind, and return an I32. Bool parameters are allowed.
  Function declare(const std::string& name, std::span<const Scalar> parameters, Optimise optimise);
  void set_cpu(Function function, const char* cpu, const char* features);  // in place of the target's
  void forbid_inlining(Function function);
  // Starts its body. A function is finished before the next is begun.
  void begin(Function function);
  Val parameter(unsigned index);
  // Promises that a pointer parameter has so many readable bytes, so that loads from it may be hoisted.
  // It must be aligned for the largest scalar that fits in them.
  void set_readable(unsigned parameter, uint64_t bytes);
  Val address(Function function);
  Val call(Function function, std::span<const Val> arguments);
  void tail_call(Function function, std::span<const Val> arguments);  // and returns what it gives
  // A C function that does not unwind. It returns a `result`, which is not Bool, or nothing.
  Val call(Val pointer, Scalar result, std::span<const Val> arguments);
  void call_void(Val pointer, std::span<const Val> arguments);

  // Constants
  Val boolean(bool value);
  Val i8(uint8_t value);
  Val i32(int64_t value);  // the low 32 bits
  Val i64(uint64_t value);
  Val f32(float value);
  Val f64(double value);
  Val zero(Scalar type);
  Val text(std::string_view bytes,
           unsigned alignment = 1);  // the address of a shared constant, with a NUL after it
  // Constant data: `reserve_data` gives its address, so that it may refer to itself, and `define_data` lays
  // out constant scalars in order, each at its natural alignment and the whole aligned to 8, as a C struct
  // would.
  Val reserve_data(const std::string& name);
  void define_data(Val address, std::span<const Val> scalars);
  void export_data(Val address);
  // An I32 that code and data may use before its value is known. Each must be filled in before
  // `finish_module`.
  Val placeholder();
  void fill_in(Val placeholder, uint32_t value);
  void finish_module();

  // Arithmetic
  Val select(Val condition, Val then, Val otherwise);
  Val select_unpredictably(Val condition, Val then, Val otherwise);  // it never becomes a branch
  Val below(Val a, Val b);                                           // unsigned <
  // Between numbers: signed, but from Bool and I8 with zeros; a float to an integer truncates, saturates, and
  // gives 0 for a NaN.
  Val convert(Val value, Scalar to);
  Val widen_unsigned(Val value);  // to I64
  Val reinterpret(Val value, Scalar to);
  Val shift_left(Val value, Val bits);
  Val shift_right(Val value, Val bits);  // fills with zeros
  // An intrinsic overloaded on its first argument's type: "llvm.sqrt", "llvm.fabs", "llvm.smin"...
  Val intrinsic(std::string_view name, std::span<const Val> arguments);
  Val sqrt(Val value);
  Val abs(Val value);  // floats
  Val copy_sign(Val magnitude, Val sign);
  // These three are exact, and become no library call on any CPU (x86-64 without SSE4.1 too).
  Val floor(Val value);
  Val ceil(Val value);
  Val round(Val value);  // halves away from zero

  // Memory
  Val stack(Scalar type);          // in the entry block; a Bool takes a byte
  Val stack_bytes(uint32_t size);  // in the entry block, aligned to 8
  Val offset(Val pointer, int64_t bytes);
  Val element(Val pointer, Val index,
              uint32_t stride);  // in bounds; the index is an I32 or I64, not negative
  Val load(Scalar type, Val pointer, Access access = {});
  // A pointer that is known to lead to so many readable bytes, aligned as for `set_readable`.
  Val load_pointer(Val pointer, uint64_t readable, Access access = {});
  void store(Val value, Val pointer, Access access = {});
  void copy(Val to, Val from, Val bytes);  // no overlap; `bytes` is an I64 and may be 0
  void clear(Val to, Val bytes);           // likewise
  void clear(Val to, uint32_t bytes) { clear(to, i64(bytes)); }
  Val load_acquire(Val pointer);  // I64
  void store_release(Val value, Val pointer);
  Val compare_and_swap(Val pointer, Val expected, Val desired);  // whether it swapped
  Val stack_address();                                           // an I64 near the stack pointer

  // Lanes. `load` takes a varying pointer too.
  unsigned lane_count() const { return lane_count_; }
  // For the function that is begun. `usual` is the target's number of lanes, which is 16 only with AVX-512.
  void set_lanes(unsigned usual, bool is_doubled);
  Val varying(Val value);
  Val lane_numbers();
  Val lane_bits(Val mask);  // as an I32, the first lane lowest
  Val lane_mask(Val bits);
  Val first_lane(Val value);
  Val largest_lane(Val value);  // of ints
  Val lowest_bit(Val bits);     // its number; `bits` is not 0
  Val count_bits(Val bits);
  // A place for a varying value, which the optimiser turns into registers.
  // These two begin a cache line, as a CPU cannot forward a store that straddles two.
  static constexpr uint32_t kLineSize = 64;
  Val stack_lines(uint32_t size);
  Val stack_lanes(Scalar type);
  Val load_lanes(Scalar type, Val place);
  void store_lanes(Val value, Val place);
  // Reads nothing, and gives zero, where `valid` is false.
  Val load_where(Val valid, Scalar type, Val pointer, Access access = {});
  // The same, of values that follow each other from `first` on.
  Val load_row_where(Val valid, Scalar type, Val first);
  // As `load_where`, of the first `count` entries of a table. Many CPUs gather slowly, so a short table is
  // read whole instead: `window` words from its start must be readable, and an entry is a word or a byte.
  Val look_up(Val valid, Scalar type, Val table, Val count, Val index, uint32_t window, Access access);
  // As `load`, for indices that often follow each other.
  Val load_mostly_in_order(Scalar type, Val table, Val index, Access access);
  // One field of `lane_count` records that follow each other, and all of their fields by offset.
  Val load_block(Scalar type, Val records, uint32_t offset, uint32_t stride, Access access = {});
  void store_block(const std::map<uint32_t, Val>& fields, Val records, uint32_t stride, Access access = {});

  // Control. After a jump, branch or return, building goes on in a fresh block that nothing reaches.
  Block block(const char* name);
  Block current() const;
  void enter(Block block);  // ends the current block with `unreachable` if it has no end yet
  void jump(Block target);
  void branch(Val condition, Block then, Block otherwise, Likely likely = Likely::Unknown);
  void ret(Val value);
  void finish();  // ends the function, and gives every open block an `unreachable`
  // Runs `then` when the condition holds, else `otherwise` if given, and goes on after both.
  void when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise = {},
            Likely likely = Likely::Unknown);
  // As `when`, for sides that give the same types. A result is varying if either side's is.
  using Side = std::function<std::vector<Val>()>;
  std::vector<Val> choose(Val condition, const Side& then, const Side& otherwise,
                          Likely likely = Likely::Unknown);
  // Runs `body` for each I32 from `from` up to `to`, which is left out. `body` may jump to `next` to go on
  // with the following one. The counter is a phi that does not wrap.
  void count(Val from, Val to, const std::function<void(Val index, Block next)>& body);

  LLVMBuilderRef builder() const { return builder_; }
  LLVMTypeRef llvm_type(Scalar type, bool is_varying = false) const;

 private:
  Val build_call(LLVMTypeRef result, LLVMValueRef callee, std::span<const Val> arguments);
  void add_attribute(LLVMValueRef function, unsigned index, std::string_view name, uint64_t value = 0);
  void add_metadata(LLVMValueRef instruction, std::string_view kind, std::vector<LLVMValueRef> operands);
  void describe(LLVMValueRef instruction, Scalar type, Access access);
  Val allocate(LLVMTypeRef type, unsigned alignment);
  bool is_in_empty_filler() const;
  void open_filler();
  Val shuffle(Val first, Val second, const std::vector<unsigned>& indices);
  Val permute_pair(Val table, Val index, Access access);
  Val permute_words(Val table, Val count, Val index, uint32_t words, Access access);
  Val lane_addresses(Val records, uint32_t offset, uint32_t stride);
  Val masked(std::string_view intrinsic, Scalar type, std::vector<Val> arguments, Access access);
  void leave_block();

  Unit& unit_;
  unsigned lane_count_ = 1;
  bool has_avx512_ = false;  // with its registers for masks, and its permutes across two vectors
  bool has_hints_ = true;
  DataModel model_;
  LLVMBuilderRef builder_ = nullptr;
  LLVMValueRef function_ = nullptr;
  // The unreachable block after the last jump. While nobody has seen or used it, it can be dropped.
  mutable Block filler_ = nullptr;
  std::map<std::string, LLVMValueRef, std::less<>> texts_;
  std::map<uint32_t, LLVMValueRef> region_tags_;
  // Placeholders are instructions of a function that is deleted in the end. Data that holds one waits until
  // then.
  LLVMBuilderRef placeholders_ = nullptr;
  std::unordered_map<LLVMValueRef, Val> filled_in_;
  std::vector<std::pair<Val, std::vector<Val>>> waiting_data_;
};

}  // namespace gai::codegen
