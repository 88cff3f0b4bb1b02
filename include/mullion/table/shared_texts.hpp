// A run-time column in which all the rows of a partition have one text, as `string_agg` gives them.
#pragma once

#include <mullion/algorithms/list_limits.hpp>
#include <mullion/column/list_column.hpp>
#include <mullion/table/dictionary.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

namespace mullion::detail {

/// Rows are picked, sorted and told apart by the numbers of their texts. Only the rows whose text is read count towards
/// the limit of a result.
class SharedTexts final : public ColumnStore {
public:
    SharedTexts(const AnyColumn& indices, SharedSource<std::string_view> entries, std::string_view name,
                LogicalType text)
        : ColumnStore(std::move(text), indices.size()), indices_(indices), entries_(std::move(entries)), name_(name) {}

    /// Each row's list of rows of `texts`, joined by `separator`; null for an empty one. Any two lists are the same or
    /// have no row in common. `name` is the function's, and outlives the column.
    MULLION_COLD static AnyColumn joining(const ListColumn<std::int64_t>& lists, const AnyColumn& texts,
                                          std::string_view separator, std::string_view name, const LogicalType& type,
                                          Memory* memory) {
        constexpr Row none = ~Row{0};
        Buffer<Row> entry_from(lists.size(), none, memory);  // By the first row that it lists.
        Buffer<Row> members(memory);
        Buffer<std::size_t> ends(memory);  // Of each entry, among the members.
        Buffer<std::int64_t> indices(lists.size(), 0, memory);
        Buffer<std::uint8_t> validity = all_valid(lists.size(), memory);
        for (std::size_t row = 0; row < lists.size(); ++row) {
            const auto& list = lists[row];
            set_bit(validity.data(), row, !list.empty());
            if (list.empty()) continue;
            Row& entry = entry_from[static_cast<std::size_t>(list[0])];
            if (entry == none) {
                entry = static_cast<Row>(ends.size());
                for (const std::int64_t member : list) members.push_back(static_cast<Row>(member));
                ends.push_back(members.size());
            }
            indices[row] = entry;
        }
        if (ends.empty()) return null_column(lists.size(), type);

        const SharedSource<std::string_view> source = texts.source<std::string_view>(memory);
        Buffer<std::string_view> parts(members.size(), memory);
        source->read(Rows::listed(members.data(), members.size()), parts.data());
        return AnyColumn(std::make_shared<SharedTexts>(
            column_of(make_nullable<std::int64_t>(std::move(indices), std::move(validity)), LogicalType::integer()),
            joined(parts, ends, separator, name), name, type.decoded()));
    }

    [[nodiscard]] std::shared_ptr<const Presence> open(Memory* memory) const override {
        auto texts =
            std::make_shared<DictionarySource<std::string_view>>(indices_.source<std::int64_t>(memory), entries_);
        std::uint64_t bytes = 0;
        for_each_cell(*texts, [&](std::size_t, std::string_view text, bool) { bytes += text.size(); });
        check_list_size(name_, 0, bytes);
        return texts;
    }

    [[nodiscard]] Shared take(const TakenRows& picks, Memory* memory) const override {
        return std::make_shared<SharedTexts>(indices_.take(picks, memory), entries_, name_, type);
    }

    [[nodiscard]] Shared ranks(Memory* memory) const override {
        auto ranks = std::make_shared<DictionarySource<std::int64_t>>(indices_.source<std::int64_t>(memory),
                                                                      text_ranks(*entries_, memory));
        return std::make_shared<OwnedStore>(LogicalType::integer(), std::move(ranks), std::nullopt);
    }

    [[nodiscard]] bool stands_alone() const override { return false; }

private:
    /// A text for each of `ends`, of the parts from the end before it.
    static SharedSource<std::string_view> joined(const Buffer<std::string_view>& parts, const Buffer<std::size_t>& ends,
                                                 std::string_view separator, std::string_view name) {
        struct Entries {
            Buffer<char> bytes;
            Buffer<std::string_view> views;
        };
        std::uint64_t bytes = std::uint64_t{parts.size() - ends.size()} * separator.size();
        for (const std::string_view part : parts) bytes += part.size();
        check_list_size(name, 0, bytes);
        const auto entries = std::make_shared<Entries>(
            Entries{{static_cast<std::size_t>(bytes) + 1, parts.memory()}, {ends.size(), parts.memory()}});
        char* end = entries->bytes.data();
        for (std::size_t entry = 0, i = 0; entry < ends.size(); ++entry) {
            char* const start = end;
            while (i < ends[entry]) {
                end = std::copy(parts[i].begin(), parts[i].end(), end);
                if (++i < ends[entry]) end = std::copy(separator.begin(), separator.end(), end);
            }
            entries->views[entry] = {start, end};
        }
        return std::make_shared<ArraySource<std::string_view>>(entries->views.data(), ends.size(), Validity{}, entries);
    }

    AnyColumn indices_;
    SharedSource<std::string_view> entries_;
    std::string_view name_;
};

}  // namespace mullion::detail
