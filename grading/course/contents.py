"""What goes into each archive: a handout, the autograder, and the whole workbook.

No folder is packed as it is found, since users leave grades, answers and scripts anywhere. The
workbook's own files are those in manifest.txt, so no git is needed. A lab's files are those that
every lab has, its data, and those that it includes or links to.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePath
from string import Template
from urllib.parse import unquote

from ..base.errors import Refusal
from ..base.files import ROOT, SOLUTIONS, STUDENTS_DOCS
from ..base.links import link_targets
from ..model.answers import COMMENT_OR_STRING
from ..model.ini import encoded
from ..model.lab_ini import is_hidden, open_lab_ini
from ..model.labs import COURSE_FORMAT, DEFAULT_COURSE, MODEL_LABS, Course, Lab, short_name

HERE = Path(__file__).parent
MANIFEST = HERE / "manifest.txt"

# A handout has the listed files whose paths begin like this, and the students' docs.
STUDENTS_FILES = (
    *("Makefile", "pyproject.toml", ".gitattributes", ".gitignore", ".clang-format", ".clangd"),
    *(".devcontainer/", "common/", "grading/"),
)
# These need the solutions or the tests, or are of use only to an instructor.
INSTRUCTORS_COMMANDS = (
    *("handout", "dist", "gradescope", "new-lab", "check-lab", "merge"),
    *("solution", "test", "record", "figures"),
)
INSTRUCTORS_FILES = (
    *("grading/classroom/", "grading/course/", "grading/intake/"),
    *(f"grading/commands/{name.replace('-', '_')}.py" for name in INSTRUCTORS_COMMANDS),
)
AUTOGRADERS_FILES = ("grading/intake/", "grading/course/__init__", "grading/course/autograder")
# `make grade` takes its options for a class from this module.
NO_CLASSROOM = b'"""A handout cannot grade a class."""\n\nOPTIONS = {}\n'

EVERY_LABS_FILES = ("README.md", "lab.h", "cpu.c", "main.c", "mistakes.c", "bench.cu", "lab.ini")
SOURCES = (".c", ".cu", ".cl", ".h", ".cuh", ".hpp", ".inc")

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)', re.MULTILINE)
LINK = re.compile(r"(!?)\[([^\]]*)\]\((?!\w+:|#)([^)#\s]+)[^)]*\)")
ABSENT_ROW = re.compile(rf"^\| `make (?:{'|'.join(INSTRUCTORS_COMMANDS)})\b.*\n", re.MULTILINE)


@dataclass(frozen=True)
class PackedFile:
    data: bytes
    executable: bool = False


Contents = dict[str, PackedFile]  # by the path in the archive


def inside(folder: str, contents: Contents) -> Contents:
    return {f"{folder}/{name}": entry for name, entry in contents.items()}


def _read(folder: Path, names: Iterable[str]) -> Contents:
    paths = {name: folder / name for name in names if (folder / name).is_file()}
    return {n: PackedFile(p.read_bytes(), bool(p.stat().st_mode & 0o100)) for n, p in paths.items()}


def _listed(*beginnings: str) -> list[str]:
    return [n for n in MANIFEST.read_text("utf-8").splitlines() if n.startswith(beginnings)]


# ---- A lab's files ----


def _named_by(path: Path) -> list[str]:
    """The files that a lesson links to, or that a source includes. A comment names none."""
    if path.suffix not in (".md", *SOURCES):
        return []
    text = path.read_text("utf-8-sig", errors="replace")
    if path.suffix == ".md":
        return link_targets(text)
    code = COMMENT_OR_STRING.sub(lambda found: " " if found[0][0] == "/" else found[0], text)
    return INCLUDE.findall(code)


def _files_in(lab: Lab) -> list[str]:
    """Without what editors and version control leave behind. data/ may be a link to a folder."""
    paths = {*lab.folder.rglob("*"), *lab.data.rglob("*")}
    names = sorted(path.relative_to(lab.folder).as_posix() for path in paths if path.is_file())
    return [name for name in names if "/." not in f"/{name}" and not name.endswith("~")]


def _lab_files(lab: Lab) -> Contents:
    """By the path in the lab's folder, with the skeleton in the student's place."""
    present = {name: lab.folder / name for name in _files_in(lab)}
    present |= {name: lab.skeleton / name for name in lab.files}
    names = [name for name in (*EVERY_LABS_FILES, *lab.files) if name in present]
    for name in names:  # the list grows as it is read
        for target in _named_by(present[name]):
            found = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            names += [found] if found in present and found not in names else []
    names += [name for name in present if name.startswith("data/")]
    skeleton = _read(lab.skeleton, lab.files)
    return _read(lab.folder, names) | skeleton | inside(lab.skeleton.name, skeleton)


def _without_secrets(lab: Lab, files: Contents) -> Contents:
    """lab.ini is written anew, so it has no comments and no unknown keys. One of those may be a
    misspelt `hidden`."""
    ini = open_lab_ini(lab.folder)
    sections = ini.sections
    sections["cases"].pop("hidden", None)
    if not lab.hints:
        sections.pop("hints", None)
    if not lab.think:
        sections.pop("think", None)
    for name in ("lab", "cases", "tolerance", "picture", "profile"):
        for key in sections.get(name, {}).keys() - {"title", "printed"}:
            sections[name][key] = ini.value(name, key)
    kept = {n: f for n, f in files.items() if not (n.startswith("data/") and is_hidden(Path(n)))}
    return kept | {"lab.ini": PackedFile(encoded(sections))}


def _packed_lab(lab: Lab, has_secrets: bool) -> Contents:
    """Says which unusual files it takes, and which it leaves."""
    files = _lab_files(lab) if has_secrets else _without_secrets(lab, _lab_files(lab))
    others = [name for name in _files_in(lab) if name not in (*EVERY_LABS_FILES, *lab.files)]
    taken = [name for name in others if name in files]
    # A whole folder that stays behind, such as a class's reports, is named once.
    left = {re.sub(r"^(?!data/)(.*?/).*", r"\1", name) for name in others if name not in files}
    for words, names in (("also packed", taken), ("left out", sorted(left))):
        if names:
            print(f"{lab.name}: {words}: {', '.join(names)}")
    return inside(f"labs/{lab.name}", files)


# ---- For students, and for Gradescope ----


def _course_file(course: Course, labs: list[Lab], has_secrets: bool) -> Contents:
    """What the scores depend on, so that students see the scores that they will get."""
    if not course.ini:
        return {}
    sections = {
        "course": {"format": str(COURSE_FORMAT)},
        "points": {lab.name: f"{lab.points:g}" for lab in labs},
        "shares": {kind: f"{100 * share:g}%" for kind, share in course.shares.items()},
    }
    if has_secrets:
        cases = {lab.name: [case.text for case in lab.hidden] for lab in labs if lab.hidden}
        sections["hidden"] = {name: "\n".join(texts) for name, texts in cases.items()}
    return {DEFAULT_COURSE.name: PackedFile(encoded(sections))}


def _grader_of(course: Course, labs: list[Lab], has_secrets: bool) -> Contents:
    """All that grades these labs, and nothing that solves them."""
    names = [name for name in _listed(*STUDENTS_FILES) if not name.startswith(INSTRUCTORS_FILES)]
    contents = _read(ROOT, names) | _course_file(course, labs, has_secrets)
    contents["grading/classroom/__init__.py"] = PackedFile(NO_CLASSROOM)
    for lab in labs:
        contents |= _packed_lab(lab, has_secrets)
    if any(lab.name in MODEL_LABS for lab in labs):  # lab 38 and `make chat` use the CPU versions
        shared = (f"labs/{name}/{file}" for name in MODEL_LABS for file in ("lab.h", "cpu.c"))
        contents = _read(ROOT, shared) | contents
    paths = [*SOLUTIONS.glob("*/*"), *(path for lab in labs for path in lab.solution.glob("*"))]
    solutions = {path.read_bytes() for path in paths if path.is_file()}
    for name, entry in contents.items():
        if entry.data.strip() and entry.data in solutions:
            raise Refusal(f"{name} is the same as a solution, so it cannot be handed out.")
    return contents


def autograder(course: Course, labs: list[Lab]) -> Contents:
    workbook = _grader_of(course, labs, has_secrets=True) | _read(ROOT, _listed(*AUTOGRADERS_FILES))
    scripts = _read(HERE / "gradescope_files", ("setup.sh", "run_autograder"))
    top = {name: PackedFile(script.data, executable=True) for name, script in scripts.items()}
    return top | inside("workbook", workbook)


def _readme(labs: list[Lab], pages: Contents) -> str:
    titles = {name: page.data.decode().partition("\n")[0] for name, page in pages.items()}
    return Template((HERE / "handout.md").read_text("utf-8")).substitute(
        first=short_name(labs[0].name),
        labs="\n".join(
            f"| [{lab.name}](labs/{lab.name}/README.md) | {lab.title} | "
            f"{', '.join(f'`{file}`' for file in lab.files)} | {lab.points:g} |"
            for lab in labs
        ),
        pages="\n".join(f"- [{title.lstrip('# ')}]({name})" for name, title in titles.items()),
    )


def linked_path(page: str, link: re.Match[str]) -> str:
    """The file that a LINK on this page leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(link[3])))


