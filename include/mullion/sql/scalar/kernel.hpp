// A scalar operation on operands of known types, which runs on a batch of rows at a time.
#pragma once

#include <mullion/core/buffer.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// Why a kernel has no value for a row. With `none` the row is simply null; otherwise it has failed.
enum class Fault : std::uint8_t {
    none,
    overflow,
    division,
    division_or_overflow,
    bad_text,
    unread_time,
    bad_escape,
    bad_unit,
    bad_entry
};

/// In which rows a kernel needs an operand, going by the truth of its first. A failure in any other row is none.
enum class Need : std::uint8_t { always, if_true, unless_true, unless_false, never };

/// One expression in the rows of a batch. A failure travels with its row, and is an error only where the row is used.
struct Operand {
    const void* cells = nullptr;           ///< Text under a null is empty.
    const std::uint8_t* valid = nullptr;   ///< 1 or 0 for each row, or null if every row has a value.
    const std::uint32_t* blame = nullptr;  ///< For each row the node that failed or 0, or null if none failed.

    template <class Cell>
    [[nodiscard]] const Cell* as() const {
        return static_cast<const Cell*>(cells);
    }
    [[nodiscard]] bool has_value(std::size_t row) const { return valid == nullptr || valid[row] != 0; }
    [[nodiscard]] bool is(bool truth, std::size_t row) const { return has_value(row) && as<bool>()[row] == truth; }

    /// As the first operand, whether it makes the row need another.
    [[nodiscard]] bool calls_for(Need need, std::size_t row) const {
        if (need == Need::always || need == Need::never) return need == Need::always;
        return is(need != Need::unless_false, row) == (need == Need::if_true);
    }
};

/// Holds the text that kernels make.
class TextArena {
public:
    explicit TextArena(Memory* memory) : blocks_(memory) {}

    char* take(std::size_t size) {
        if (size > left_) grow(size);
        left_ -= size;
        return std::exchange(next_, next_ + size);
    }

    /// The text that `write(start)` makes in room for `most` bytes. It returns the text's end.
    template <class Write>
    MULLION_INLINE std::string_view written(std::size_t most, Write write) {
        if (most > left_) grow(most);
        const auto size = static_cast<std::size_t>(write(next_) - next_);
        left_ -= size;
        return {std::exchange(next_, next_ + size), size};
    }

    std::string_view copy(std::string_view text) {
        char* room = take(text.size());
        std::copy(text.begin(), text.end(), room);
        return {room, text.size()};
    }

    [[nodiscard]] bool empty() const { return blocks_.empty(); }

    void clear() {
        blocks_.truncate(0);
        left_ = 0;
    }

private:
    MULLION_NOINLINE void grow(std::size_t size) {
        left_ = std::max<std::size_t>(size, 16'384);
        blocks_.push_back(Buffer<char>(left_, blocks_.memory()));
        next_ = blocks_[blocks_.size() - 1].data();
    }

    Buffer<Buffer<char>> blocks_;
    char* next_ = nullptr;
    std::size_t left_ = 0;
};

struct Batch;

struct Kernel {
    LogicalType type;
    std::vector<CellKind> reads = {};  ///< The cell of each operand, the last standing for all that follow.
    void (*run)(Batch&) = nullptr;
    Fault fault = Fault::overflow;
    std::string settings = {};               ///< The bytes of what `run` was made from.
    std::shared_ptr<const void> state = {};  ///< For what is more than bytes.

    /// If set, `run` decides which rows are null. Otherwise a row is null where any operand is.
    bool takes_nulls = false;
    std::array<Need, 3> needs = {};  ///< Of the first few operands.
    /// Whether it is worth sparing the rows that do not need it. It passes over those that are marked as null.
    bool costly = false;
    /// The caller's own code, which must never see a row that is skipped.
    bool foreign = false;

    [[nodiscard]] CellKind cell_of(std::size_t operand) const { return reads[std::min(operand, reads.size() - 1)]; }
    [[nodiscard]] Need need_of(std::size_t operand) const {
        return operand < needs.size() ? needs[operand] : Need::always;
    }
};

/// What a kernel reads and writes: at most `batch_rows` rows.
struct Batch {
    const Kernel& kernel;
    std::uint32_t node;
    std::span<const Operand> operands;
    std::size_t count;
    TextArena& text;
    void* cells;
    std::uint8_t* valid_room;
    std::uint32_t* blame_room;
    std::uint8_t* valid = nullptr;
    std::uint32_t* blame = nullptr;

    template <class Cell>
    [[nodiscard]] Cell* out() const {
        return static_cast<Cell*>(cells);
    }

    /// A copy of the callable that the kernel was made from, which may therefore keep a cache.
    template <class F>
    [[nodiscard]] F callable() const {
        if constexpr (std::is_empty_v<F>) {
            return F{};
        } else {
            std::array<char, sizeof(F)> bytes;
            std::memcpy(bytes.data(), kernel.settings.data(), sizeof(F));
            return std::bit_cast<F>(bytes);
        }
    }

