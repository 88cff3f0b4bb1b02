"""Writes pandas_answers.hpp: seeded inputs, and what pandas makes of them with ewm and interpolate.

Run it with a Python that has pandas: python tests/functions/pandas_answers.py
"""

import math
import random
import textwrap
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

ROWS = 48


def literal(value: float) -> str:
    if math.isnan(value):
        return "missing"
    return "infinite" if math.isinf(value) else repr(value)


def array(kind: str, name: str, values: Iterable[float]) -> str:
    cells = textwrap.fill(", ".join(map(literal, values)), 120, initial_indent="    ", subsequent_indent="    ")
    return f"inline const std::vector<{kind}> {name}{{\n{cells}}};\n"


def main() -> None:
    draw = random.Random(1)
    seconds = sorted(draw.sample(range(4000), ROWS))
    table = pd.DataFrame(
        {
            "sensor": [draw.randrange(2) for _ in range(ROWS)],
            "reading": [
                math.nan if row < 2 or row == ROWS - 1 or draw.random() < 0.3 else round(draw.gauss(20, 8), 2)
                for row in range(ROWS)
            ],
        },
        index=pd.to_datetime(seconds, unit="s"),
    )
    table["spiked"] = table["reading"]
    table.loc[table.index[[9, 30]], "spiked"] = math.inf
    readings = table.groupby("sensor")["reading"]
    answers = {
        "reading": table["reading"],
        "spiked": table["spiked"],
        "ewma_alpha_0_05": readings.transform(lambda x: x.ewm(alpha=0.05).mean()),
        "ewma_alpha_0_5": readings.transform(lambda x: x.ewm(alpha=0.5).mean()),
        "ewma_alpha_1": readings.transform(lambda x: x.ewm(alpha=1).mean()),
        "ewma_spiked_alpha_0_3": table.groupby("sensor")["spiked"].transform(lambda x: x.ewm(alpha=0.3).mean()),
        "ewma_half_life_90s": readings.transform(lambda x: x.ewm(halflife="90s", times=x.index).mean()),
        "ewma_half_life_1h": readings.transform(lambda x: x.ewm(halflife="1h", times=x.index).mean()),
        "interpolated_by_time": readings.transform(lambda x: x.interpolate("time", limit_area="inside")),
        "interpolated_by_position": readings.transform(lambda x: x.interpolate("linear", limit_area="inside")),
    }
    parts = [
        f"// Inputs and the answers of pandas {pd.__version__}, written by pandas_answers.py.\n#pragma once\n",
        "#include <limits>\n#include <vector>\n",
        "// clang-format off\nnamespace pandas {\n",
        "inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();",
        "inline constexpr double infinite = std::numeric_limits<double>::infinity();\n",
        array("int", "sensor", table["sensor"].tolist()),
        array("int", "seconds", seconds),
        *(array("double", name, values.tolist()) for name, values in answers.items()),
        "}  // namespace pandas\n// clang-format on\n",
    ]
    Path(__file__).with_suffix(".hpp").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
