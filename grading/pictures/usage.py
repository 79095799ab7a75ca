"""Who touched which element of global memory in a launch, and what is amiss with that."""

from __future__ import annotations

from collections import defaultdict

from .cells import Cell, colour
from .outcomes import RIGHT, UNWRITTEN, WRONG, Outcomes
from .trace import GLOBAL, READ, WRITE, Array, Launch, Thread, Trace

OUTSIDE, TWICE, MISSED, INCORRECT = "!", "*", "?", "#"
MEANINGS = {
    OUTSIDE: "outside the array",
    TWICE: "written by several threads",
    MISSED: "never written",
    INCORRECT: "wrong value",
}

# For each array and element, the threads in the order of their first access.
Touches = dict[Array, dict[int, dict[Thread, None]]]


def box(text: str, fault: str, threads: tuple[Thread, ...], tip: str) -> Cell:
    """In the colour of the first thread's block, unless the fault's is more telling."""
    style = "fault" if fault not in ("", TWICE) else colour(threads[0].block)
    return Cell(fault + text, style, threads, tip, ringed=fault == TWICE)


class Usage:
    def __init__(self, launch: Launch | None) -> None:
        self.launch = launch
        self.reads: Touches = {}
        self.writes: Touches = {}  # atomics too
        self.faults: dict[Array, dict[int, str]] = defaultdict(dict)
        self.thread_faults: dict[Thread, str] = {}
        plain: Touches = {}
        for access in launch.accesses if launch else []:
            if access.array.space != GLOBAL:
                continue
            for index in access.elements:
                kinds = [self.reads if access.action == READ else self.writes]
                for touches in kinds + [plain] * (access.action == WRITE):
                    touches.setdefault(access.array, {}).setdefault(index, {})[access.thread] = None
                if not 0 <= index < access.array.count:
                    self.faults[access.array][index] = self.thread_faults[access.thread] = OUTSIDE
        for array, elements in plain.items():
            for index, threads in elements.items():
                if len(threads) > 1 and self.faults[array].setdefault(index, TWICE) == TWICE:
                    for thread in threads:
                        self.thread_faults.setdefault(thread, TWICE)

    def elements_by_thread(self, touches: Touches, array: Array) -> dict[Thread, list[int]]:
        found = defaultdict(list)
        for index, threads in sorted(touches[array].items()):
            for thread in threads:
                found[thread].append(index)
        return dict(found)


def _mark_results(array: Array, outcomes: list[str], usages: list[Usage]) -> None:
    """In the last launch that wrote the array, or else in the last of all."""
    last = [usages[-1], *(usage for usage in usages if array in usage.writes)][-1]
    for index, outcome in enumerate(outcomes[: array.count]):
        written = any(index in usage.writes.get(array, ()) for usage in usages)
        if outcome != RIGHT and not written and (outcome == UNWRITTEN or not array.is_drivers):
            last.faults[array].setdefault(index, MISSED)
        elif outcome == WRONG and array.is_drivers:
            last.faults[array].setdefault(index, INCORRECT)


def usages_of(trace: Trace, outcomes: Outcomes, is_layout: bool) -> list[Usage]:
    """One for each launch; or one without a launch, if there was none.

    A layout lab has one output, whose elements are all to be written. So there the trace alone
    tells what was missed, even after a crash, and in the student's device copy too.
    """
    usages = [Usage(launch) for launch in trace.launches] or [Usage(None)]
    written = {array for usage in usages for array in usage.writes}
    for array in trace.arrays.values():
        known = outcomes.get(array.name) if array.is_drivers else None
        if known and len(known) != array.count:
            known = None
        if is_layout and array.is_output and not trace.is_cut:
            known = known or [UNWRITTEN] * array.count
            for copy in written if array.on_host else ():
                if not copy.is_drivers:
                    _mark_results(copy, known, usages)
        if known:
            _mark_results(array, known, usages)
    return usages
