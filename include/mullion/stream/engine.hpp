// Takes rows through a query's windows and calls. It knows the types of the default window and of the query's own
// calls, so with one window a push is one function.
#pragma once

#include <mullion/evaluate/results.hpp>
#include <mullion/stream/outlet.hpp>

#include <cstddef>
#include <istream>
#include <ostream>
#include <ranges>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace mullion::detail::online {

/// Stands for the rows of a query that reads no field.
struct AnyRow {};

template <class Parts>
inline constexpr bool has_any_call = false;
template <class... Parts>
inline constexpr bool has_any_call<TypeSet<Parts...>> = (is_instance<Parts, AnyCall> || ...);

/// The type that the builder gives the default window.
template <class Input, class Walker, class Default>
struct MainWindow : std::type_identity<Partitions> {};

template <class Input, class Walker, class... Keys, class... Order, class F>
struct MainWindow<Input, Walker, WindowSpec<std::tuple<OrderKey<Keys>...>, std::tuple<OrderKey<Order>...>, F>> {
    template <class R>
    using Operand = decltype(std::declval<Walker&>().visit(std::declval<const R&>()).handle);

    using type =
        typename Builder<Input>::template WindowType<std::tuple<OrderKey<Order>...>, std::tuple<Operand<Keys>...>,
                                                     std::tuple<Operand<Order>...>>;
};

template <class Parts, class Each = typename Parts::Indices>
class Engine;

/// It borrows its query.
template <class Default, class... Calls, std::size_t... Index>
class Engine<QueryParts<Default, Calls...>, std::index_sequence<Index...>> {
    using Parts = QueryParts<Default, Calls...>;
    using RowType = typename Parts::All::RowType;
    using Input = std::conditional_t<std::is_void_v<RowType>, AnyRow, RowType>;
    using Walker = Walk<Builder<Input>, Default>;
    using Main = typename MainWindow<Input, Walker, Default>::type;
    using Outlets = Pack<Outlet<Walker, Calls>...>;
    using Answers = std::tuple<typename Outlet<Walker, Calls>::Answer...>;

    static constexpr bool has_main = Window<Default>;
    static constexpr bool writes = (writes_field<Calls> || ...);

public:
    /// If it is given a `description`, it fills that in.
    Engine(Memory* memory, const Parts* query, Description* description = nullptr)
        : graph_(memory), query_(*query), outlets_(build(description)) {}

    Engine(const Engine& other) : Engine(other.graph_.memory, &other.query_) { graph_.copy(other.graph_); }
    Engine& operator=(const Engine&) = delete;
    ~Engine() = default;

    [[nodiscard]] Graph& graph() { return graph_; }

    /// Whatever may throw once the row has advanced its partitions, down to making the result, stops them.
    MULLION_INLINE auto push(auto& given) {
        if constexpr (std::same_as<decltype(returned(std::declval<Answers&>())), Answers>) {
            return take(input(given));
        } else {
            Answers made = take(input(given));
            return online::guarded(
                [&]() MULLION_INLINE_LAMBDA {
                    (detail::item<Index>(outlets_).write(std::get<Index>(made), given), ...);
                    return returned(made);
                },
                [this] { give_up(); });
        }
    }

    auto peek(const auto& given) {
        const Input& row = input(given);
        const Turn turn = graph_.next_turn();
        graph_.require_fit(turn, std::addressof(row));
        const auto stand_down = [&](bool failed) {
            for (Partitions* window : graph_.windows) window->stand_down(failed);
        };
        Answers made = online::guarded(
            [&] {
                for (Partitions* window : graph_.windows) window->stand_in();
                return advance_and_answer(turn, row);
            },
            [&] { stand_down(true); });
        stand_down(false);
        return returned(made);
    }

    template <class Range>
    auto push_all(Range& rows) {
        const auto size = static_cast<std::size_t>(std::ranges::size(rows));
        const auto row_at = [&](std::size_t i) -> decltype(auto) {
            return std::ranges::begin(rows)[static_cast<std::ranges::range_difference_t<Range&>>(i)];
        };
        Buffer<Answers> made(graph_.memory);
        made.reserve(size);
        graph_.admit(size, [&](std::size_t i, const auto& take) { take(std::addressof(input(row_at(i)))); });

        struct Ending {
            Graph& graph;
            bool failed = false;

            ~Ending() {
                for (Partitions* window : graph.windows) window->end_range(failed);
            }
        } ending{graph_};
        const std::uint64_t before = graph_.taken;
        return online::guarded(
            [&] {
                for (std::size_t i = 0; i < size; ++i) made.push_back(take_again(input(row_at(i)), i));
                // Only now, so that every input is as it stood before the call, whatever a `field(f)` reads.
                for (std::size_t i = 0; writes && i < size; ++i) {
                    auto&& row = row_at(i);
                    (detail::item<Index>(outlets_).write(std::get<Index>(made[i]), row), ...);
                }
                return detail::unwrapped(std::tuple_cat(columns<Index>(made)...));
            },
            [&] {
                graph_.taken = before;
                ending.failed = true;
            });
    }

