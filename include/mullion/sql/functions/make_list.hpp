// The factories of the functions that return all of a frame's values.
#pragma once

#include <mullion/functions/collect.hpp>
#include <mullion/sql/functions/make_aggregate.hpp>
#include <mullion/sql/functions/result_types.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>
#include <mullion/table/list_store.hpp>
#include <mullion/table/shared_texts.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace mullion::detail::sql {

/// Under DISTINCT, values go by the call's last column, in the direction of its second order if it has one.
MULLION_COLD inline Listing listing_of(OpenCall& open, std::string_view name) {
    Listing listing{name, open.settings, open.second_order(), std::nullopt, open.call.grouped};
    if (open.settings.distinct && listing.order.keys.empty())
        listing.order.keys.emplace_back(open.codes(open.call.columns.back()), Direction());
    return listing;
}

/// Lists the numbers of rows. `finish` makes the result from `take_lists`.
MULLION_COLD inline void use_lists(OpenCall& open, std::string_view name, AnyColumn (*finish)(const OpenCall&)) {
    const Source<std::int64_t>& rows =
        open.call.ignore_nulls ? open.numbers_of_values() : open.keeper.make<RowNumbers>(open.column().size());
    open.adopt(open.keeper.make<CollectFunction<std::int64_t>>(listing_of(open, name), rows), finish);
}

inline ListColumn<std::int64_t> take_lists(const OpenCall& ran) {
    return static_cast<CollectFunction<std::int64_t>&>(ran.function()).take_lists();
}

/// DuckDB's `list`, which alone keeps nulls, is itself null for no rows.
MULLION_COLD inline AnyColumn collected(const OpenCall& ran) {
    const auto lists = std::make_shared<const ListColumn<std::int64_t>>(take_lists(ran));
    Buffer<ListStore::List> rows(lists->size(), ran.memory());
    std::copy(lists->begin(), lists->end(), rows.begin());
    Buffer<std::uint8_t> validity = all_valid(ran.call.ignore_nulls ? 0 : rows.size(), ran.memory());
    for (std::size_t row = 0; !validity.empty() && row < rows.size(); ++row)
        set_bit(validity.data(), row, !rows[row].empty());
    // A result owns its values, so they are copied, once each.
    const AnyColumn values = pick_rows(ran.column(), RowNumbers(ran.column().size()), ran.memory());
    return AnyColumn(std::make_shared<ListStore>(ran.type, values, std::move(rows), std::move(validity), lists));
}

template <bool Distinct>
MULLION_COLD void make_collect(OpenCall& open) {
    open.settings.distinct |= Distinct;
    use_lists(open, Distinct ? "collect_set" : open.call.ignore_nulls ? "collect_list" : "list", collected);
}

inline void make_list_sizes(OpenCall& open) {
    make_count(open);
    open.then(
        [type = open.type](const AnyColumn& sizes) { return AnyColumn(std::make_shared<SizesOnly>(type, sizes)); });
}

MULLION_ENTRY const FunctionInfo& list_counter() {
    static constexpr FunctionInfo row{
        "count",     Family::aggregate, {},
        gives::list, make_list_sizes,   Trait::never_null | Trait::skips_nulls | Trait::peer_blind};
    return row;
}

/// With no separator given, it is a comma if `Comma`, and else nothing.
template <bool Comma>
void make_string_agg(OpenCall& open) {
    static constexpr std::string_view name = Comma ? "string_agg" : "listagg";
    static constexpr const char* usual = Comma ? "," : "";
    if (!shares_text(open.call, open.type)) {
        return open.use<StringAggFunction<>>(listing_of(open, name), open.call.separator.value_or(usual),
                                             open.source<std::string_view>());
    }
    use_lists(open, name, [](const OpenCall& ran) {
        return SharedTexts::joining(take_lists(ran), ran.column(), ran.call.separator.value_or(usual), name, ran.type,
                                    ran.memory());
    });
}

}  // namespace mullion::detail::sql
