"""The workbook's folders, digests, and the file handling that lets several graders share them.

Everything generated goes under BUILD. A file appears whole or not at all (`replacing`), and scratch
folders go away even after `kill -9` (`scratch_folder`). For files that users name, see outputs.py.
"""

from __future__ import annotations

import atexit
import fcntl
import functools
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

ROOT = Path(__file__).resolve().parents[2]
LABS = ROOT / "labs"
SOLUTIONS = ROOT / "solutions"
COMMON = ROOT / "common"
# Where the names that labs include are found, such as driver.h and finding.h.
INCLUDE_FOLDERS = (COMMON, COMMON / "harness", COMMON / "protocol")
# The pages of docs/ that a handout has, in the order of the book.
STUDENTS_DOCS = (
    *("students", "course", "cpp", "debugging", "report", "profile", "speed"),
    *("chat", "simulator", "machines", "rules", "glossary"),
)


def digest(data: bytes) -> str:
    """Stored progress and stored classes hold such digests, so they can never change."""
    return hashlib.sha256(data).hexdigest()[:20]


def digest_of(*parts: object) -> str:
    """Of values that `repr` shows whole, such as text, bytes and lists of them."""
    return digest(repr(parts).encode())


def digest_of_file(path: Path) -> str:
    return digest(path.read_bytes())


def _build_folder() -> Path:
    """build/, or a private temporary folder where the workbook itself is read-only."""
    usual = ROOT / "build"
    if os.access(usual if usual.exists() else ROOT, os.W_OK):
        return usual
    other = Path(tempfile.gettempdir(), f"gpu-workbook-{os.getuid()}-{digest_of(ROOT)}")
    other.mkdir(mode=0o700, exist_ok=True)
    if other.lstat().st_uid != os.getuid():
        sys.exit(f"{other} belongs to another user. Set TMPDIR to a folder of your own.")
    return other


BUILD = _build_folder()

# A disk that cannot take this much may have lost what a program wrote just before.
SPARE_BYTES = 256 * 1024


def shown(path: Path) -> str:
    """A path as the user would type it in the workbook's root."""
    return str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps out other threads and other processes that lock the same path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def remove_tree(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _owned_folder(parent: Path) -> Iterator[Path]:
    """A new folder that goes at the end, or after `kill -9` when the next one is made beside it."""
    # Some clusters' file systems lock only within one machine.
    machine = os.uname().nodename.encode().hex()[-64:]
    with ExitStack() as stack:
        with locked(parent.with_suffix(".lock")):
            for path in parent.glob(f"{machine}-*/alive"):
                with suppress(OSError), path.open("a") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)  # a live owner holds it
                    remove_tree(path.parent)
            parent.mkdir(exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=f"{machine}-", dir=parent))
            stack.enter_context(locked(folder / "alive"))
            stack.callback(remove_tree, folder)
        yield folder


@contextmanager
def temporary_folder(parent: Path) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(dir=parent))
    try:
        yield folder
    finally:
        remove_tree(folder)


@functools.cache
def _folder_of_this_command() -> Path:
    stack = ExitStack()
    atexit.register(stack.close)
    return stack.enter_context(_owned_folder(BUILD / "runs"))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    parent = _folder_of_this_command()
    parent.mkdir(parents=True, exist_ok=True)
    with temporary_folder(parent) as folder:
        yield folder


def require_space(folder: Path, size: int = SPARE_BYTES) -> None:
    """Raises OSError when the disk or the user's quota is full, or the folder is gone."""
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(bytes(size))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, whenever the writer is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