    [[nodiscard]] bool accepts(const auto& given) {
        return graph_.locate(graph_.next_turn(), std::addressof(input(given))) == Verdict::fits;
    }

    std::size_t forget(const auto&... keys) { return main_->forget(keys...); }

    void save(std::ostream& out, std::string_view label) {
        Description description;
        const Engine described(graph_.memory, &query_, &description);
        Saver saver(out);
        saver.text(label);
        saver.text(description.text());
        graph_.transfer(saver);
    }

    /// Into a new engine, which has this `description`.
    void load(std::istream& in, std::string_view label, const Description& description) {
        Loader loader(in, graph_.memory);
        if (const std::string_view saved = loader.text(); saved != label) {
            fail(ErrorCode::bad_checkpoint, "the checkpoint has the label \"", saved.substr(0, 400), "\", and not \"",
                 label, "\"");
        }
        description.check(loader.text());
        graph_.transfer(loader);
    }

private:
    Outlets build(Description* description) {
        Arena arena(graph_.memory);
        Terms terms(arena);
        Site site{graph_, description};
        Builder<Input> builder{site};
        Walker walk(terms, builder, query_.window);
        if constexpr (has_main) main_ = static_cast<Main*>(walk.default_window().handle);
        Outlets made{{Outlet<Walker, Calls>(walk, site, detail::item<Index>(query_.calls))}...};
        (detail::item<Index>(made).check_target(walk, site), ...);
        return made;
    }

    static MULLION_INLINE const Input& input([[maybe_unused]] const auto& given) {
        if constexpr (std::is_void_v<RowType>) {
            static constexpr AnyRow any;
            return any;
        } else {
            return given;  // NOLINT(bugprone-return-const-ref-from-parameter): it is used at once.
        }
    }

    MULLION_NOINLINE Answers take(const Input& row) {
        if constexpr (has_main) {
            if (has_one_window_) [[likely]] {
                const SoleTurn turn = main_->enter(graph_.next_turn(), row);
                ++graph_.taken;
                return online::guarded([&]() MULLION_INLINE_LAMBDA { return answer(turn, row); },
                                       [this] { give_up(); });
            }
        }
        return take_in_each_window(row);
    }

    MULLION_NOINLINE Answers take_in_each_window(const Input& row) {
        const Turn turn = graph_.next_turn();
        graph_.require_fit(turn, std::addressof(row));
        ++graph_.taken;
        return online::guarded([&] { return advance_and_answer(turn, row); }, [this] { give_up(); });
    }

    /// The row that was being taken has no number, and its partitions stop.
    void give_up() noexcept {
        --graph_.taken;
        graph_.stop_current();
    }

    Answers advance_and_answer(Turn turn, const Input& row) {
        graph_.advance(turn, std::addressof(row));
        return answer(turn, row);
    }

    MULLION_INLINE Answers answer(const auto& turn, const Input& row) {
        if constexpr (has_any_call<AllParts<Calls...>>) graph_.run_stages(turn, std::addressof(row));
        Answers made{};
        (detail::item<Index>(outlets_).answer(turn, row, std::get<Index>(made)), ...);
        return made;
    }

    /// For row `index` of a range that has been admitted.
    Answers take_again(const Input& row, std::size_t index) {
        const Turn turn = graph_.next_turn();
        ++graph_.taken;
        for (Partitions* window : graph_.windows) window->relocate(turn, std::addressof(row), index);
        return advance_and_answer(turn, row);
    }

    static MULLION_INLINE auto returned(Answers& made) {
        return detail::unwrapped(std::tuple_cat(Outlet<Walker, Calls>::returned(std::get<Index>(made))...));
    }

    template <std::size_t Call>
    auto columns(Buffer<Answers>& made) const {
        const auto answer_at = [&](std::size_t i) -> auto& { return std::get<Call>(made[i]); };
        return detail::item<Call>(outlets_).columns(made.size(), graph_.memory, answer_at);
    }

    Graph graph_;
    const Parts& query_;
    Main* main_ = nullptr;
    Outlets outlets_;
    bool has_one_window_ = graph_.windows.size() == 1;
};

}  // namespace mullion::detail::online
