// GROUP BY and DISTINCT as a window: each aggregate covers its whole partition, whose first row stands for it.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/sweep/run.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

/// True in the first row of each partition.
class FirstRowFunction final : public FunctionOf<bool> {
public:
    FirstRowFunction() : FunctionOf(FrameRule::rows({BoundKind::preceding, {1}}, {BoundKind::current_row})) {}

    void evaluate(Slab& slab) override {
        output.fill(slab, [&](Context&, Interval block, bool* out, std::uint8_t*) {
            std::fill_n(out, block.size(), false);
            slab.for_each_partition(block, [&](Interval partition, Interval part) {
                out[part.first - block.first] = part.first == partition.first;
            });
        });
    }

    [[nodiscard]] std::string_view algorithm() const override { return "row positions"; }
};

/// The first row of each partition, ascending. From then on results go to those rows alone.
MULLION_NOINLINE inline Buffer<Row> keep_first_rows(Context& context, PartitionNumbers& partitions, std::size_t size) {
    Buffer<std::uint8_t> seen(partitions.count(), 0, context.scratch());
    Buffer<Row> firsts(context.scratch());
    Buffer<Word> their_numbers(context.scratch());
    for (std::size_t row = 0; row < size && firsts.size() < seen.size(); row += batch_rows) {
        partitions.for_each_batch({row, std::min(size, row + batch_rows)}, [&](Rows batch, const Word* numbers) {
            for (std::size_t i = 0; i < batch.count; ++i) {
                if (seen[numbers[i]] != 0) continue;
                seen[numbers[i]] = 1;
                firsts.push_back(static_cast<Row>(row + i));
                their_numbers.push_back(numbers[i]);
            }
        });
    }
    partitions.output_only(std::move(their_numbers));
    return firsts;
}

/// Runs functions of whole partitions, and returns the first row of each partition, ascending. The outputs then hold
/// one result for each of those.
MULLION_NOINLINE inline Buffer<Row> run_groups(Context& context, KeyList keys, std::size_t size,
                                               std::vector<Function*> functions) {
    if (size > 0 && context.tuning.shortcuts && needs_no_sort({keys, {}}, functions)) {
        PartitionNumbers partitions(context, keys, size, size / 4 + 16);
        if (partitions.count() > 0) {
            Buffer<Row> firsts = keep_first_rows(context, partitions, size);
            for (Function* function : functions) {
                function->any_output().open(context, firsts.size(), false);
                function->evaluate_unsorted(context, partitions, size);
            }
            return firsts;
        }
    }
    FirstRowFunction is_first;
    functions.push_back(&is_first);
    run_sorting(context, {keys, {}}, size, functions);
    functions.pop_back();
    Buffer<Row> firsts = rows_where(column_of(is_first.output.take_column(), LogicalType::boolean()), context);
    for (Function* function : functions) function->any_output().keep_rows(context, {firsts.data(), firsts.size()});
    return firsts;
}

}  // namespace mullion::detail::sql
