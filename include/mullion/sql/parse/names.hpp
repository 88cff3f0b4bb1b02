// Finds columns, aliases, windows and WITH statements by name.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/parse/syntax.hpp>
#include <mullion/sql/parse/text.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace mullion::detail::sql {

/// Names that match in any letter case, an exact match coming first.
class Names {
public:
    Names() = default;
    Names(const Names&) = delete;
    Names& operator=(const Names&) = delete;

    void add(std::string_view name, std::size_t value) {
        auto& [own, entry] = *exact_.try_emplace(std::string{name}).first;
        all_.push_back(own);
        note(entry, value);
        note(folded_[lower(name)], value);
    }

    [[nodiscard]] const std::vector<std::string_view>& all() const { return all_; }

    /// The value under `name`. It is an error if several fit equally well.
    [[nodiscard]] MULLION_COLD std::optional<std::size_t> find(QueryText query, const Name& name) const {
        const Entry* entry = nullptr;
        if (const auto folded = folded_.find(lower(name.text)); folded != folded_.end()) entry = &folded->second;
        if (const auto exact = exact_.find(name.text); exact != exact_.end()) entry = &exact->second;
        if (entry == nullptr) return std::nullopt;
        if (entry->ambiguous) {
            query.fail(ErrorCode::unknown_name, name.span, in_quotes(name.text),
                       " is ambiguous: expected just one thing of that name");
        }
        return entry->value;
    }

private:
    struct Entry {
        std::optional<std::size_t> value;
        bool ambiguous = false;
    };

    static void note(Entry& entry, std::size_t value) {
        entry.ambiguous = entry.ambiguous || entry.value.value_or(value) != value;
        entry.value = value;
    }

    std::vector<std::string_view> all_;  // Views of the keys of `exact_`.
    std::unordered_map<std::string, Entry> exact_;
    std::unordered_map<std::string, Entry> folded_;
};

}  // namespace mullion::detail::sql
