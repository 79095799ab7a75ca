"""The folder in which a class is unpacked and built, and which goes when the run ends."""

from __future__ import annotations

import copy
import fcntl
import platform
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..context import Context
from ..files import BUILD, locked
from .sandbox import remove_tree

PARENT = BUILD / "answers" / "classes"


def _remove_abandoned(parent: Path) -> None:
    """What killed runs have left. A live run holds its lock."""
    for path in parent.glob("*/alive"):
        with suppress(OSError), path.open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            remove_tree(path.parent)


@contextmanager
def class_scratch() -> Iterator[Path]:
    # Some clusters' file systems lock only within one machine.
    parent = PARENT / platform.node().encode().hex()[-64:]
    with ExitStack() as stack:
        with locked(parent / "lock"):
            _remove_abandoned(parent)
            folder = Path(tempfile.mkdtemp(dir=parent))
            stack.callback(remove_tree, folder)
            stack.enter_context(locked(folder / "alive"))
        yield folder


@contextmanager
def own_builds(context: Context) -> Iterator[Context]:
    """The context for one answer, whose builds no other answer can see or use."""
    own = copy.copy(context)
    own.answers = Path(tempfile.mkdtemp(dir=context.scratch))
    try:
        yield own
    finally:
        remove_tree(own.answers)
