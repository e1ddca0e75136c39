"""Draws each case's ratio as a bar from 1 on a logarithmic axis, so that half as fast looks as large as twice as fast."""
import math
from html import escape
from typing import NamedTuple

WIDTH, LEFT, RIGHT, TOP, ROW = 920, 190, 660, 76, 22
TEXT, GRID = "#222222", "#dddddd"
COLOURS = {"on target": "#0072b2", "under target": "#e69f00", "slower than MPI": "#c0301a"}


class Result(NamedTuple):
    case: str
    bytes: int
    peer: str
    peer_ns: float
    our_ns: float  # NaN if the case is missing
    target: float

    @property
    def ratio(self) -> float:
        return self.peer_ns / self.our_ns

    @property
    def on_target(self) -> bool:
        return self.ratio >= self.target

    @property
    def verdict(self) -> str:
        """A target may lie below 1, and a loss that meets it is still named as a loss."""
        if math.isnan(self.ratio):
            return "missing"
        if self.ratio < 1:
            return "slower than MPI" + (", on target" if self.on_target else "")
        return "on target" if self.on_target else "under target"


def size(count: int) -> str:
    for unit, bytes_each in ("MiB", 1 << 20), ("KiB", 1 << 10), ("B", 1):
        if count >= bytes_each:
            return f" {count // bytes_each} {unit}"
    return ""


def text(x: float, y: float, content: str, anchor: str = "start", points: int = 13) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}" font-size="{points}" fill="{TEXT}">{escape(content)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(title: str, results: list[Result]) -> str:
    values = [value for result in results for value in (result.ratio, result.target) if not math.isnan(value)]
    lowest, highest = math.floor(math.log2(min(0.5, *values))), math.ceil(math.log2(max(2, *values)))

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - lowest) / (highest - lowest) * (RIGHT - LEFT)

    bottom = TOP + ROW * len(results)
    parts = [box(0, 0, WIDTH, bottom + 34, "white"), text(16, 28, title, points=17),
             text(16, 50, "MPI's time divided by Yonder's. Left of 1, MPI is faster. A black mark is the target.")]
    for power in range(lowest, highest + 1):
        parts += [box(x_of(2 ** power) - 0.5, TOP - 6, 1, bottom - TOP + 10, GRID if power else TEXT),
                  text(x_of(2 ** power), bottom + 20, f"{2 ** power}" if power >= 0 else f"1/{2 ** -power}", "middle")]
    for row, result in enumerate(results):
        y = TOP + row * ROW
        parts.append(text(LEFT - 12, y + 15, result.case + size(result.bytes), "end"))
        if not math.isnan(result.ratio):
            start, end = sorted((x_of(1), x_of(result.ratio)))
            parts += [box(start, y + 4, end - start, ROW - 8, COLOURS[result.verdict.split(",")[0]]),
                      text(RIGHT + 56, y + 15, f"{result.ratio:.2f}", "end")]
        parts += [box(x_of(result.target) - 1.5, y + 1, 3, ROW - 2, "black"), text(RIGHT + 66, y + 15, result.verdict)]
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 34}" font-family="sans-serif">\n'
            f"<title>{escape(title)}</title>\n" + "\n".join(parts) + "\n</svg>\n")
