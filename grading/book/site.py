"""Builds the book with MkDocs, in a scratch folder, and then puts it in the old one's place."""

from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path

from ..base.errors import NotGraded
from ..base.files import ROOT, STUDENTS_DOCS, locked, remove_tree, scratch_folder, write_atomically
from ..base.packages import python_with
from ..drawing.page import FIGURE_STYLE, SCRIPT
from ..model.labs import Lab
from .pages import HERE, book_files, lab_navigation, page_for

INSTRUCTORS = ("instructors", "classes", "writing-labs")
# The manual's tabs, and their pages in order.
MANUAL = {
    "Manual": ["README.md", *(f"docs/{page}.md" for page in STUDENTS_DOCS)],
    "For instructors": [f"docs/{page}.md" for page in INSTRUCTORS],
    "For maintainers": ["docs/internals.md", "docs/measurements.md", "CHANGELOG.md"],
}


def _write_sources(labs: list[Lab], folder: Path) -> Path:
    """Returns the file of settings."""
    files = book_files(labs, [name for names in MANUAL.values() for name in names])
    for path in (*(HERE / "assets").iterdir(), FIGURE_STYLE, SCRIPT):
        files[f"assets/{path.name}"] = path.read_bytes()
    for name, data in files.items():
        write_atomically(folder / "docs" / name, data)
    tabs: dict[str, object] = {"Contents": "index.md", "Labs": lab_navigation(labs)}
    for tab, names in MANUAL.items():
        tabs[tab] = [page for page in map(page_for, names) if page in files]
    settings = {
        "INHERIT": str(HERE / "mkdocs.yml"),
        "hooks": [str(HERE / "hooks.py")],
        "nav": [{tab: pages} for tab, pages in tabs.items() if pages],
    }
    # JSON is YAML, except in how it escapes the rarest characters.
    write_atomically(folder / "mkdocs.yml", json.dumps(settings, ensure_ascii=False).encode())
    return folder / "mkdocs.yml"


def build_site(labs: list[Lab], folder: Path) -> None:
    mkdocs = [str(python_with("book")), "-X", "utf8", "-m", "mkdocs", "build", "--quiet"]
    variables = os.environ | {"NO_MKDOCS_2_WARNING": "1"}  # about a version that we do not use
    with scratch_folder() as scratch:
        mkdocs += ["--config-file", str(_write_sources(labs, scratch))]
        if subprocess.run(mkdocs, cwd=ROOT, env=variables).returncode:
            raise NotGraded("MkDocs could not build the book, and says why above.")
        with locked(folder.with_suffix(".lock")):
            remove_tree(folder)
            (scratch / "site").rename(folder)
