"""Lists the files that one student sent, through their folders and archives."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .trees import (
    ARCHIVE,
    ARCHIVE_DEPTH_LIMIT,
    FOLDER_DEPTH_LIMIT,
    Allowance,
    Node,
    Unreadable,
    open_archive,
)

# Beside labs/ in a copy of the workbook. They hold files named like answers that are not.
WORKBOOK = re.compile(r"build|common|docs|grading|solutions|tests|makefile|readme\.md", re.I)


@dataclass(frozen=True)
class SentFile:
    parts: tuple[str, ...]
    read: Callable[[int], bytes]

    @property
    def path(self) -> str:
        return "/".join(self.parts)


def is_clutter(name: str) -> bool:
    """What systems, editors and git leave behind."""
    known = name.lower() in ("__macosx", "__pycache__", "thumbs.db", "desktop.ini")
    return known or name.startswith(".") or name.endswith(("~", ":Zone.Identifier"))


@dataclass
class Sent:
    files: list[SentFile] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)  # each may hide an answer
    notes: list[str] = field(default_factory=list)
    allowance: Allowance = field(default_factory=Allowance)

    def add(self, node: Node, above: tuple[str, ...] = (), archives: int = 0) -> None:
        parts = (*above, node.name) if node.name else above
        try:
            if node.children:
                children = node.children()
                self.allowance.spend(entries=0 if archives else len(children))
                self._add_all(children, parts, archives)
            elif not node.read:
                raise Unreadable("is a link or a special file, and is not followed")
            elif ARCHIVE.search(node.name):
                if archives == ARCHIVE_DEPTH_LIMIT:
                    raise Unreadable(f"lies past the limit of {archives} archives in one another")
                self._add_all(
                    open_archive(node.name, node.read, self.allowance), parts, archives + 1
                )
            else:
                self.files.append(SentFile(parts or ("(no name)",), node.read))
        except Unreadable as problem:
            self.refusals.append(f"{'/'.join(parts) or 'the folder'} {problem}")

    def _add_all(self, nodes: list[Node], parts: tuple[str, ...], archives: int) -> None:
        if len(parts) > FOLDER_DEPTH_LIMIT:
            raise Unreadable(f"lies deeper than the limit of {FOLDER_DEPTH_LIMIT} folders")
        is_workbook = any(node.children and node.name.lower() == "labs" for node in nodes)
        own = [node.name for node in nodes if is_workbook and WORKBOOK.fullmatch(node.name)]
        if own:
            self.notes.append(f"Not used, since only labs/ counts: {', '.join(own)}.")
        for node in nodes:
            if not is_clutter(node.name) and node.name not in own:
                self.add(node, parts, archives)
