#!/usr/bin/env python3
"""Prints include/mullion/sql/scalar/case_table.hpp, from Unicode's data.

.tools/case_table.py /usr/share/unicode > include/mullion/sql/scalar/case_table.hpp

That folder is Debian's package unicode-data. It needs UnicodeData.txt and CaseFolding.txt, which tells the version.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

UPPER_FIELD, LOWER_FIELD = 12, 13
RUNS_IN_A_LINE = 4


@dataclass
class Run:
    first: int
    shift: int
    count: int = 1
    step: int = 1


def runs_of(records: list[list[str]], field: int) -> list[Run]:
    runs: list[Run] = []
    for record in filter(lambda record: record[field], records):
        code = int(record[0], 16)
        shift = int(record[field], 16) - code
        if runs and runs[-1].shift == shift:
            run = runs[-1]
            step = code - (run.first + (run.count - 1) * run.step)
            if step == run.step or (step == 2 and run.count == 1):
                run.count, run.step = run.count + 1, step
                continue
        runs.append(Run(code, shift))
    return runs


def array(name: str, runs: list[Run]) -> str:
    cells = [f"{{0x{run.first:X}, {run.count}, {run.step}, {run.shift}}},".ljust(27) for run in runs]
    lines = ["    " + "".join(cells[i : i + RUNS_IN_A_LINE]).rstrip() for i in range(0, len(cells), RUNS_IN_A_LINE)]
    return "\n".join([f"inline constexpr CaseRun {name}[] = {{", *lines, "};"])


def main(folder: Path) -> None:
    records = [line.split(";") for line in (folder / "UnicodeData.txt").read_text("utf-8").splitlines()]
    version = (folder / "CaseFolding.txt").read_text("utf-8").split("-")[1].split(".txt")[0]
    print(f"""// The simple case mappings of Unicode {version}. .tools/case_table.py makes this file.
#pragma once

#include <mullion/core/config.hpp>

#include <cstdint>

namespace mullion::detail::sql {{

/// `count` code points from `first`, `step` apart. The other case of each lies `shift` further on.
struct CaseRun {{
    std::int32_t first;
    std::uint8_t count;
    std::uint8_t step;
    std::int32_t shift;
}};

// clang-format off
{array("to_lower_runs", runs_of(records, LOWER_FIELD))}

{array("to_upper_runs", runs_of(records, UPPER_FIELD))}
// clang-format on

}}  // namespace mullion::detail::sql""")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
