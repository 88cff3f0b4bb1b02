// The windows and calls of one stream, and what is done to all its windows at once.
#pragma once

#include <mullion/stream/partitions.hpp>

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::online {

/// An `AnyCall`. These are run in a loop, the inner first: to pull a row through hundreds of them by recursion would
/// outrun the processor's prediction of returns.
class Stage {
public:
    const RowPath* path = nullptr;  ///< Leads to the class that it reads.

    /// Makes its result that of `input`, unless this turn has done so.
    virtual void store(Turn turn, const void* input) = 0;

protected:
    ~Stage() = default;
};

class Graph {
public:
    Memory* const memory;
    std::pmr::vector<Partitions*> windows;  ///< The default one is first.
    std::pmr::vector<Stage*> stages;
    std::uint64_t taken = 0;  ///< How many rows.

    explicit Graph(Memory* resource) : memory(resource), windows(resource), stages(resource) {}
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    MULLION_NOINLINE ~Graph() {
        clear();  // While the calls that own the states are there to end them.
        while (last_ != nullptr) {
            Link* link = std::exchange(last_, last_->earlier);
            link->destroy(link, memory);
        }
    }

    /// Makes something that lasts as long as this does.
    template <class T, class... Arguments>
    T& make(Arguments&&... arguments) {
        auto* made = detail::create_in<Linked<T>>(memory, std::forward<Arguments>(arguments)...);
        made->earlier = std::exchange(last_, made);
        return made->object;
    }

    Turn next_turn() { return {++turns_, taken}; }

    [[nodiscard]] std::size_t partition_count() const {
        std::size_t count = 0;
        for (const Partitions* window : windows) count += window->size();
        return count;
    }

    void clear() noexcept {
        for (Partitions* window : windows) window->clear();
        taken = 0;
    }

    Verdict locate(Turn turn, const void* row) const {
        Verdict verdict = Verdict::fits;
        for (Partitions* window : windows) verdict = std::max(verdict, window->locate(turn, row));
        return verdict;
    }

    void require_fit(Turn turn, const void* row) const {
        if (const Verdict verdict = locate(turn, row); verdict != Verdict::fits) refuse_row(verdict);
    }

    void advance(Turn turn, const void* row) const {
        for (Partitions* window : windows) window->advance(turn, row);
    }

    void run_stages(Turn turn, const void* row) const {
        for (Stage* stage : stages) stage->store(turn, RowPath::follow(stage->path, row));
    }

    void stop_current() const noexcept {
        for (const Partitions* window : windows) window->stop_current();
    }

    /// Rehearses `size` rows in every window. `visit(i, take)` calls `take` with the address of row `i`. If it throws,
    /// as it does for a row out of order, the stream is as it was.
    void admit(std::size_t size, const auto& visit) {
        const auto rewind = [&] {
            for (Partitions* window : windows) window->rewind();
        };
        online::guarded(
            [&] {
                for (std::size_t i = 0; i < size; ++i) visit(i, [&](const void* row) { rehearse(row, i); });
            },
            [&] {
                rewind();
                for (Partitions* window : windows) window->cancel();
            });
        rewind();
    }

    /// With a budget, the windows take turns at a lap each.
    MULLION_NOINLINE std::size_t forget_before(const KeyValue& edge, std::optional<std::size_t> budget) {
        if (std::ranges::any_of(windows, [&](auto* window) { return window->order_type != windows[0]->order_type; }))
            fail(ErrorCode::unsupported, "forget_before() needs the first order keys of all windows to be of one type");
        const std::size_t before = partition_count();
        if (!budget) {
            for (Partitions* window : windows) window->expire_all(edge);
        } else if (!windows.empty()) {
            std::size_t left = std::min(*budget, before);
            do {
                if (windows[lapping_]->has_finished_lap())
                    windows[lapping_ = (lapping_ + 1) % windows.size()]->start_lap();
                windows[lapping_]->expire(edge, left);
            } while (left > 0);
        }
        return before - partition_count();
    }

    /// `other` is of the same query.
    void copy(const Graph& other) {
        taken = other.taken;
        for (std::size_t i = 0; i < windows.size(); ++i) windows[i]->copy(*other.windows[i]);
    }

    void transfer(auto& archive) {
        archive.counts(taken);
        for (Partitions* window : windows) window->transfer(archive);
        archive.finish();
    }

private:
    struct Link {
        Link* earlier;
        void (*destroy)(Link*, Memory*);
    };

    template <class T>
    struct Linked : Link {
        template <class... Arguments>
        explicit Linked(Arguments&&... arguments)
            : Link{nullptr, &end}, object(std::forward<Arguments>(arguments)...) {}

        static void end(Link* link, Memory* resource) { detail::destroy_in(resource, static_cast<Linked*>(link)); }

        T object;
    };

    void rehearse(const void* row, std::size_t index) {
        const Turn turn{++turns_, taken + index};
        for (Partitions* window : windows) {
            if (const Verdict verdict = window->rehearse(turn, row); verdict != Verdict::fits)
                refuse_row(verdict, index);
        }
    }

    std::uint64_t turns_ = 0;
    Link* last_ = nullptr;
    std::size_t lapping_ = 0;  ///< The window that `forget_before` is going through.
};

}  // namespace mullion::detail::online
