// Keeps text alive for a caller's state that may hold a view of its argument, as it safely can in `evaluate`.
#pragma once

#include <mullion/column/element.hpp>
#include <mullion/stream/ring.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace mullion::detail::online {

template <class Cell>
concept TextCell = Text<std::remove_cvref_t<decltype(from_cell(std::declval<const Cell&>()))>>;

/// Copies of the `Count` texts of one row. A stream and its copies share them, since their states point to them alike.
template <std::size_t Count>
class Loan {
public:
    /// `cell`, or if it is text a cell for a copy that lasts as long as this does.
    template <class Cell>
    Cell of(Cell cell, [[maybe_unused]] Memory* memory) {
        if constexpr (TextCell<Cell>) {
            using Given = std::remove_cvref_t<decltype(from_cell(cell))>;
            using Copy = std::conditional_t<String<Given>, Given, std::pmr::string>;
            const auto copy = std::allocate_shared<Copy>(std::pmr::polymorphic_allocator<>(memory), from_cell(cell));
            texts_[made_++] = {copy, *copy};
            return to_cell<Cell>(*copy);
        } else {
            return cell;
        }
    }

    /// Whether any word of `state` is an address in one of the texts. A number may pass for one, which does no harm.
    template <class State>
    [[nodiscard]] bool is_seen_by(const State& state) const {
        std::array<std::uintptr_t, sizeof(State) / sizeof(std::uintptr_t)> words;
        std::memcpy(words.data(), static_cast<const void*>(std::addressof(state)), sizeof words);
        return std::ranges::any_of(texts_, [&](const Lent& text) {
            return std::ranges::any_of(words, [&](std::uintptr_t word) {
                return word - reinterpret_cast<std::uintptr_t>(text.bytes.data()) <= text.bytes.size() ||
                       word == reinterpret_cast<std::uintptr_t>(text.owner.get());
            });
        });
    }

private:
    struct Lent {
        std::shared_ptr<const void> owner;
        std::string_view bytes;
    };

    std::array<Lent, Count> texts_;
    std::size_t made_ = 0;
};

template <>
class Loan<0> {
public:
    template <class Cell>
    static Cell of(Cell cell, Memory* /*memory*/) {
        return cell;
    }
};

template <class State>
inline constexpr bool may_hold_view = !SelfContained<State> && alignof(State) >= alignof(void*);
template <class T>
inline constexpr bool may_hold_view<std::optional<T>> = may_hold_view<T>;
template <class T>
inline constexpr bool may_hold_view<std::vector<T>> = may_hold_view<T>;
template <class First, class Second>
inline constexpr bool may_hold_view<std::pair<First, Second>> = may_hold_view<First> || may_hold_view<Second>;

/// What a row with `Cells` must lend to a `State`.
template <class State, class... Cells>
using LoanFor = Loan<may_hold_view<State> ? (std::size_t{0} + ... + std::size_t{TextCell<Cells>}) : 0>;

/// The loans to a state that rows never leave. A trivially copyable state shows in its own bytes which it still needs;
/// of any other there is no telling, so all are kept.
template <class L>
class StandingLoans {
public:
    /// Once `state` has taken in the row of `loan`.
    template <class State>
    void add(L loan, [[maybe_unused]] const State& state, Memory* memory) {
        loans_.push(std::move(loan), memory);
        if constexpr (std::is_trivially_copyable_v<State>) {
            for (std::uint32_t left = loans_.size(); left > 0; --left) {
                L oldest = std::move(loans_[0]);
                loans_.pop();
                if (oldest.is_seen_by(state)) loans_.push(std::move(oldest), memory);
            }
        }
    }

private:
    Ring<L> loans_;
};

template <>
class StandingLoans<Loan<0>> {
public:
    static void add(Loan<0> /*loan*/, const auto& /*state*/, Memory* /*memory*/) {}
};

}  // namespace mullion::detail::online
