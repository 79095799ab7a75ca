"""Shows a picture as an SVG. A fault has a heavy border and its mark, so colour is not needed."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .cells import Cell, Line, columns_of

COLUMN, LINE, MARGIN, FONT = 9, 26, 16, 15  # pixels; a monospaced letter is 0.6 of its size wide
FILLS = ("#b5d9ff", "#bdf0c0", "#fff1a8", "#dcc4ff", "#b3f0ec", "#dedede")

STYLE = (
    f"svg text{{font:{FONT}px 'DejaVu Sans Mono',Menlo,'Liberation Mono',monospace;fill:#111}}"
    "svg .bold{font-weight:bold}svg .label{fill:#555}svg line{stroke:#444;stroke-width:1.5}"
    "svg g rect{stroke:#777}svg .empty rect{fill:#fff;stroke-dasharray:2 2}"
    "svg .fault rect{fill:#b3121f;stroke:#000;stroke-width:2}"
    "svg .fault text{fill:#fff;font-weight:bold}"
    "svg .ringed rect{stroke:#b3121f;stroke-width:2.5;stroke-dasharray:none}"
    "svg .ringed text{fill:#8c0a15;font-weight:bold}"
) + "".join(f"svg .block{number} rect{{fill:{fill}}}" for number, fill in enumerate(FILLS))


def _text(text: str, x: float, y: int, more: str) -> str:
    return f'<text x="{x:g}" y="{y + 18}" {more}>{escape(text)}</text>' if text.strip() else ""


def _box(cell: Cell, x: int, y: int) -> str:
    width = cell.columns * COLUMN
    threads = " ".join("-".join(map(str, thread)) for thread in cell.threads)
    style = cell.style + " ringed" * cell.ringed
    return (
        f'<g class="{style}" data-threads="{threads}"><title>{escape(cell.tip)}</title>'
        f'<rect x="{x - 3}" y="{y + 2}" width="{width + 6}" height="{LINE - 4}" rx="3"/>'
        + _text(cell.text, x + width / 2, y, 'text-anchor="middle"')
        + "</g>"
    )


def _shape(cell: Cell, x: int, y: int, is_first: bool) -> str:
    middle = x + cell.columns * COLUMN / 2
    if cell.style == "wall":
        line = f'<line x1="{middle:g}" x2="{middle:g}" y1="{y}" y2="{y + LINE}"/>'
        return line if cell.text == "|" else ""
    if cell.style == "lid":
        ends = f'x1="{x - COLUMN / 2:g}" x2="{x + (cell.width + 0.5) * COLUMN:g}"'
        line = f'<line {ends} y1="{y + LINE}" y2="{y + LINE}"/>'
        return line + _text(cell.text, middle, y + 2, 'text-anchor="middle"')
    if cell.style in ("empty", "fault") or cell.style.startswith("block"):
        return _box(cell, x, y)
    if cell.width and not is_first:
        return _text(cell.text, middle, y, f'class="{cell.style}" text-anchor="middle"')
    indent = (len(cell.text) - len(cell.text.lstrip())) * COLUMN
    return _text(cell.text.strip(), x + indent, y, f'class="{cell.style}"')


def svg(lines: Sequence[Line]) -> str:
    shapes, y = [], MARGIN
    for line in lines:
        x, drawn = MARGIN, ""
        for index, cell in enumerate(line):
            drawn += _shape(cell, x, y, index == 0)
            x += cell.columns * COLUMN
        shapes += [drawn] if drawn else []
        y += LINE if line else LINE // 2
    width, height = max(map(columns_of, lines)) * COLUMN + 2 * MARGIN, y + MARGIN
    size = f'width="{width}" height="{height}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">'
    paper = f'<style>{STYLE}</style><rect {size} fill="#fff"/>'
    return "\n".join([start, paper, *shapes, "</svg>\n"])
