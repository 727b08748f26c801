// The builder's vectors: a varying value has one element for each of the cells that run side by side.
#include <algorithm>
#include <array>

#include <llvm-c/Core.h>

#include "compiler/codegen/llvm/builder.h"

namespace gai::codegen {
namespace {

// Beyond this, picking fields out of whole records costs more than fetching each by itself.
constexpr uint32_t kMostShuffledFields = 4;

constexpr unsigned kAvx512Lanes = 16;

unsigned length_of(Val vector) { return LLVMGetVectorSize(LLVMTypeOf(vector.raw)); }

Val constant_vector(LlvmBuilder& llvm, const std::vector<unsigned>& numbers) {
  std::vector<LLVMValueRef> elements;
  elements.reserve(numbers.size());
  for (const unsigned number : numbers) elements.push_back(llvm.i32(number).raw);
  return {&llvm, LLVMConstVector(elements.data(), elements.size())};
}

std::vector<unsigned> progression(unsigned count, unsigned first, unsigned step) {
  std::vector<unsigned> numbers(count);
  for (unsigned i = 0; i < count; ++i) numbers[i] = first + (i * step);
  return numbers;
}

Scalar integer_of_size(uint32_t size) {
  if (size == 1) return Scalar::I8;
  return size == 4 ? Scalar::I32 : Scalar::I64;
}

}  // namespace

void LlvmBuilder::set_lanes(unsigned usual, bool is_doubled) {
  has_avx512_ = usual == kAvx512Lanes;
  lane_count_ = is_doubled ? 2 * usual : usual;
}

Val LlvmBuilder::shuffle(Val first, Val second, const std::vector<unsigned>& indices) {
  return {this,
          LLVMBuildShuffleVector(builder_, first.raw, second.raw, constant_vector(*this, indices).raw, "")};
}

Val LlvmBuilder::varying(Val value) {
  if (value.is_varying()) return value;
  if (value.type() == Scalar::Bool && has_avx512_ && LLVMIsConstant(value.raw) == 0)
    return lane_mask(-convert(value, Scalar::I32));
  const Val first{this, LLVMBuildInsertElement(builder_, LLVMGetPoison(llvm_type(value.type(), true)),
                                               value.raw, i32(0).raw, "")};
  return shuffle(first, first, std::vector<unsigned>(lane_count_));
}

Val LlvmBuilder::lane_numbers() { return constant_vector(*this, progression(lane_count_, 0, 1)); }

Val LlvmBuilder::lane_bits(Val mask) {
  LLVMValueRef bits =
      LLVMBuildBitCast(builder_, varying(mask).raw, LLVMIntTypeInContext(unit_.context(), lane_count_), "");
  return {this, LLVMBuildZExt(builder_, bits, llvm_type(Scalar::I32), "")};
}

Val LlvmBuilder::lane_mask(Val bits) {
  LLVMValueRef narrow =
      LLVMBuildTrunc(builder_, bits.raw, LLVMIntTypeInContext(unit_.context(), lane_count_), "");
  return {this, LLVMBuildBitCast(builder_, narrow, llvm_type(Scalar::Bool, true), "")};
}

Val LlvmBuilder::first_lane(Val value) {
  return value.is_varying() ? Val{this, LLVMBuildExtractElement(builder_, value.raw, i32(0).raw, "")} : value;
}

Val LlvmBuilder::largest_lane(Val value) {
  return value.is_varying() ? intrinsic("llvm.vector.reduce.smax", {&value, 1}) : value;
}

Val LlvmBuilder::lowest_bit(Val bits) { return intrinsic("llvm.cttz", std::array{bits, boolean(true)}); }

Val LlvmBuilder::count_bits(Val bits) { return intrinsic("llvm.ctpop", {&bits, 1}); }

Val LlvmBuilder::stack_lines(uint32_t size) {
  return allocate(LLVMArrayType2(llvm_type(Scalar::I8), size), kLineSize);
}
Val LlvmBuilder::stack_lanes(Scalar type) { return allocate(llvm_type(type, true), kLineSize); }

Val LlvmBuilder::load_lanes(Scalar type, Val place) {
  const Val loaded{this, LLVMBuildLoad2(builder_, llvm_type(type, true), place.raw, "")};
  LLVMSetAlignment(loaded.raw, 8);
  return loaded;
}

void LlvmBuilder::store_lanes(Val value, Val place) {
  LLVMSetAlignment(LLVMBuildStore(builder_, varying(value).raw, place.raw), 8);
}

Val LlvmBuilder::masked(std::string_view intrinsic, Scalar type, std::vector<Val> arguments, Access access) {
  std::array types{llvm_type(type, true), llvm_type(Scalar::Pointer, arguments.front().is_varying())};
  const unsigned id = LLVMLookupIntrinsicID(intrinsic.data(), intrinsic.size());
  const Val call = build_call(
      types[0], LLVMGetIntrinsicDeclaration(unit_.module(), id, types.data(), types.size()), arguments);
  describe(call.raw, type, access);
  return call;
}

Val LlvmBuilder::load_where(Val valid, Scalar type, Val pointer, Access access) {
  if (!pointer.is_varying() && !valid.is_varying()) {
    return load(type, select(valid, pointer, text(std::string(sizeof(uint64_t), '\0'), sizeof(uint64_t))),
                access);
  }
  const Scalar stored = type_in_memory(type);
  const Scalar read = stored == Scalar::I8 && access.is_padded ? Scalar::I32 : stored;
  const Val gathered = masked("llvm.masked.gather", read,
                              {varying(pointer), i32(1), varying(valid), varying(zero(read))}, access);
  return convert(convert(gathered, stored), type);
}

Val LlvmBuilder::load_row_where(Val valid, Scalar type, Val first) {
  return masked("llvm.masked.load", type, {first, i32(size_of(type)), varying(valid), varying(zero(type))},
                {});
}

// Picks among the first two vectors of words.
Val LlvmBuilder::permute_pair(Val table, Val index, Access access) {
  const auto vector_at = [&](int64_t number) {
    const Val words = offset(table, number * kAvx512Lanes * static_cast<int64_t>(sizeof(int32_t)));
    const Val loaded{
        this, LLVMBuildLoad2(builder_, LLVMVectorType(llvm_type(Scalar::I32), kAvx512Lanes), words.raw, "")};
    describe(loaded.raw, Scalar::I32, access);
    return loaded;
  };
  const Val low = vector_at(0);
  const Val high = vector_at(1);
  const auto from_lane = [&](unsigned first) {
    const Val part = shuffle(index, index, progression(kAvx512Lanes, first, 1));
    return intrinsic("llvm.x86.avx512.vpermi2var.d.512", std::array{low, part, high});
  };
  const Val first = from_lane(0);
  if (lane_count_ == kAvx512Lanes) return first;
  return shuffle(first, from_lane(kAvx512Lanes), progression(lane_count_, 0, 1));
}

// Picks among up to `words` words. With a `count` of those in use, it skips the halves that are not.
Val LlvmBuilder::permute_words(Val table, Val count, Val index, uint32_t words, Access access) {
  if (words == 2 * kAvx512Lanes) return permute_pair(table, index, access);
  const uint32_t half = words / 2;
  const Val lower = permute_words(table, count, index, half, access);
  const auto with_upper = [&] {
    const Val upper = permute_words(offset(table, int64_t{half} * sizeof(int32_t)), {}, index, half, access);
    return std::vector{select((index & i32(half)) == i32(0), lower, upper)};
  };
  if (count.raw == nullptr) return with_upper().front();
  return choose(count > i32(half), with_upper, [&] { return std::vector{lower}; }).front();
}

Val LlvmBuilder::look_up(Val valid, Scalar type, Val table, Val count, Val index, uint32_t window,
                         Access access) {
  const uint32_t size = size_of(type);
  const auto gathered = [&] {
    return std::vector{load_where(valid, type, element(table, index, size), access)};
  };
  if (!index.is_varying()) return gathered().front();
  if (!has_avx512_) {
    // Without an instruction for it, a gather under a mask takes a branch for each lane.
    const Val readable =
        select(count > i32(0), table, text(std::string(sizeof(uint64_t), '\0'), sizeof(uint64_t)));
    return select(valid, load(type, element(readable, select(valid, index, i32(0)), size), access),
                  zero(type));
  }
  const Val used = size == 1 ? (count + i32(3)) >> 2 : count;
  const auto permuted = [&] {
    const Val words = permute_words(table, used, size == 1 ? index >> 2 : index, window, access);
    const Val entries =
        size == 1 ? convert(shift_right(words, (index & i32(3)) << 3), type) : reinterpret(words, type);
    return std::vector{select(valid, entries, zero(type))};
  };
  return choose(below(used - i32(1), i32(window)), permuted, gathered).front();
}

Val LlvmBuilder::load_mostly_in_order(Scalar type, Val table, Val index, Access access) {
  const uint32_t size = size_of(type);
  const Val first = first_lane(index);
  const Val result = stack_lanes(type);
  when(
      lane_bits(index != first + lane_numbers()) == i32(0),
      [&] { store_lanes(load_block(type, element(table, first, size), 0, size, access), result); },
      [&] { store_lanes(load(type, element(table, index, size), access), result); });
  return load_lanes(type, result);
}

Val LlvmBuilder::lane_addresses(Val records, uint32_t offset, uint32_t stride) {
  return element(records, constant_vector(*this, progression(lane_count_, offset, stride)), 1);
}

Val LlvmBuilder::load_block(Scalar type, Val records, uint32_t offset, uint32_t stride, Access access) {
  // A byte among wider fields is read as the word that holds it.
  const uint32_t size = size_of(type) == 1 && stride % 4 == 0 && offset % 4 == 0 ? 4 : size_of(type);
  const uint32_t fields = stride / size;
  if (fields > kMostShuffledFields) return load(type, lane_addresses(records, offset, stride), access);
  const Scalar word = size == size_of(type) ? type_in_memory(type) : Scalar::I32;
  const Val all{
      this, LLVMBuildLoad2(builder_, LLVMVectorType(llvm_type(word), lane_count_ * fields), records.raw, "")};
  describe(all.raw, word, access);
  const Val field = fields == 1 ? all : shuffle(all, all, progression(lane_count_, offset / size, fields));
  return convert(convert(field, type_in_memory(type)), type);
}

void LlvmBuilder::store_block(const std::map<uint32_t, Val>& fields, Val records, uint32_t stride,
                              Access access) {
  if (fields.empty()) return;
  const auto count = static_cast<uint32_t>(fields.size());
  const uint32_t size = stride / count;
  const bool are_words = count <= kMostShuffledFields && size * count == stride &&
                         (size == 1 || size == 4 || size == 8) &&
                         std::ranges::all_of(fields, [&](const auto& field) {
                           const uint32_t own = size_of(field.second.type());
                           return field.first % size == 0 && (own == size || own == 1);
                         });
  if (!are_words) {
    for (const auto& [offset, value] : fields) {
      const Scalar type = type_in_memory(value.type());
      masked("llvm.masked.scatter", type,
             {varying(convert(value, type)), lane_addresses(records, offset, stride), i32(size_of(type)),
              varying(boolean(true))},
             access);
    }
    return;
  }

  const Scalar word = integer_of_size(size);
  Val joined{};
  for (const auto& [offset, value] : fields) {
    Val next = varying(size_of(value.type()) == 1 ? convert(value, word) : reinterpret(value, word));
    if (joined.raw != nullptr) {
      std::vector<unsigned> lengthened = progression(lane_count_, 0, 1);
      lengthened.resize(length_of(joined));
      next = shuffle(joined, shuffle(next, next, lengthened),
                     progression(length_of(joined) + lane_count_, 0, 1));
    }
    joined = next;
  }
  std::vector<unsigned> interleaved;
  for (unsigned i = 0; i < count * lane_count_; ++i)
    interleaved.push_back((i % count * lane_count_) + (i / count));
  describe(LLVMBuildStore(builder_, shuffle(joined, joined, interleaved).raw, records.raw), word, access);
}

}  // namespace gai::codegen
