// Erases the types of a spec's keys for the length of one call.
#pragma once

#include <mullion/keys/source_key.hpp>
#include <mullion/window/window_spec.hpp>

#include <array>
#include <tuple>

namespace mullion::detail {

template <class R>
struct ErasedKey {
    struct Recipe {
        const OrderKey<R>& key;
        Memory* memory;
    };

    ErasedKey(Recipe recipe)
        : source(Access::inside(recipe.key).reader, recipe.memory), key(source, Access::inside(recipe.key).direction) {}

    ReaderSource<R> source;
    SourceKey<CellOf<typename R::Value>> key;
};

template <class OrderKeys>
class ErasedKeyList;

template <class... R>
class ErasedKeyList<std::tuple<OrderKey<R>...>> {
public:
    ErasedKeyList(const std::tuple<OrderKey<R>...>& keys, Memory* memory)
        : ErasedKeyList(keys, memory, std::index_sequence_for<R...>()) {}

    [[nodiscard]] KeyList list() const { return {list_.data(), list_.size()}; }

private:
    template <std::size_t... Index>
    ErasedKeyList([[maybe_unused]] const std::tuple<OrderKey<R>...>& keys, [[maybe_unused]] Memory* memory,
                  std::index_sequence<Index...> /*indices*/)
        : keys_(typename ErasedKey<R>::Recipe{std::get<Index>(keys), memory}...),
          list_{&std::get<Index>(keys_).key...} {}

    std::tuple<ErasedKey<R>...> keys_;
    std::array<const Key*, sizeof...(R)> list_;
};

template <class PartitionKeys, class OrderKeys>
class ErasedKeys {
public:
    template <class F>
    ErasedKeys(const WindowSpec<PartitionKeys, OrderKeys, F>& spec, Memory* memory)
        : partition_(Access::inside(spec).partition, memory), order_(Access::inside(spec).order, memory) {}

    [[nodiscard]] WindowKeys keys() const { return {partition_.list(), order_.list()}; }

private:
    ErasedKeyList<PartitionKeys> partition_;
    ErasedKeyList<OrderKeys> order_;
};

}  // namespace mullion::detail
