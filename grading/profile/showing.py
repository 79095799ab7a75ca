"""Shows a profile in the terminal and on a page, and remembers it for the next run's comparison."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..base.files import BUILD, digest_of, write_atomically
from ..base.terminal import Paint, printable
from ..drawing.figure import PAGE, Cell, CellSize, Figure, Part, Room, Row, Table, Text, bar, colour
from ..drawing.page import element, figure_html, page_html
from ..drawing.text import figure_lines, painted, prose
from .advice import MEANINGS, causes
from .counts import access_table, lane_table, source_of
from .gpu import H100 as GPU
from .making import Line, Profile, Profiled
from .occupancy import USUAL_REGISTERS
from .roofline import Point, roofline
from .words import change, duration, plural

FORMAT = 1
FOLDER = BUILD / "profiles"
MOST_EXPLAINED, MOST_LISTED, MOST_POINTS = 12, 40, 6
LONGEST_BAR, WIDEST = "#" * 24, 110
ERROR = (
    f"These are estimates. Of {GPU.tested_kernels} textbook kernels, "
    f"half are within {GPU.median_error:g} times the measured time, and {GPU.within_twice:.0%} "
    "within 2 times."
)
NO_LAUNCH = "No kernel was launched, so there is nothing to profile."

Times = dict[str, float]  # microseconds, by the name of a group of launches; "" for all together


@dataclass(frozen=True, eq=False)
class Group:
    """The launches that one line makes of one kernel, in one shape."""

    name: str  # unique, and the same after an edit that only moves lines
    launches: list[Profiled]

    @property
    def microseconds(self) -> float:
        return sum(one.estimate.microseconds for one in self.launches)

    @property
    def slowest(self) -> Profiled:
        return max(self.launches, key=lambda one: one.estimate.microseconds)


def groups_of(profile: Profile) -> list[Group]:
    alike: dict[object, list[Profiled]] = defaultdict(list)
    for one in profile.launches:
        key = (one.launch.function, one.line, *one.launch.grid, *one.launch.block)
        alike[key].append(one)
    seen: Counter[str] = Counter()
    groups = []
    for launches in alike.values():
        seen[kernel := printable(launches[0].launch.kernel, 60)] += 1
        groups.append(Group(kernel + f" #{seen[kernel]}" * (seen[kernel] > 1), launches))
    return groups


def exchange_times(profile: Profile, subject: object) -> Times:
    """Stores this run's times, and returns those of the last run on the same subject."""
    path, before = FOLDER / f"{digest_of(subject)}.json", {}
    with suppress(OSError, ValueError):
        before = json.loads(path.read_bytes())
    if profile.launches and not profile.findings:
        now = {group.name: group.microseconds for group in groups_of(profile)}
        write_atomically(path, json.dumps({**now, "": profile.microseconds}).encode())
    return before


# ---- One group of launches ----


def _shape(sides: list[int]) -> str:
    used = sides[: max(at for at, side in enumerate(sides, 1) if side > 1 or at == 1)]
    return str(used[0]) if len(used) == 1 else f"({', '.join(map(str, used))})"


def _time_and_change(microseconds: float, before: float | None) -> str:
    return ", ".join(filter(None, (duration(microseconds), change(microseconds, before))))


def _occupancy(one: Profiled) -> str:
    occupancy, used = one.occupancy, one.occupancy.resources
    fits = (
        f"Occupancy {occupancy.warps / GPU.warps:.0%}: a multiprocessor holds "
        f"{plural(occupancy.blocks, 'block')}, which its limit on {occupancy.limit} allows."
    )
    if not used:
        return f"{fits} Only nvcc can count a thread's registers; this assumes {USUAL_REGISTERS}."
    registers = f"{fits} A thread has {used.registers} registers"
    if used.spilled_bytes:
        return (
            f"{registers}, and spills {used.spilled_bytes} bytes to local memory, which the "
            "estimate leaves out. Keep fewer values in each thread."
        )
    if used.local_bytes:
        return (
            f"{registers} and {used.local_bytes} bytes of local memory, which the estimate leaves "
            "out. An array can be in registers only if the compiler knows every index."
        )
    return f"{registers}, and no spills."


def _sampling(group: Group) -> str:
    launch = group.slowest.launch
    words = f"The counts come from {launch.counted_blocks:,} of {plural(launch.blocks, 'block')}."
    if any(one.has_partial_input for one in group.launches):
        words += " Earlier launches made only part of its input, so the values may not be typical."
    return words


def _indented(text: str, room: Room, indent: int = 2) -> list[Part]:
    lines = prose(text, min(room.width, WIDEST) - indent)
    return [Text(" " * indent + line[0].text.lstrip(), "fixed") for line in lines]


def _bars(one: Profiled) -> Table:
    estimate, rows = one.estimate, []
    for name, time in estimate.times.items():
        style = "strong" if name == estimate.limit else colour(0)
        if (share := time / estimate.times[estimate.limit]) >= 0.01:
            cells = [Cell(duration(time).rjust(9)), bar(share, style, LONGEST_BAR)]
            rows.append(Row(f"    {name}", cells))
    return Table(rows, CellSize(height=16, gap=4), is_even=False)


