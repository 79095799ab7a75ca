"""Where the students and the grades are in Canvas's gradebook and in Moodle's worksheet."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .sheets import Sheet, cell, number_in, plain

# "Participant 657755", in whatever language.
PARTICIPANT = re.compile(r"[^\d,;\t|]+?(\d+)")


@dataclass
class Layout:
    platform: str
    sheet: Sheet
    header: list[str]
    students: list[tuple[str, list[str]]]  # the platform's id, and the row
    naming: list[int]  # columns that tell students apart
    grades: list[int]  # columns that could take the grades
    maximums: dict[int, str]


def _canvas_id(text: str) -> str:
    """A spreadsheet may have dressed 12345 as 12345.0 or 12,345."""
    return re.sub(r"[.,]0{1,2}$|[\s,.'’]", "", text)


def _is_canvas_header(row: list[str]) -> bool:
    names = set(map(plain, row))
    return "id" in names and bool(names & {"student", "section"})


def canvas_layout(sheet: Sheet) -> Layout | None:
    start = next((i for i, row in enumerate(sheet.rows) if _is_canvas_header(row)), None)
    if start is None:
        return None
    header = sheet.rows[start]
    names = [plain(name) for name in header]
    ident = names.index("id")
    below = sheet.rows[start + 1 :]
    points = next((row for row in below if "points possible" in map(plain, row)), [])
    first = 1 + max(i for i, name in enumerate(names) if name in ("id", "student", "section"))
    later = [i for i in range(first, len(header)) if names[i]]
    # An assignment's header ends in its id. The totals after them cannot be imported.
    grades = [i for i in later if re.search(r"\(\d+\)$", names[i])]
    grades = grades or [i for i in later if number_in(cell(points, i)) is not None]
    students = [(_canvas_id(cell(row, ident)), row) for row in below if cell(row, ident)]
    maximums = {i: cell(points, i) for i in later}
    return Layout("canvas", sheet, header, students, list(range(first)), grades, maximums)


def moodle_layout(sheet: Sheet) -> Layout | None:
    filled = [row for row in sheet.rows if sum(bool(text.strip()) for text in row) >= 3]
    if len(filled) < 2:
        return None
    header, *below = filled
    ident = next(i for i, name in enumerate(header) if name.strip())
    matches = [(PARTICIPANT.fullmatch(cell(row, ident)), row) for row in below]
    students = [(match[1], row) for match, row in matches if match]
    if not students:
        return None
    maximums = _moodle_maximums(header, [row for _, row in students])
    grades = [i for i, name in enumerate(header) if plain(name) == "grade"] or list(maximums)
    naming = list(range(ident + 1, min(grades, default=len(header))))
    return Layout("moodle", sheet, header, students, naming, grades, maximums)


def _moodle_maximums(header: list[str], rows: list[list[str]]) -> dict[int, str]:
    """The headers are translated. But the grade, blank or a number, stands before its maximum,
    which is one number all the way down."""
    maximums = {}
    for i in range(len(header) - 1):
        grades, beside = ({cell(row, column) for row in rows} for column in (i, i + 1))
        numbers = all(number_in(grade) is not None for grade in grades - {""})
        if numbers and len(beside) == 1 and number_in(min(beside)):
            maximums[i] = min(beside)
    return maximums
