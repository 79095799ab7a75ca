"""Names all that a verdict depends on, so that it is worked out again only when that changes.

Points are not part of it, nor is anything that differs from one machine to the next.
"""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from ..files import COMMON, ROOT
from ..labs import Lab

CODE = (".c", ".h", ".cu", ".cuh", ".cl", ".py", ".mk", ".sh", ".awk", ".txt")
JUDGES = ("*.py", "backends/*.py", "compare/*")
ONLY_SHOWN = ("folder", "title", "points", "hints", "run_case", "picture", "picture_cases")


def _digest(*parts: object) -> str:
    text = json.dumps(parts, default=lambda regex: regex.pattern)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _contents(paths: Iterable[Path]) -> list[tuple[str, str]]:
    return [
        (str(path.relative_to(ROOT)), hashlib.sha256(path.read_bytes()).hexdigest())
        for path in sorted(paths)
        if path.suffix in CODE and path.is_file()
    ]


@functools.cache
def _machinery_key() -> str:
    scripts = [path for pattern in JUDGES for path in (ROOT / "grading").glob(pattern)]
    return _digest(_contents([*COMMON.rglob("*"), *scripts]))


@functools.cache
def grader_key(lab: Lab) -> str:
    """Of everything that judges this lab."""
    settings = {name: value for name, value in asdict(lab).items() if name not in ONLY_SHOWN}
    own = [*lab.folder.glob("*.h"), lab.folder / "main.c", lab.folder / "cpu.c"]
    own += [*lab.folder.glob("*.cuh"), *lab.skeleton.glob("*")]
    return _digest(settings, _contents(own), _machinery_key())


def verdict_key(submission: Path, lab: Lab, seed: int, backend: str) -> str:
    files = sorted((submission / lab.name).iterdir())
    sources = [(path.name, hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    return _digest(sources, seed, backend, grader_key(lab))
