// Runs a call with `.into()`: checks the caller's column, and gives it to the sweep as the place for the results.
#pragma once

#include <mullion/column/placement.hpp>
#include <mullion/evaluate/call_checks.hpp>
#include <mullion/evaluate/erased_call.hpp>

#include <array>
#include <memory>
#include <mutex>
#include <string_view>

namespace mullion::detail {

template <class Iterator, class Cell>
class TargetSink;

template <class C, class Target, class Fill, class Cell>
class TargetSink<Into<C, Target, Fill>, Cell> final : public Sink<Cell> {
    using Slot = typename Target::Slot;
    static constexpr bool has_addresses = std::is_lvalue_reference_v<Slot>;

public:
    explicit TargetSink(const Into<C, Target, Fill>& into) : into_(into), target_(Access::inside(into).target) {}

    void write(Rows rows, Cell* cells, const std::uint8_t* valid) const override {
        const auto store = [&](std::size_t i, std::size_t row) {
            if (valid[i] != 0 && has_value(cells[i])) {
                into_.set(target_.slot(row), detail::release(cells[i]));
            } else {
                into_.set_null(target_.slot(row));
            }
        };
        if constexpr (has_addresses) {
            if (rows.list != nullptr)
                return detail::visit_prefetched(
                    rows, [&](Row row) { return std::addressof(target_.slot(row)); }, store);
            for (std::size_t i = 0; i < rows.count; ++i) store(i, rows.first + i);
        } else {
            const std::lock_guard guard(lock_);  // Rows of a `vector<bool>` share their words.
            for (std::size_t i = 0; i < rows.count; ++i) store(i, rows[i]);
        }
    }

    [[nodiscard]] Cell* array() const override {
        if constexpr (Plain<Cell> && std::same_as<Slot, Cell&> && requires { target_.data(); }) {
            return std::ranges::data(target_.range());
        } else {
            return nullptr;
        }
    }

    void write_nulls(Rows rows) const override {
        for (std::size_t i = 0; i < rows.count; ++i) into_.set_null(target_.slot(rows[i]));
    }

private:
    const Into<C, Target, Fill>& into_;
    const Target& target_;
    mutable std::mutex lock_;
};

template <class Cell>
Cell cell_in(const Output<Cell>& output);

template <class Key, class C, class Target, class Fill>
class ErasedCall<Key, Into<C, Target, Fill>> : public ErasedCall<Key, C> {
    using Cell = decltype(detail::cell_in(std::declval<ErasedCall<Key, C>&>().output()));

public:
    static constexpr bool returns = false;

    ErasedCall(const Into<C, Target, Fill>& into, const Site& site)
        : ErasedCall<Key, C>(Access::inside(into).call, site), sink_(into) {
        this->output().into(sink_);
    }

private:
    TargetSink<Into<C, Target, Fill>, Cell> sink_;
};

/// Refuses a target of `.into()` of the wrong length, or that shares memory with an input or with another target.
template <class Spec, class... Calls>
void check_targets(RowCount& rows, Memory* memory, const Spec& spec, const Calls&... calls) {
    struct Written {
        Placement placement;
        std::string_view name;
    };
    std::array<Written, sizeof...(Calls)> targets;
    std::size_t count = 0;
    const auto check = [&](const auto& reader, std::string_view role, std::string_view name = {}) {
        for (std::size_t i = 0; i < count; ++i) {
            if (!detail::overlap(targets[i].placement, detail::placement_of(reader), memory)) continue;
            fail(ErrorCode::invalid_argument, "the .into() column of ", targets[i].name, " overlaps ",
                 name.empty() ? "" : "the ", role, name, ": give it memory of its own");
        }
    };
    const auto add = [&]<class C>([[maybe_unused]] const C& call) {
        if constexpr (is_instance<C, Into>) {
            const auto& [inner, target, fill] = Access::inside(call);
            rows(target, "the .into() column of ", Access::inside(inner).kind.name);
            check(target, ".into() column of ", Access::inside(inner).kind.name);
            targets[count++] = {detail::placement_of(target), Access::inside(inner).kind.name};
        }
    };
    (add(calls), ...);
    detail::for_each_column(spec, check);
    (CallTraits<Calls>::for_each_column(calls, check), ...);
}

}  // namespace mullion::detail
