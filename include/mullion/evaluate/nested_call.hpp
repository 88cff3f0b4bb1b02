// A call as another call's argument or filter. Its results stay in window order, and never become a column.
#pragma once

#include <mullion/algorithms/map_function.hpp>
#include <mullion/evaluate/erased_call.hpp>

#include <mutex>
#include <optional>
#include <type_traits>

namespace mullion::detail {

template <class Cell>
Cell cell_in(const Source<Cell>& source);

/// The cell in which a call offers its results to others.
template <class Key, class C>
using NestedCell = decltype(detail::cell_in(std::declval<ErasedCall<Key, C>&>().output().nest()));

/// Makes a cell of another form for a value: a `double` for an integer, say.
template <class Cell>
struct Recast {
    explicit Recast(Context& /*context*/) {}
    Cell operator()(const auto& value) const { return to_cell<Cell>(value); }
};

/// An address needs a value to point to, such as a `std::string` for a view of text. They are kept to the end.
template <class T>
struct Recast<Ref<T>> {
    explicit Recast(Context& context) : chunks_(context.shared_scratch()) {}

    const T& operator()(const auto& value) const {
        T made(value);
        const std::lock_guard guard(lock_);
        if (count_ % batch_rows == 0 && count_ / batch_rows == chunks_.size()) {
            Buffer<T> chunk(chunks_.memory());
            chunk.reserve(batch_rows);
            chunks_.push_back(std::move(chunk));
        }
        Buffer<T>& chunk = chunks_[count_ / batch_rows];
        chunk.push_back(std::move(made));
        return chunk[count_++ % batch_rows];
    }

private:
    mutable std::mutex lock_;
    mutable Buffer<Buffer<T>> chunks_;
    mutable std::size_t count_ = 0;
};

/// A filter is present exactly where it is true.
struct OnlyTrue {
    explicit OnlyTrue(Context& /*context*/) {}
    std::optional<bool> operator()(bool flag) const { return flag ? std::optional(true) : std::nullopt; }
};

struct NoConversion {
    explicit NoConversion(Context& /*context*/) {}
};

/// The results of the call `C`, as they are.
template <class Key, class C>
class NestedCall {
    ErasedCall<Key, C> call_;

public:
    static constexpr std::size_t functions = ErasedCall<Key, C>::functions;

    explicit NestedCall(Recipe<C> recipe) : call_(recipe.part, recipe.site), source(call_.output().nest()) {}
    void list(Function**& next) { call_.list(next); }

    const Source<NestedCell<Key, C>>& source;
};

/// The results of `Inner`, passed through the function `Step`, which is made from their source, and before it a
/// `Convert` if there is one.
template <class Inner, class Step, class Convert = NoConversion>
class FollowedBy {
    Inner inner_;
    Convert convert_;
    Step step_;

    [[nodiscard]] Step make_step() const {
        if constexpr (std::same_as<Convert, NoConversion>) {
            return Step(inner_.source);
        } else {
            return Step(convert_, inner_.source);
        }
    }

public:
    static constexpr std::size_t functions = Inner::functions + 1;

    template <class C>
    explicit FollowedBy(Recipe<C> recipe)
        : inner_(recipe), convert_(recipe.site.context), step_(make_step()), source(step_.output.nest()) {}

    void list(Function**& next) {
        inner_.list(next);
        *next++ = &step_;
    }

    decltype(step_.output.nest()) source;
};

/// The results of the call `C`, made cells of `Cell` by `Convert`.
template <class Key, class C, class Cell, class Convert>
using ConvertedCall = FollowedBy<NestedCall<Key, C>, MapFunction<Convert, Cell, NestedCell<Key, C>>, Convert>;

template <class Key, class C, class Cell>
using NestedAs = std::conditional_t<std::same_as<NestedCell<Key, C>, Cell>, NestedCall<Key, C>,
                                    ConvertedCall<Key, C, Cell, Recast<Cell>>>;

template <class Key, class C, class Cell, class Step>
class NestedArgument : public FollowedBy<NestedAs<Key, C, Cell>, Step> {
public:
    NestedArgument(Recipe<C> recipe) : FollowedBy<NestedAs<Key, C, Cell>, Step>(recipe) {}
};

template <class Key, class C, class Cell>
class NestedArgument<Key, C, Cell, void> : public NestedAs<Key, C, Cell> {
public:
    NestedArgument(Recipe<C> recipe) : NestedAs<Key, C, Cell>(recipe) {}
};

template <class Key, class C>
class NestedFilter : public ConvertedCall<Key, C, bool, OnlyTrue> {
public:
    explicit NestedFilter(Recipe<C> recipe) : ConvertedCall<Key, C, bool, OnlyTrue>(recipe) {}
    [[nodiscard]] const Presence* presence() const { return &this->source; }
};

}  // namespace mullion::detail
