"""A lab's hints, given out one at a time."""

from __future__ import annotations

import textwrap

from ..labs import Lab
from ..terminal import Paint
from .progress import changing_record


def take_hint(lab: Lab) -> int:
    """Uncovers one more hint, if there is one. Returns how many are uncovered."""
    with changing_record(lab.name) as record:
        record.hints = min(record.hints + 1, len(lab.hints))
        return record.hints


def hint_lines(lab: Lab, count: int, width: int, paint: Paint) -> list[str]:
    """The first `count` hints."""
    if not lab.hints:
        return [f"{lab.name} has no hints.", ""]
    lines = []
    for number, hint in enumerate(lab.hints[:count], 1):
        lines.append(paint(f"Hint {number} of {len(lab.hints)}", "bold"))
        text = " ".join(hint.split())
        lines += [*textwrap.wrap(text, width, initial_indent="  ", subsequent_indent="  "), ""]
    return lines
