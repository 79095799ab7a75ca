"""Redraw the figures in the lessons and the docs."""

from __future__ import annotations

from ..context import open_context
from ..files import shown, write_atomically
from ..options import Options
from ..pictures.figures import current_figures

OPTIONS: dict[str, str] = {}


def main(options: Options) -> int:
    with open_context(options) as context:
        texts = current_figures(context)
    for path, text in texts.items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            write_atomically(path, text.encode())
            print(f"Redrew {shown(path)}")
    print(f"The figures in {len(texts)} files are current.")
    return 0
