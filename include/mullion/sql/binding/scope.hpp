// The names that one select can use: the columns of its source, its own aliases, and `input_order`.
#pragma once

#include <mullion/core/error.hpp>
#include <mullion/sql/binding/binding.hpp>
#include <mullion/sql/parse/names.hpp>
#include <mullion/sql/parse/statement.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace mullion::detail::sql {

class Scope {
public:
    /// The source is the table for the first select, and otherwise the statement's outputs so far.
    MULLION_COLD Scope(Binding& binding, const std::optional<From>& from, bool reads_table)
        : binding_(binding),
          text_(binding.bound.graph.query()),
          source_name_(from ? from->name : std::nullopt),
          columns_(std::exchange(binding.bound.outputs, {})),
          stage_(binding.bound.stages.size() - 1),
          reads_table_(reads_table) {
        if (reads_table) {
            for (const TableColumn& column : binding.table.columns) columns_.push_back({column.name});
        }
        for (std::size_t i = 0; from && i < from->columns.size(); ++i) {
            if (i == columns_.size()) {
                text_.fail(ErrorCode::invalid_argument, from->columns[i].span, "there are ",
                           std::to_string(from->columns.size()), " names for ", std::to_string(i), " columns");
            }
            columns_[i].name = from->columns[i].text;
        }
        for (std::size_t i = 0; i < columns_.size(); ++i) places_.add(columns_[i].name, i);
    }

    void add_alias(const Name& alias, NodeId node) { aliases_.add(alias.text, node); }

    [[nodiscard]] std::optional<NodeId> alias(const Name& name) const {
        return name.qualifier.empty() ? aliases_.find(text_, name) : std::nullopt;
    }

    MULLION_COLD std::optional<NodeId> column(const Name& name) {
        check_qualifier(name);
        const std::optional<std::size_t> place = places_.find(text_, name);
        return place ? std::optional{node_at(*place, name.span)} : std::nullopt;
    }

    /// A column comes before an alias.
    MULLION_COLD NodeId node(const Name& name) {
        if (const auto found = column(name)) return *found;
        if (const auto found = alias(name)) return *found;
        if (!same_word(name.text, "input_order")) fail_unknown(name);
        return binding_.numbers(stage_, name.span);
    }

    /// A column's name as its source spells it.
    [[nodiscard]] std::string spelling(const Name& name) const {
        const std::optional<std::size_t> place = places_.find(text_, name);
        return place ? columns_[*place].name : name.text;
    }

    /// The source's name for a node, or nothing.
    [[nodiscard]] std::string_view name_of(NodeId id) const {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (reads_table_ ? binding_.bound.columns[i] == id : columns_[i].node == id) return columns_[i].name;
        }
        return {};
    }

    MULLION_COLD void expand(const SelectItem& star, std::vector<NamedNode>& outputs) {
        check_qualifier(star.star);
        std::vector<bool> left_out(columns_.size());
        for (const Name& name : star.except) {
            const std::optional<std::size_t> place = places_.find(text_, name);
            if (!place) fail_unknown(name);
            left_out[*place] = true;
        }
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (!left_out[i]) outputs.push_back({columns_[i].name, node_at(i, star.star.span)});
        }
    }

private:
    NodeId node_at(std::size_t place, Span span) {
        return reads_table_ ? binding_.column(place, span) : columns_[place].node;
    }

    void check_qualifier(const Name& name) const {
        if (name.qualifier.empty() || (source_name_ && same_word(name.qualifier, source_name_->text))) return;
        text_.fail(ErrorCode::unknown_name, name.span, "unknown source ", in_quotes(name.qualifier), ": ",
                   source_name_ ? "this select reads " + in_quotes(source_name_->text)
                                : "leave it out, or give that name in a FROM");
    }

    [[noreturn]] void fail_unknown(const Name& name) const {
        std::vector<std::string_view> known = places_.all();
        known.insert(known.end(), aliases_.all().begin(), aliases_.all().end());
        text_.fail(ErrorCode::unknown_name, name.span, "unknown column ", in_quotes(name.text),
                   text_[name.span].starts_with('"') ? " (text goes in single quotes)" : "",
                   nearest_hint(name.text, known));
    }

    Binding& binding_;
    QueryText text_;
    std::optional<Name> source_name_;
    std::vector<NamedNode> columns_;
    std::size_t stage_;  // That of the source's rows.
    bool reads_table_;
    Names places_;
    Names aliases_;
};

}  // namespace mullion::detail::sql
