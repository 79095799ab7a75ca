"""Draws one warp's requests: the sectors of global memory and the banks of shared memory.

A request is what the warp's threads do at one place in the code, each for the nth time.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..answers import Answer
from ..terminal import printable
from .cells import Cell, Column, Line, colour, counted, prose, ranges, strip
from .trace import GLOBAL, SHARED, Access, Launch, Thread, Trace

WARP, SECTOR, WORD, BANKS = 32, 32, 4, 32
VERBS = ("reads", "writes", "updates")
DEEPEST_SHOWN, MOST_PLACES = 4, 16

Request = list[Access]
Words = dict[int, list[Thread]]


def requests_by_place(launch: Launch) -> list[list[Request]]:
    turns: Counter[tuple[object, ...]] = Counter()
    places: dict[tuple[object, ...], dict[int, Request]] = defaultdict(dict)
    for access in launch.accesses:
        if access.array.space in (GLOBAL, SHARED):
            place = (access.code, access.array)
            places[place].setdefault(turns[(access.thread, *place)], []).append(access)
            turns[(access.thread, *place)] += 1
    return [list(requests.values()) for requests in places.values()]


def _words(request: Request) -> Words:
    """Arrays start at the start of a sector, and in bank 0 as far as conflicts can tell."""
    words = defaultdict(list)
    for access in request:
        for word in range(access.offset // WORD, (access.offset + access.size - 1) // WORD + 1):
            words[word].append(access.thread)
    return dict(sorted(words.items()))


def _phases(request: Request) -> Iterator[Request]:
    """The banks serve 128 bytes at once, so wide accesses go by half or quarter warps."""
    lanes = max(1, min(WARP, BANKS * WORD // request[0].size))
    for first in range(0, WARP, lanes):
        if phase := [a for a in request if first <= a.thread.number < first + lanes]:
            yield phase


def _depth(phase: Request) -> int:
    return max(Counter(word % BANKS for word in _words(phase)).values())


def cost(request: Request) -> tuple[int, int]:
    """Sectors or turns of the banks: those that it takes, and the fewest that it could."""
    if request[0].array.space == SHARED:
        depths = list(map(_depth, _phases(request)))
        return sum(depths), len(depths)
    used = {byte for a in request for byte in range(a.offset, a.offset + a.size)}
    return len({byte // SECTOR for byte in used}), -(-len(used) // SECTOR)


def _lanes(threads: list[Thread], most: int) -> str:
    return ranges(sorted({thread.number for thread in threads}), most, ",")


def _sector_lines(request: Request, width: int) -> list[Line]:
    words, per_sector = _words(request), SECTOR // WORD
    columns = []
    for sector in sorted({word // per_sector for word in words}):
        own = range(sector * per_sector, (sector + 1) * per_sector)
        threads = [thread for word in own for thread in words.get(word, [])]
        marks = "".join("#" if word in words else "." for word in own)
        where = f"bytes {sector * SECTOR} to {(sector + 1) * SECTOR - 1} of {request[0].array.name}"
        tip = f"sector {sector}, {where}: used by lanes {_lanes(threads, 8)}"
        box = Cell(marks, colour(2 if "." in marks else 1), tuple(threads), tip)
        lanes = Cell(_lanes(threads, 1), colour(0), tuple(threads), tip)
        columns.append(Column([Cell(str(sector), "label"), box, lanes]))
    return strip(["sector", "words", "lanes"], columns, width)


def _bank_lines(request: Request, width: int) -> list[Line]:
    words = _words(max(_phases(request), key=_depth))
    banks = [[word for word in words if word % BANKS == bank] for bank in range(BANKS)]
    rows = min(max(map(len, banks)), DEEPEST_SHOWN)
    columns = []
    for bank, queue in enumerate(banks):
        style = "fault" if len(queue) > 1 else colour(1)
        cells = []
        for turn, word in enumerate(queue[:rows]):
            rest = queue[turn:] if turn == rows - 1 else [word]
            threads = [thread for each in rest for thread in words[each]]
            text = f"+{len(rest)}" if len(rest) > 1 else str(threads[0].number)
            text += "&" if len(rest) == 1 and len(threads) > 1 else ""
            tip = f"bank {bank}: lanes {_lanes(threads, 8)} at words {ranges(rest, 4)}"
            cells.append(Cell(text, style, tuple(threads), tip))
        cells = cells or [Cell(".", "empty", tip=f"bank {bank} is idle")]
        columns.append(Column([Cell(str(bank), "label"), *cells, *[Cell("")] * rows][: rows + 1]))
    return strip(["bank", "lane", *[""] * (rows - 1)], columns, width)


def _sentence(request: Request, turns: int) -> str:
    first, (taken, fewest) = request[0], cost(request)
    text = f"It {VERBS[first.action]} {first.array.name}"
    text += f" ({counted(len(request), 'lane')}, {counted(first.size, 'byte')} each): "
    if first.array.space == SHARED:
        conflict = f"a {max(map(_depth, _phases(request)))}-way bank conflict"
        text += f"{conflict}, {taken} turns for {fewest}" if taken > fewest else "no bank conflict"
    else:
        text += counted(taken, "sector")
        text += f", where {fewest} would do" if taken > fewest else ", the fewest possible"
    outside = [a.thread for a in request if not 0 <= a.offset <= a.array.size - a.size]
    text += f". ! Outside the array: lanes {_lanes(outside, 4)}" if outside else ""
    return text + (f". The worst of its {turns} requests here." if turns > 1 else ".")


def _badness(request: Request) -> tuple[bool, int]:
    taken, fewest = cost(request)
    return any(not 0 <= a.offset <= a.array.size - a.size for a in request), taken - fewest


def warp_lines(launch: Launch, trace: Trace, answer: Answer, width: int) -> list[Line]:
    """For each place in the code, its worst request; of equals, the first."""
    places = requests_by_place(launch)
    if not places:
        return prose("Its first warp touched neither global nor shared memory.", width)
    lines: list[Line] = []
    quoted, drawn = None, None
    for requests in places[:MOST_PLACES]:
        request = max(requests, key=_badness)
        if (place := trace.places.get(request[0].code)) and place != quoted:
            source = "".join(answer.lines(place[0])[place[1] - 1 : place[1]])
            lines += [
                [],
                *prose(f"{place[0]}:{place[1]}: {printable(source.strip(), 200)}", width, "bold"),
            ]
            quoted, drawn = place, None
        lines += prose(_sentence(request, len(requests)), width)
        pattern = [request[0].array.space, *((a.thread, a.offset, a.size) for a in request)]
        if pattern != drawn:
            draw = _bank_lines if request[0].array.space == SHARED else _sector_lines
            lines += [line for line in draw(request, width) if line]
        drawn = pattern
    if len(places) > MOST_PLACES:
        lines += prose(f"And {counted(len(places) - MOST_PLACES, 'more place')}.", width)
    return lines


def warp_key(trace: Trace, width: int) -> list[Line]:
    spaces = {access.array.space for launch in trace.launches for access in launch.accesses}
    sectors = (
        "Global memory moves in whole sectors of 32 bytes, or 8 words: # is a word that the warp "
        "uses, and a dot one that is moved for nothing."
    )
    banks = (
        "Each of shared memory's 32 banks serves one word a turn, so lanes that are stacked under "
        "one bank wait for each other. +N is N more; & means that lanes share a word, at no cost."
    )
    keys = [text for space, text in ((GLOBAL, sectors), (SHARED, banks)) if space in spaces]
    return [line for text in keys for line in prose(text, width)]
