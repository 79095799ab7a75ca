"""Pack the whole workbook, solutions and tests included, with its labs untouched."""

from __future__ import annotations

from ..course.archives import archive_path, inside, write_archive
from ..course.contents import whole_workbook
from ..labs import lab_names
from ..options import Options

OPTIONS = {"ARCHIVE": "where to write it, as .tar.gz or .zip (default build/gpu-workbook.tar.gz)"}


def main(options: Options) -> int:
    path = archive_path(options, "gpu-workbook.tar.gz", (".tar.gz", ".zip"))
    write_archive(path, inside("gpu-workbook", whole_workbook(lab_names())))
    return 0
