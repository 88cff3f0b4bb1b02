// One function's result as an input of others.
#pragma once

#include <mullion/sweep/output.hpp>

#include <cstddef>
#include <cstdint>

namespace mullion::detail {

/// While the result is held, slabs give its cells and this only stands for it. Afterwards it reads the result's column.
template <class Cell>
class ResultSource final : public Source<ReadCell<Cell>> {
public:
    explicit ResultSource(Output<Cell>& output) : output_(output) {
        output.read_through(*this, sizeof(ReadCell<Cell>));
    }

    [[nodiscard]] std::size_t size() const override { return output_.size(); }
    [[nodiscard]] bool nullable() const override { return output_.may_have_nulls(); }
    [[nodiscard]] bool is_held() const override { return output_.held().has_value(); }

    void clear_nulls(Rows rows, std::uint8_t* mask) const override {
        clear_by_bitmap(output_.validity(), 0, rows, mask);
    }

    void read(Rows rows, ReadCell<Cell>* out) const override {
        if constexpr (Optional<Cell>) {
            for (std::size_t i = 0; i < rows.count; ++i) out[i] = detail::read_cell(output_.cells()[rows[i]]);
        } else {
            gather(output_.cells(), rows, out);
        }
    }

    [[nodiscard]] const ReadCell<Cell>* data() const override {
        if constexpr (!Optional<Cell>) return output_.cells();
        return nullptr;
    }

private:
    const Output<Cell>& output_;
};

}  // namespace mullion::detail
