// The factories of the functions that return all of a frame's values.
#pragma once

#include <mullion/functions/collect.hpp>
#include <mullion/sql/run/open_call.hpp>
#include <mullion/sql/scalar/row_numbers.hpp>
#include <mullion/table/list_store.hpp>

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

template <bool Distinct>
MULLION_COLD void make_collect(OpenCall& open) {
    open.settings.distinct |= Distinct;
    auto& function = open.keeper.make<CollectFunction<std::int64_t>>(
        listing_of(open, Distinct ? "collect_set" : "collect_list"), open.numbers_of_values());
    open.adopt(function, [](const OpenCall& ran) {
        const auto lists = std::make_shared<const ListColumn<std::int64_t>>(
            static_cast<CollectFunction<std::int64_t>&>(ran.function()).take_lists());
        Buffer<ListStore::List> rows(lists->size(), ran.memory());
        std::copy(lists->begin(), lists->end(), rows.begin());
        // A result owns its values, so they are copied, once each.
        const AnyColumn values = pick_rows(ran.column(), RowNumbers(ran.column().size()), ran.memory());
        return AnyColumn(std::make_shared<ListStore>(ran.type, values, std::move(rows), Buffer<std::uint8_t>(), lists));
    });
}

/// With no separator given, it is a comma if `Comma`, and else nothing.
template <bool Comma>
void make_string_agg(OpenCall& open) {
    open.use<StringAggFunction<>>(listing_of(open, Comma ? "string_agg" : "listagg"),
                                  open.call.separator.value_or(Comma ? "," : ""), open.source<std::string_view>());
}

}  // namespace mullion::detail::sql