    /// `valid` and `blame`, made ready to write.
    std::uint8_t* mask() {
        if (valid == nullptr) std::memset(valid = valid_room, 1, count);
        return valid;
    }
    std::uint32_t* culprits() {
        if (blame == nullptr) std::memset(blame = blame_room, 0, count * sizeof(*blame));
        return blame;
    }

    /// Gives the row the kernel's fault.
    MULLION_NOINLINE void reject(std::size_t row) {
        mask()[row] = 0;
        if (kernel.fault != Fault::none && culprits()[row] == 0) blame[row] = node;
    }

    /// The same for each row that is marked with 1, unless it is null.
    MULLION_NOINLINE void reject_marked(const std::uint8_t* marks) {
        if (std::memchr(marks, 1, count) == nullptr) return;
        for (std::size_t row = 0; row < count; ++row) {
            if (marks[row] != 0 && mask()[row] != 0) reject(row);
        }
    }
};

MULLION_COLD inline Kernel make_kernel(const LogicalType& type, std::array<CellKind, 3> reads, void (*run)(Batch&),
                                       Fault fault = Fault::overflow, const void* settings = nullptr,
                                       std::size_t bytes = 0) {
    Kernel made{type.decoded(), {reads.begin(), reads.end()}, run, fault};
    if (bytes > 0) made.settings.assign(static_cast<const char*>(settings), bytes);
    return made;
}

/// A kernel that runs `loop(batch)`. The loop holds only what can be copied as bytes.
template <class Loop>
Kernel batch_kernel(const LogicalType& type, std::array<CellKind, 3> reads, Loop loop, Fault fault = Fault::overflow) {
    const auto run = [](Batch& batch) { batch.callable<Loop>()(batch); };
    return make_kernel(type, reads, run, fault, &loop, std::is_empty_v<Loop> ? 0 : sizeof(Loop));
}

template <class Out, class F, class... In>
MULLION_INLINE void each_row(Batch& batch, F f, const In*... in) {
    Out* out = batch.out<Out>();
    const std::uint8_t* valid = batch.valid;
    for (std::size_t i = 0, count = batch.count; i < count; ++i) {
        Out cell{};
        if (valid == nullptr || valid[i] != 0) {
            if constexpr (requires { f(batch.text, in[i]...); }) {
                cell = f(batch.text, in[i]...);
            } else if constexpr (std::same_as<decltype(f(in[i]...)), Out>) {
                cell = f(in[i]...);
            } else if (const auto result = f(in[i]...)) {
                cell = *result;
            } else {
                batch.reject(i);
            }
        }
        out[i] = cell;
    }
}

/// Null in, null out; elsewhere `f(operands...)`. That gives an `Out`, or an `optional` that is empty on a `fault`. One
/// that makes text takes the `TextArena` first.
template <class Out, class A, class B = void, class C = void, class F>
Kernel kernel(const LogicalType& type, F f, Fault fault = Fault::overflow) {
    const auto run = [](Batch& batch) {
        const Operand* in = batch.operands.data();
        if constexpr (std::is_void_v<B>) {
            each_row<Out>(batch, batch.callable<F>(), in[0].as<A>());
        } else if constexpr (std::is_void_v<C>) {
            each_row<Out>(batch, batch.callable<F>(), in[0].as<A>(), in[1].as<B>());
        } else {
            each_row<Out>(batch, batch.callable<F>(), in[0].as<A>(), in[1].as<B>(), in[2].as<C>());
        }
    };
    Kernel made = make_kernel(type, {cell_kind<A>, cell_kind<B>, cell_kind<C>}, run, fault, &f,
                              std::is_empty_v<F> ? 0 : sizeof(F));
    made.costly = std::same_as<A, std::string_view> || std::same_as<Out, std::string_view>;
    return made;
}

inline Kernel as_costly(Kernel made) {
    made.costly = true;
    return made;
}

/// Sets `out[i]` to `f(a[i], b[i])` for two operands of one cell, as vector code: so under nulls too.
template <class Out, class In, class F>
MULLION_INLINE void in_vectors(const Batch& batch, Out* out, const In* a, const In* b, F f) {
    vectorised(batch.count, [=](std::size_t i) { out[i] = f(a[i], b[i]); });
}

/// `f(x)` in a loop with no jumps, and so under nulls too. It cannot fail.
template <class Out, class In, class F>
Kernel total_kernel(const LogicalType& type, F f) {
    return batch_kernel(type, {cell_kind<In>}, [f](Batch& batch) {
        vectorised(batch.count,
                   [f, out = batch.out<Out>(), in = batch.operands[0].as<In>()](std::size_t i) { out[i] = f(in[i]); });
    });
}

/// The bytes of a cell.
inline std::size_t size_of(CellKind cell) {
    if (cell == CellKind::text) return sizeof(std::string_view);
    if (cell == CellKind::decimal) return sizeof(Int128);
    return cell == CellKind::boolean ? sizeof(bool) : sizeof(std::int64_t);
}

}  // namespace mullion::detail::sql
