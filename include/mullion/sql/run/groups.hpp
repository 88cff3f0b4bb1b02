// GROUP BY and DISTINCT as a window: each aggregate covers its whole partition, whose first row stands for it.
#pragma once

#include <mullion/keys/partition_numbers.hpp>
#include <mullion/sql/expression/values.hpp>
#include <mullion/sql/run/keys.hpp>
#include <mullion/sweep/run.hpp>
#include <mullion/table/any_column.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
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
                if (std::exchange(seen[static_cast<std::size_t>(numbers[i])], std::uint8_t{1}) != 0) continue;
                firsts.push_back(static_cast<Row>(row + i));
                their_numbers.push_back(numbers[i]);
            }
        });
    }
    partitions.output_only(std::move(their_numbers));
    return firsts;
}

/// The partitions of a GROUP BY, which are found once for any number of aggregates.
class Groups {
public:
    Groups(const WindowKeyNodes& keys, const Relation& relation)
        : keys_(keys, relation), size_(relation.rows()), context_(relation.context) {}

    /// Runs functions of whole partitions, whose outputs then hold one result for each of `firsts()`. `last` is whether
    /// no more will come.
    MULLION_NOINLINE void run(std::vector<Function*> functions, bool last) {
        if (size_ > 0 && context_.tuning.shortcuts && needs_no_sort(keys_.all(), functions)) {
            if (!numbers_) numbers_.emplace(context_, keys_.all().partition, size_, size_ / 4 + 16);
            if (numbers_->count() > 0) return run_unsorted(functions);
        }
        run_sorted(std::move(functions), last);
    }

    /// The first row of each partition, ascending, after a `run`.
    [[nodiscard]] const Buffer<Row>& firsts() const { return firsts_; }

private:
    void run_unsorted(Functions functions) {
        if (!std::exchange(ran_unsorted_, true)) firsts_ = keep_first_rows(context_, *numbers_, size_);
        for (Function* function : functions) {
            function->any_output().open(context_, firsts_.size(), false);
            function->evaluate_unsorted(context_, *numbers_, size_);
        }
    }

    void run_sorted(std::vector<Function*> functions, bool last) {
        FirstRowFunction is_first;
        const bool finds_firsts = firsts_.empty();
        if (finds_firsts) functions.push_back(&is_first);
        run_window(context_, keys_.all(), size_, functions,
                   {layout_ ? &*layout_ : nullptr, last ? nullptr : &layout_, keys_.all()});
        if (finds_firsts) {
            functions.pop_back();
            firsts_ = rows_where(column_of(is_first.output.take_column(), LogicalType::boolean()), context_);
        }
        for (Function* function : functions)
            function->any_output().keep_rows(context_, {firsts_.data(), firsts_.size()});
    }

    OpenKeys keys_;
    std::size_t size_;
    Context& context_;
    std::optional<PartitionNumbers> numbers_;
    std::optional<Layout> layout_;
    Buffer<Row> firsts_;
    bool ran_unsorted_ = false;
};

}  // namespace mullion::detail::sql
