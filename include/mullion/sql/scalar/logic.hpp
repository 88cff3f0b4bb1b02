// The kernels that look at nulls: three-valued logic, IS NULL, and the choice between two values.
#pragma once

#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/scalar/kernel.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace mullion::detail::sql {

/// 1 for each row of the operand that has a value.
inline const std::uint8_t* valid_bytes(const Operand& operand) {
    static constexpr auto ones = [] {
        std::array<std::uint8_t, batch_rows> bytes{};
        for (std::uint8_t& byte : bytes) byte = 1;
        return bytes;
    }();
    return operand.valid != nullptr ? operand.valid : ones.data();
}

/// AND, which a false decides, or OR, which a true does.
inline void connect(Batch& batch, bool deciding) {
    const Operand& left = batch.operands[0];
    const Operand& right = batch.operands[1];
    const auto *a = left.as<std::uint8_t>(), *b = right.as<std::uint8_t>();
    const std::uint8_t *has_a = valid_bytes(left), *has_b = valid_bytes(right);
    std::uint8_t *out = batch.out<std::uint8_t>(), *valid = batch.valid_room;
    const int flip = deciding ? 0 : 1;
    in_lanes(batch.count, [=](std::size_t i) {
        const int decided = (has_a[i] & (a[i] ^ flip)) | (has_b[i] & (b[i] ^ flip));
        out[i] = static_cast<std::uint8_t>(decided ^ flip);
        valid[i] = static_cast<std::uint8_t>(decided | (has_a[i] & has_b[i]));
    });
    if (left.valid != nullptr || right.valid != nullptr) batch.valid = valid;
}

/// AND or OR. The right side cannot fail a row that the left decides.
MULLION_COLD inline Kernel connective(Operator op) {
    const bool deciding = op == Operator::logical_or;
    Kernel made = batch_kernel(LogicalType::boolean(), {CellKind::boolean, CellKind::boolean},
                               [deciding](Batch& batch) { connect(batch, deciding); });
    made.takes_nulls = true;
    made.needs[1] = deciding ? Need::unless_true : Need::unless_false;
    return made;
}

MULLION_NOINLINE inline void flip_bytes(Batch& batch, const std::uint8_t* in) {
    in_lanes(batch.count, [=, out = batch.out<std::uint8_t>()](std::size_t i) { out[i] = in[i] ^ 1U; });
}

inline Kernel not_kernel() {
    return make_kernel(LogicalType::boolean(), {CellKind::boolean},
                       [](Batch& batch) { flip_bytes(batch, batch.operands[0].as<std::uint8_t>()); });
}

/// IS NULL, on a column of any type.
inline Kernel null_test() {
    Kernel made = make_kernel(LogicalType::boolean(), {CellKind::none},
                              [](Batch& batch) { flip_bytes(batch, valid_bytes(batch.operands[0])); });
    made.takes_nulls = true;
    return made;
}

/// `out[i]` is `a[i]` where `first[i]` is 1, and else `b[i]`. It moves bytes, so cells of one size share it.
template <class Word, std::size_t Words = 1>
MULLION_NOINLINE void select_cells(std::size_t count, const std::uint8_t* first, const void* a, const void* b,
                                   void* out) {
    const auto step = [=](std::size_t i) {
        const auto mask = static_cast<Word>(Word{0} - first[i / Words]);
        Word x, y;
        std::memcpy(&x, static_cast<const char*>(a) + i * sizeof(Word), sizeof(Word));
        std::memcpy(&y, static_cast<const char*>(b) + i * sizeof(Word), sizeof(Word));
        y = static_cast<Word>(y ^ ((x ^ y) & mask));
        std::memcpy(static_cast<char*>(out) + i * sizeof(Word), &y, sizeof(Word));
    };
    if constexpr (Words == 1) {
        vectorised(count, step);
    } else {
        for (std::size_t i = 0; i < count * Words; ++i) step(i);
    }
}

inline void choose_cells(Batch& batch) {
    const Operand& then = batch.operands[1];
    const Operand& otherwise = batch.operands[2];
    std::array<std::uint8_t, batch_rows> room;
    const auto* taken = batch.operands[0].as<std::uint8_t>();
    if (const std::uint8_t* known = batch.operands[0].valid) {
        in_lanes(batch.count, [=, both = room.data()](std::size_t i) { both[i] = taken[i] & known[i]; });
        taken = room.data();
    }
    const std::size_t size = size_of(batch.kernel.cell_of(1));
    const auto select = size == 1   ? select_cells<std::uint8_t>
                        : size == 8 ? select_cells<std::uint64_t>
                                    : select_cells<std::uint64_t, 2>;
    select(batch.count, taken, then.cells, otherwise.cells, batch.cells);
    if (then.valid == nullptr && otherwise.valid == nullptr) return;
    batch.valid = batch.valid_room;
    select_cells<std::uint8_t>(batch.count, taken, valid_bytes(then), valid_bytes(otherwise), batch.valid);
}

/// The second operand where the first is true, and else the third. CASE, `coalesce`, `greatest` and their kin are made
/// of it.
MULLION_COLD inline Kernel choice(const LogicalType& type) {
    Kernel made = make_kernel(type, {CellKind::boolean, type.cell(), type.cell()}, choose_cells);
    made.takes_nulls = true;
    made.needs = {Need::always, Need::if_true, Need::unless_true};
    return made;
}

/// The operand's cells, as another type that has them.
inline Kernel copy_kernel(const LogicalType& type) {
    return make_kernel(type, {type.cell()}, [](Batch& batch) {
        std::memcpy(batch.cells, batch.operands[0].cells, batch.count * size_of(batch.kernel.cell_of(0)));
    });
}

}  // namespace mullion::detail::sql
