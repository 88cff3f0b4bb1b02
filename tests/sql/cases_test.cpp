// Runs the stored cases through select.
#include "sql/stored_cases.hpp"

namespace sql_test {
namespace {

void check_stored_cases(const ml::Options& options = {}) {
    for (const StoredCase& stored : stored_cases()) {
        const std::string fault = fault_in(stored, options);
        INFO(stored.json.at("name").get<std::string>() << ": " << stored.json.at("select").get<std::string>());
        INFO(fault);
        CHECK(fault.empty());
    }
}

}  // namespace

TEST_CASE("the stored cases pass") { check_stored_cases(); }

TEST_CASE("the stored cases pass with each algorithm forced") {
    ml::detail::Tuning forced = GENERATE(ml::detail::Tuning{}, tiny_blocks);
    SECTION("without shortcuts") { forced.shortcuts = false; }
    SECTION("as arbitrary frames") { forced.arbitrary_frames = true; }
    SECTION("a row at a time") { forced.block_rows = 1; }
    const ForcedTuning scope{forced};
    check_stored_cases();
}

TEST_CASE("the stored cases pass on several threads", "[threads]") {
    const ForcedTuning scope{tiny_blocks};
    check_stored_cases({.threads = 2});
}

}  // namespace sql_test
