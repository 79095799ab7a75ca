"""What `make watch` knows and does: the open lab, its verdict, and the answer to each key.

`Saves` notices when a student's file has been saved. It looks the files up by name each time, so it
sees editors that save by renaming, and it works on shared and Windows drives, which send no events.
A `Job` does one piece of work in a process of its own, so that it can be dropped at any moment.
screen.py shows the `Session`.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Generic, TypeVar

from ..base import process
from ..base.errors import NotGraded, Refusal, Rejected
from ..base.files import LABS
from ..base.options import Options
from ..base.signals import wake_on_signals
from ..engine.grade_answer import grade_folder
from ..model.answers import Answer, load_answer
from ..model.context import open_context
from ..model.labs import course_of
from ..model.results import LabResult
from ..pictures.making import failure_picture, pictures_of
from ..pictures.picture import Picture
from ..pictures.showing import write_page
from ..profile.labs import shown_lab
from ..profile.showing import NO_LAUNCH, Shown
from .debugging import Start, debug_lab, need_gdb
from .progress import note_verdict, read_record, standing, take_hint

# ---- Saves ----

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


# ---- Jobs ----

T = TypeVar("T")

# A dropped job needs a moment to end the student's program and to tidy its folder.
TIDYING_SECONDS = 3


def _work(task: Callable[[Callable[[T], None]], T], results: Connection) -> None:
    os.setpgid(0, 0)  # out of reach of the terminal's signals
    wake_on_signals()
    signal.signal(signal.SIGTERM, lambda _number, _frame: process.stop_all())
    with suppress(KeyboardInterrupt, BrokenPipeError):
        try:
            outcome: T | Exception = task(results.send)
        except Exception as error:
            outcome = error
        results.send(outcome)


class Job(Generic[T]):
    def __init__(self, task: Callable[[Callable[[T], None]], T]) -> None:
        """The task gets a function with which it may send a result before its last one."""
        self.started = time.monotonic()
        self._results, theirs = multiprocessing.Pipe(duplex=False)

        def begin() -> None:
            self._results.close()  # or a dropped job would wait for ever to send
            _work(task, theirs)

        self._process = multiprocessing.get_context("fork").Process(target=begin)
        self._process.start()
        theirs.close()

    def is_done(self) -> bool:
        return self._results.poll()

    def result(self) -> T:
        """Raises what the work raised."""
        try:
            outcome: T | Exception = self._results.recv()
        except EOFError:
            raise NotGraded("The grader was stopped from outside. Save to try again.") from None
        if isinstance(outcome, OSError):
            raise Refusal(str(outcome))
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def drop(self) -> None:
        """Returns at once."""
        self._process.terminate()
        self._results.close()


def end_all_jobs() -> None:
    for child in multiprocessing.active_children():
        child.terminate()
        child.join(TIDYING_SECONDS)
        child.kill()


# ---- The session ----

# How long a pass is shown before the next lab opens. Notes and answers take longer to read.
PASS_SECONDS, READING_SECONDS = 5, 20


@dataclass(frozen=True)
class Verdict:
    result: LabResult
    answer: Answer | None
    picture: Picture | None
    is_early: bool = False  # the first failure, while the other cases still run


@dataclass(frozen=True)
class Drawings:
    pictures: list[Picture]
    page: Path


def _grade(name: str, options: Options, send: Callable[[Verdict], None]) -> Verdict:
    with open_context(options) as context:
        context.on_first_failure = lambda result, answer: send(Verdict(result, answer, None, True))
        result, answer = grade_folder(context, name, LABS)
        return Verdict(result, answer, failure_picture(context, result, answer))


def _draw(name: str, options: Options) -> Drawings:
    with open_context(options) as context:
        lab = context.course.load_lab(name)
        try:
            pictures = pictures_of(context, lab, load_answer(LABS, lab), None)
        except Rejected:
            raise Refusal("There is nothing to draw until it builds. Press v to see why.") from None
    return Drawings(pictures, write_page(name, f"{name}: {lab.title}", pictures))


def _profile(name: str, options: Options) -> tuple[Shown, Path]:
    with open_context(options) as context:
        lab = context.course.load_lab(name)
        try:
            view = shown_lab(context, lab, load_answer(LABS, lab), lab.profile_case)
        except Rejected:
            raise Refusal("There is no speed until it builds. Press v to see why.") from None
    if view.profile.findings:
        raise Refusal(f"Its speed cannot be estimated: {view.profile.findings[0].message}.")
    if not view.profile.launches:
        raise Refusal(NO_LAUNCH)
    return view, view.write_page()


class Session:
    def __init__(self, options: Options, listed: list[str]) -> None:
        """One listed lab is where to start. Several are a track: only these, in this order."""
        self.course = course_of(options)
        self.track = listed if len(listed) > 1 else []
        self.names = self.track or self.course.lab_names()
        first = listed[0] if len(listed) == 1 else None
        self.warnings: dict[str, tuple[str, ...]] = {}
        self.titles = dict.fromkeys(self.names, "")
        self.files: dict[str, list[Path]] = {name: [] for name in self.names}
        for name in self.names:
            with suppress(NotGraded):  # its verdict will say why
                lab = self.course.load_lab(name)
                self.titles[name] = lab.title
                self.warnings[name] = lab.warnings
                self.files[name] = [lab.folder / file for file in lab.files]
        self.standings = {name: standing(self.course, name) for name in self.names}
        self.grading: Job[Verdict] | None = None
        self.drawing: Job[Drawings] | None = None
        self.profiling: Job[tuple[Shown, Path]] | None = None
        self._options = options
        self._saves = Saves(self.files)
        self.open(first or next(iter(self.unfinished()), self.names[-1]))
        # Work may be right without ever having been graded. That is not where to begin.
        self._catching_up = not first

    def unfinished(self) -> list[str]:
        return [name for name in self.names if self.standings[name] != "passed"]

    def following(self) -> str | None:
        """The next unfinished lab; after the last, those that were skipped."""
        place, unfinished = self.names.index(self.name), self.unfinished()
        others = self.names[place + 1 :] + self.names[:place]
        return next((name for name in others if name in unfinished), None)

    def open(self, name: str, saved: bool = False) -> None:
        """Makes it the open lab, and grades it."""
        self.pause()
        self.name: str = name
        self.verdict: Verdict | None = None
        self.drawings: Drawings | None = None
        self.speed: tuple[Shown, Path] | None = None
        self.hints = 0
        self.chosen = self.names.index(name)
        self._catching_up = False
        self._show("verdict")
        self.standings[name] = standing(self.course, name)
        self.leaving_at: float | None = None
        self._just_arrived = False
        # Who opens a lab that has passed wants to look at it.
        self._leaves_on_pass = saved or self.standings[name] != "passed"
        self.grading = Job(partial(_grade, name, self._options))

    def pause(self) -> None:
        for job in (self.grading, self.drawing, self.profiling):
            if job:
                job.drop()
        self.grading = self.drawing = self.profiling = None

    def _show(self, view: str) -> None:
        self.view, self.scroll, self.notice = view, 0, ""

    def tick(self) -> None:
        """Takes in what has happened meanwhile: saves, and work that has ended."""
        saved = self._saves.poll()
        self.standings.update({name: standing(self.course, name) for name in saved})
        # A save in another lab shows that the student has moved there; a reset does not.
        moved = [name for name in saved if self.standings[name] != "todo"]
        if self.name in saved or moved:
            self.open(self.name if self.name in saved else moved[0], saved=True)
        elif self.leaving_at is not None and self.leaving_at <= time.monotonic():
            self._move_on()
        try:
            if self.grading and self.grading.is_done():
                grading, self.grading = self.grading, None
                if (verdict := grading.result()).is_early:
                    self.verdict, self.grading = verdict, grading
                else:
                    self._take(verdict)
            if self.drawing and self.drawing.is_done():
                drawing, self.drawing = self.drawing, None
                self.drawings = drawing.result()
            if self.profiling and self.profiling.is_done():
                profiling, self.profiling = self.profiling, None
                self.speed = profiling.result()
        except (Refusal, NotGraded) as problem:
            self.notice = str(problem)

    def _take(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.notice = note_verdict(self.course, verdict.result) or self.notice
        status = verdict.result.status
        self.standings[self.name] = "started" if status == "failed" else status
        if status != "passed" or not (following := self.following()):
            return
        if self._catching_up:
            self.open(following)
            self._catching_up = True
        elif self._leaves_on_pass and self.view == "verdict":
            has_text = verdict.result.notes or self.course.load_lab(self.name).think
            self.leaving_at = time.monotonic() + (READING_SECONDS if has_text else PASS_SECONDS)

    def _move_on(self) -> None:
        passed, self.leaving_at = self.name, None
        if following := self.following():
            self.open(following)
            self.notice = f"{passed} passed, and this is the next lab."
            self._just_arrived = True

    def press(self, key: str, page: int) -> None:
        """`page` is how many lines the screen shows at once."""
        steps = {"up": -1, "down": 1, "page-up": -page, "page-down": page}
        actions = {"h": self._hint, "p": self._picture, "s": self._speed}
        actions |= {"n": self._next, "l": self._list}
        just_arrived, self._just_arrived = self._just_arrived, False
        self.leaving_at = None
        if key == "n" and just_arrived:  # it was meant for the pass that has just left the screen
            self.notice = "This is the next lab already. To skip it, press n again."
        elif key in steps and self.view == "list":
            self.chosen = max(0, min(self.chosen + steps[key], len(self.names) - 1))
        elif key in steps:
            self.scroll += steps[key]
        elif key == "enter" and self.view == "list":
            self.open(self.names[self.chosen])
        elif key in ("v", "enter", "escape"):
            self._show("verdict")
        elif key in actions:
            self._catching_up = False
            try:
                actions[key]()
            except (Refusal, NotGraded) as problem:
                self.notice = str(problem)

    def _hint(self) -> None:
        """Hints that were seen before can be read again without giving away another."""
        seen = 0 if self.view == "hints" else read_record(self.course.lab_folders[self.name]).hints
        self.hints = seen or take_hint(self.course.load_lab(self.name))
        self._show("hints")
        self.scroll = 1 << 30  # to the newest

    def _picture(self) -> None:
        self._show("picture")
        if not (self.drawings or self.drawing):
            self.drawing = Job(lambda _send: _draw(self.name, self._options))

    def _speed(self) -> None:
        self._show("speed")
        if not (self.speed or self.profiling):
            self.profiling = Job(lambda _send: _profile(self.name, self._options))

    def debug(self) -> None:
        """Runs gdb, so the caller must hand over the terminal first."""
        self.leaving_at, self._catching_up = None, False
        try:
            need_gdb()
            lab = self.course.load_lab(self.name)
            with open_context(self._options) as context:
                debug_lab(context, lab, load_answer(LABS, lab), None, Start())
        except Rejected:
            self.notice = "There is nothing to debug until it builds."
        except (Refusal, NotGraded) as problem:
            self.notice = str(problem)

    def _next(self) -> None:
        if following := self.following():
            self.open(following)
        else:
            self.notice = "There is no other unfinished lab. Press l to open any lab again."

    def _list(self) -> None:
        self._show("verdict" if self.view == "list" else "list")