def _causes(profile: Profile, one: Profiled, room: Room) -> Iterator[Part]:
    """Lines that have the same advice share it."""
    shares: dict[str, dict[Line | None, float]] = defaultdict(lambda: defaultdict(float))
    for cause in causes(profile, one):
        shares[cause.advice][cause.line] += cause.share
    for advice, lines in shares.items():
        for line, share in lines.items():
            head = f"  {profile.answer.paths[line[0]]}:{line[1]}" if line else "  elsewhere"
            head += f" ({share:.0%} of it): " if share else ": "
            width = max(0, min(room.width, WIDEST) - len(head) - len("..."))
            yield Text(head + source_of(profile, line, width), "fixed")
        yield from _indented(advice, room, 4)


def _explained(profile: Profile, group: Group, before: Times, room: Room) -> Figure:
    one, count = group.slowest, len(group.launches)
    launch, limit = one.launch, one.estimate.limit
    title = f"{group.name}<<<{_shape(launch.grid)}, {_shape(launch.block)}>>>"
    title += f", {count:,} times" * (count > 1)
    title += f": {_time_and_change(group.microseconds, before.get(group.name))}"
    parts: list[Part] = [] if room.is_page else [Text(title, "bold")]
    parts += _indented(f"The bottleneck is {limit}: {MEANINGS[limit]}.", room)
    parts.append(_bars(one))
    parts += _causes(profile, one, room)
    parts += [*_indented(_occupancy(one), room), *_indented(_sampling(group), room)]
    for table in filter(None, (access_table(profile, launch), lane_table(profile, launch))):
        parts += [Text(), *(Text(f"  {row}", "fixed") for row in table)]
    return Figure("launch", title, parts)


# ---- The whole ----


def _overview(groups: list[Group]) -> Figure:
    shown = sorted(groups, key=lambda group: -group.microseconds)[:MOST_LISTED]
    rows = [Row("Kernel", [Cell(head, "label") for head in ("Launches", "Time", "Bottleneck")])]
    for group in (group for group in groups if group in shown):
        cells = (f"{len(group.launches):,}", duration(group.microseconds))
        limit = group.slowest.estimate.limit
        length = bar(group.microseconds / shown[0].microseconds, colour(0), LONGEST_BAR)
        rows.append(Row(group.name, [*(Cell(f" {text}") for text in (*cells, limit)), length]))
    rest = [f"{len(groups) - len(shown)} quicker ones are left out."] * (len(groups) > len(shown))
    table = Table(rows, CellSize(height=16, gap=8), is_even=False)
    return Figure("launches", "All launches", [table], notes=rest)


@dataclass(frozen=True)
class Shown:
    """A profile, and what it is compared with."""

    name: str  # of its page
    title: str
    profile: Profile
    before: Times
    peers: dict[str, Point] | None = None  # of a lab; a program's kernels stand for themselves

    def _summary(self) -> Iterator[str]:
        profile = self.profile
        time = _time_and_change(profile.microseconds, self.before.get(""))
        launches = plural(len(profile.launches), "launch")
        yield f"Estimated time on an {GPU.name}, for {launches} without any copies: {time}."
        yield f"{ERROR} A profile does not check the results."
        if profile.status and not profile.findings:
            yield (
                f"The program ended with status {profile.status}. If it checks its results, that "
                "is to be expected, since only some blocks have run. Later launches may be missing."
            )

    def _figures(self, room: Room) -> Iterator[Figure]:
        groups = groups_of(self.profile)
        slowest = sorted(groups, key=lambda group: -group.microseconds)
        # In a lab, the small launches beside a large one need no advice.
        least = 0.03 * self.profile.microseconds if self.peers is not None else 0
        if len(groups) > 1:
            yield _overview(groups)
        for group in groups:
            if group in slowest[:MOST_EXPLAINED] and group.microseconds >= least:
                yield _explained(self.profile, group, self.before, room)
        points = {g.name: Point.of(g.launches) for g in groups if g in slowest[:MOST_POINTS]}
        if self.peers is not None:
            points = {"yours": Point.of(self.profile.launches), **self.peers}
        yield roofline(points, room)

    def lines(self, width: int, paint: Paint) -> list[str]:
        width = min(width, WIDEST)
        head = Figure("summary", "", [Text(self.title, "bold"), *map(Text, self._summary())])
        figures = [head, *self._figures(Room(width))]
        return [row for f in figures for row in (*painted(figure_lines(f, width), paint), "")]

    def write_page(self) -> Path:
        parts = [element("p", sentence) for sentence in self._summary()]
        page = page_html(self.title, [*parts, *map(figure_html, self._figures(PAGE))], "")
        path = FOLDER / f"{self.name}.html"
        write_atomically(path, page.encode(errors="replace"))
        return path


def report(profile: Profile) -> dict[str, Any]:
    """What JSON= asks for."""

    def record(one: Profiled) -> dict[str, Any]:
        launch, used = one.launch, one.occupancy.resources
        return {
            "kernel": launch.kernel,
            "microseconds": round(one.estimate.microseconds, 2),
            "limit": one.estimate.limit,
            "times": {name: round(time, 2) for name, time in one.estimate.times.items()},
            "grid": launch.grid,
            "block": launch.block,
            "counted_blocks": launch.counted_blocks,
            "occupancy": one.occupancy.warps / GPU.warps,
            "registers": used.registers if used else None,
            "spilled_bytes": used.spilled_bytes if used else None,
        }

    return {"format": FORMAT, "gpu": GPU.name, "launches": list(map(record, profile.launches))}
