"""Notices when a student's file has been saved.

It looks the files up by name each time, so it sees editors that save by renaming, and it works on
shared and Windows drives, which send no events.
"""

from __future__ import annotations

import time
from pathlib import Path

# How long files must stay as they are before they count as saved. Some editors take the old file
# away before they write the new one, so a missing or empty file gets longer.
SETTLING_SECONDS, ABSENCE_SECONDS = 0.08, 1.5

Stamp = tuple[int, ...]


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return ()
    return (status.st_ino, status.st_mtime_ns, status.st_size) if status.st_size else ()


class Saves:
    def __init__(self, files: dict[str, list[Path]]) -> None:
        """`files` holds the student's files for each lab."""
        self._files = files
        self._stamps = {name: list(map(_stamp, paths)) for name, paths in files.items()}
        self._due: dict[str, float] = {}

    def poll(self) -> list[str]:
        """The labs that have been saved since the last call."""
        now = time.monotonic()
        for name, paths in self._files.items():
            stamps = list(map(_stamp, paths))
            if stamps != self._stamps[name]:
                self._stamps[name] = stamps
                self._due[name] = now + (SETTLING_SECONDS if all(stamps) else ABSENCE_SECONDS)
        saved = [name for name, due in self._due.items() if due <= now]
        for name in saved:
            del self._due[name]
        return saved
