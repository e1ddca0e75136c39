"""Draws each case's ratio as a bar from 1 on a logarithmic axis, so that half as fast looks as large as twice as fast."""
import math
from html import escape
from typing import NamedTuple

WIDTH, LEFT, RIGHT, TOP, ROW = 920, 190, 660, 76, 22
TEXT, GRID = "#222222", "#dddddd"
FASTER, UNDER_TARGET, SLOWER = "#0072b2", "#e69f00", "#c0301a"


class Bar(NamedTuple):
    label: str
    ratio: float  # NaN if the case is missing
    remark: str
    target: float | None = None

    @property
    def colour(self) -> str:
        return SLOWER if self.ratio < 1 else UNDER_TARGET if self.ratio < (self.target or 1) else FASTER


def text(x: float, y: float, content: str, anchor: str = "start", points: int = 13) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" font-size="{points}" fill="{TEXT}">{escape(content)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(title: str, bars: list[Bar]) -> str:
    values = [value for bar in bars for value in (bar.ratio, bar.target or 1) if not math.isnan(value)]
    lowest, highest = math.floor(math.log2(min(0.5, *values))), math.ceil(math.log2(max(2, *values)))

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - lowest) / (highest - lowest) * (RIGHT - LEFT)

    bottom = TOP + ROW * len(bars)
    legend = " A black mark is the target." if any(bar.target for bar in bars) else ""
    parts = [box(0, 0, WIDTH, bottom + 34, "white"), text(16, 28, title, points=17),
             text(16, 50, "MPI's time divided by Yonder's. Left of 1, MPI is faster." + legend)]
    for power in range(lowest, highest + 1):
        parts += [box(x_of(2 ** power) - 0.5, TOP - 6, 1, bottom - TOP + 10, GRID if power else TEXT),
                  text(x_of(2 ** power), bottom + 20, f"{2 ** power}" if power >= 0 else f"1/{2 ** -power}", "middle")]
    for row, bar in enumerate(bars):
        y = TOP + row * ROW
        parts.append(text(LEFT - 12, y + 15, bar.label, "end"))
        if not math.isnan(bar.ratio):
            start, end = sorted((x_of(1), x_of(bar.ratio)))
            parts += [box(start, y + 4, end - start, ROW - 8, bar.colour),
                      text(RIGHT + 56, y + 15, f"{bar.ratio:.2f}", "end")]
        if bar.target:
            parts.append(box(x_of(bar.target) - 1.5, y + 1, 3, ROW - 2, "black"))
        parts.append(text(RIGHT + 66, y + 15, bar.remark))
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 34}" font-family="sans-serif">\n'
            f"<title>{escape(title)}</title>\n" + "\n".join(parts) + "\n</svg>\n")
