"""The race as an SVG bar chart, with a panel for each thread count."""

import math
from html import escape

from query import Group, Query
from results import Results, threads_label

# The background is left clear, and each colour has enough contrast on white and on black.
INK = "#737d89"
AHEAD = "#2f81f7"
MEAN = "#2da44e"
BEHIND = "#d9662b"

TIMES = "\N{MULTIPLICATION SIGN}"

LONGEST_BAR = 20
LABELS_WIDTH = 160
PANEL_WIDTH = 350
BARS_WIDTH = 280
TOP = 84
ROW_HEIGHT = 18
BAR_HEIGHT = 12


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 13, bold: bool = False) -> str:
    weight = ' font-weight="600"' if bold else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}"{weight}>{escape(words)}</text>'


def bar(left: float, middle: float, ratio: float, scale: int, is_mean: bool) -> list[str]:
    """A bar that runs off the scale ends in a point."""
    right = left + BARS_WIDTH * min(ratio / scale, 1)
    tip = 8 if ratio > scale else 0
    half = BAR_HEIGHT / 2
    colour = BEHIND if ratio < 1 else MEAN if is_mean else AHEAD
    outline = f"M{left} {middle - half}H{right:.1f}l{tip} {half}l{-tip} {half}H{left}z"
    label_at = max(right + tip, left + BARS_WIDTH / scale) + 6
    return [f'<path d="{outline}" fill="{colour}"/>', text(label_at, middle + 4.5, f"{ratio:.1f}{TIMES}", bold=is_mean)]


def svg(results: Results) -> str:
    heats = sorted(results.heats)
    groups = {group: queries for group, queries in results.groups.items() if group is not Group.OTHER}
    counted = [query for queries in groups.values() for query in queries]
    rows: list[Query | Group] = []  # A group stands for its mean.
    for group, queries in groups.items():
        rows += [group, *queries]
    means = [i for i, row in enumerate(rows) if isinstance(row, Group)]
    middles = [TOP + ROW_HEIGHT * (i + 0.5) + 12 * sum(0 < at <= i for at in means) for i in range(len(rows))]
    bottom = middles[-1] + ROW_HEIGHT / 2
    highest = max(results.ratio(threads, query) or 1 for threads in heats for query in counted)
    scale = min(math.ceil(highest), LONGEST_BAR)

    title = "mullion: times as fast as the faster peer, with each group's geometric mean"
    parts = [f"<title>{title}</title>", text(10, 22, title, size=17, bold=True), text(10, 42, results.setting, size=12)]
    for row, middle in zip(rows, middles, strict=True):
        name = row.value if isinstance(row, Group) else row.name
        parts.append(text(LABELS_WIDTH - 8, middle + 4.5, name, "end", bold=isinstance(row, Group)))
    for panel, threads in enumerate(heats):
        left = LABELS_WIDTH + panel * PANEL_WIDTH
        parts.append(text(left, TOP - 10, f"{threads_label(threads)} each", size=14, bold=True))
        for row, middle in zip(rows, middles, strict=True):
            if ratio := results.mean(threads, row) if isinstance(row, Group) else results.ratio(threads, row):
                parts += bar(left, middle, ratio, scale, is_mean=isinstance(row, Group))
        level = left + BARS_WIDTH / scale
        parts.append(f'<path d="M{level:.1f} {TOP}V{bottom + 4}" stroke="{INK}" stroke-dasharray="3 3"/>')
        parts.append(text(level - 6, bottom + 19, f"1{TIMES}: the faster peer", size=12))

    width, height = LABELS_WIDTH + len(heats) * PANEL_WIDTH, bottom + 30
    size = f'width="{width}" height="{height:g}" viewBox="0 0 {width} {height:g}"'
    style = f'font-family="system-ui, Helvetica, Arial, sans-serif" fill="{INK}"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>', *parts, "</svg>\n"])
