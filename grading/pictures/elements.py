"""Draws the arrays that a launch used. Each element shows the threads that touched it."""

from __future__ import annotations

from dataclasses import dataclass

from .cells import (
    Cell,
    Column,
    Line,
    abridged,
    full_name,
    prose,
    ranges,
    short_name,
    strip,
)
from .trace import Array, Thread
from .usage import MEANINGS, MISSED, OUTSIDE, TWICE, Usage, box

# Of a large array, only these first elements and those that were touched are looked at.
CONSIDERED = 4096
MOST_NAMED = 4


@dataclass
class Row:
    arrays: list[Array]  # several, if they were read alike
    verb: str
    threads: dict[int, dict[Thread, None]]
    faults: dict[int, str]

    @property
    def names(self) -> str:
        return ", ".join(array.name for array in self.arrays)


def _rows(usage: Usage, results: list[Array], with_reads: bool) -> list[Row]:
    rows: list[Row] = []
    for array, threads in usage.reads.items():
        faults = {i: OUTSIDE for i in threads if not 0 <= i < array.count}
        alike = (
            row for row in rows if (row.arrays[0].count, row.threads) == (array.count, threads)
        )
        if twin := next(alike, None):
            twin.arrays.append(array)
        elif with_reads or faults:
            rows.append(Row([array], "read by", threads, faults))
    for array in {**usage.writes, **dict.fromkeys(results)}:
        threads = usage.writes.get(array, {})
        faults = {i: f for i, f in usage.faults[array].items() if f != OUTSIDE or i in threads}
        verb = "on the host" if array.on_host and not threads else "written by"
        rows.append(Row([array], verb, threads, faults))
    return rows


def _cells(row: Row, index: int, usage: Usage) -> list[Cell]:
    """Two, one above the other: the first thread, and then the others."""
    threads, fault = tuple(sorted(row.threads.get(index, ()))), row.faults.get(index, "")
    what = ", ".join(f"{array.name}[{index}]" for array in row.arrays)
    why = f" ({MEANINGS[fault]})" if fault else ""
    if not (threads and usage.launch):
        if not 0 <= index < row.arrays[0].count:
            return [Cell(""), Cell("")]
        blank = "ok" if row.verb == "on the host" else "."
        return [Cell(fault * 2 or blank, "fault" if fault else "empty", tip=what + why), Cell("")]
    names = [full_name(thread, usage.launch) for thread in threads[:MOST_NAMED]]
    names += [f"{len(threads) - MOST_NAMED} more"] if len(threads) > MOST_NAMED else []
    tip = f"{what}: {row.verb} {' and '.join(names)}{why}"
    first, others = box(short_name(threads[0]), fault, threads[:1], tip), threads[1:]
    if not others:
        return [first, Cell("")]
    text = short_name(others[0]) if len(others) == 1 else f"+{len(others)}"
    return [first, box(text, fault, others, tip)]


def _strip(rows: list[Row], usage: Usage, width: int, most: int) -> list[Line]:
    count = rows[0].arrays[0].count
    touched = (index for row in rows for index in (*row.threads, *row.faults))
    indexes = sorted({*range(min(count, CONSIDERED)), *touched, max(count - 1, 0)})

    def look(index: int) -> tuple[bool, object]:
        faults = [row.faults.get(index) for row in rows]
        blocks = (min(row.threads.get(index, ()), default=(0, None))[1] for row in rows)
        return any(faults), tuple(faults if any(faults) else blocks)

    columns: list[Column] = []
    side = 0
    for index in abridged(indexes, look, most):
        if index is None:
            columns.append(Column([Cell("..", "label"), *[Cell("")] * 2 * len(rows)], side))
            continue
        side = -1 if index < 0 else index >= count
        cells = [cell for row in rows for cell in _cells(row, index, usage)]
        columns.append(Column([Cell(str(index), "label"), *cells], side))
    labels = [label for row in rows for label in (f"{row.names} {row.verb}", "")]
    return strip(["element", *labels], columns, width)


def element_lines(
    usage: Usage, results: list[Array], with_reads: bool, width: int, most: int
) -> list[Line]:
    """Arrays of one length share a strip. `results` are drawn even if no thread touched them."""
    by_length: dict[int, list[Row]] = {}
    for row in _rows(usage, results, with_reads):
        by_length.setdefault(row.arrays[0].count, []).append(row)
    return [line for rows in by_length.values() for line in [[], *_strip(rows, usage, width, most)]]


def fault_lines(usage: Usage, width: int) -> list[Line]:
    """The key to the marks, which also lists where they are."""
    lines = []
    for mark, meaning in MEANINGS.items():
        places = [
            f"{array.name}[{ranges(indexes, 4)}]"
            for array, faults in usage.faults.items()
            if (indexes := sorted(i for i, fault in faults.items() if fault == mark))
        ]
        if places:
            first, *rest = prose(f"{meaning}: {', '.join(places)}", width - 3)
            text, style = mark * (1 + (mark == MISSED)), "empty" if mark == TWICE else "fault"
            sample = Cell(text, style, width=2, ringed=mark == TWICE)
            lines += [[sample, Cell(" "), *first], *rest]
    return lines
