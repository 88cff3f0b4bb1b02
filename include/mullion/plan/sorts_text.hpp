// The words in which `explain` names sorts and their keys, for typed calls and for SQL.
#pragma once

#include <mullion/plan/graph.hpp>

#include <cstddef>
#include <span>
#include <string>

namespace mullion::detail::plan {

/// `name(i)` is the text of key `i`. Those that partition come first, and each of the rest has a direction.
MULLION_COLD inline std::string keys_text(std::size_t partition_keys, std::span<const Direction> directions,
                                          FunctionRef<std::string(std::size_t)> name) {
    std::string list;
    for (std::size_t i = 0; i < partition_keys + directions.size(); ++i) {
        list += i == partition_keys ? (i > 0 ? " order by " : "order by ") : i == 0 ? "partition by " : ", ";
        list += name(i);
        const auto [descending, nulls_first] = i < partition_keys ? Direction() : directions[i - partition_keys];
        if (descending) list += " desc";
        if (nulls_first == descending) list += nulls_first ? " nulls first" : " nulls last";
    }
    return list.empty() ? "the whole table" : list;
}

/// Numbers the sorts as they are met.
class SortsText {
public:
    std::string next_sort() { return std::string("sort ").append(std::to_string(++count_)); }

    /// The line that opens a pass on `window`. One that `steps` sorts only if it has very many partitions.
    MULLION_COLD std::string heading(const Window& window, bool sorts, bool steps,
                                     FunctionRef<std::string(const Node&)> name) {
        bool made = window.given != nullptr;
        for (const Window* sorted : made_) made = made || sorted == &window;
        if (sorts && !steps && !made) made_.push_back(&window);
        std::string line = !sorts  ? "grouping"
                           : made  ? "already in order"
                           : steps ? "one pass, if its states fit the cache"
                                   : next_sort();
        const auto key = [&](std::size_t i) { return name(*window.keys[i]); };
        return line.append(": ").append(keys_text(window.partition().size(), window.directions, key)) += '\n';
    }

    /// The windows so far are no more.
    void forget_windows() { made_.truncate(0); }

private:
    Buffer<const Window*> made_{std::pmr::get_default_resource()};
    std::size_t count_ = 0;
};

}  // namespace mullion::detail::plan