def _trimmed(page: str, contents: Contents) -> PackedFile:
    """A page without its links to files, and its table rows on commands, that stayed behind."""

    def keep(link: re.Match[str]) -> str:
        return link[0] if linked_path(page, link) in contents else "" if link[1] else link[2]

    text = contents[page].data.decode(errors="surrogateescape")
    return PackedFile(ABSENT_ROW.sub("", LINK.sub(keep, text)).encode(errors="surrogateescape"))


def handout(course: Course, labs: list[Lab]) -> Contents:
    """The students' part of the workbook, with words that are true of it."""
    docs = _read(ROOT, (f"docs/{page}.md" for page in STUDENTS_DOCS))
    contents = _grader_of(course, labs, has_secrets=False) | docs
    contents["README.md"] = PackedFile(_readme(labs, docs).encode())
    return contents | {name: _trimmed(name, contents) for name in contents if name.endswith(".md")}


# ---- For a colleague ----


def wrong_answer_files(lab: Lab) -> list[Path]:
    """The author's own, which `make check-lab` tries. They lie with the solution."""
    suffixes = {PurePath(name).suffix for name in lab.files}
    return sorted(path for path in lab.solution.glob("wrong/[!.]*") if path.suffix in suffixes)


def _with_solution(lab: Lab) -> Contents:
    names = [*lab.files, *(f"wrong/{path.name}" for path in wrong_answer_files(lab))]
    solution = inside(f"{SOLUTIONS.name}/{lab.name}", _read(lab.solution, names))
    return _packed_lab(lab, has_secrets=True) | solution


def whole_workbook(course: Course) -> Contents:
    """With the course, if there is one. Its folder becomes course/."""
    samples = (
        p for p in ROOT.glob("tests/answers/*/*") if p.suffix in (".cu", ".c", ".cl", ".diff")
    )
    contents = _read(ROOT, [*_listed(""), *(str(path.relative_to(ROOT)) for path in samples)])
    for name in Course().lab_names():
        contents |= _with_solution(Course().load_lab(name))
    if course.ini and course.folder:
        for name, folder in course.lab_folders.items():
            if folder.parent.parent == course.folder:
                contents |= inside("course", _with_solution(course.load_lab(name)))
        moved = course.ini.sections | {
            "course": course.ini.sections["course"] | {"folder": "course"}
        }
        contents[DEFAULT_COURSE.name] = PackedFile(encoded(moved))
        # The folder must exist, even if the course has no labs yet.
        contents.setdefault("course/labs/.keep", PackedFile(b""))
    elif course.ini:
        contents[DEFAULT_COURSE.name] = PackedFile(course.ini.path.read_bytes())
    return contents
