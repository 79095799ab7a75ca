"""Talk to a language model that runs on your kernels from labs 32 to 38."""

from __future__ import annotations

import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random

from ..backends.gpu import chosen_gpu
from ..base.errors import Refusal
from ..base.files import SOLUTIONS
from ..base.options import Options
from ..base.packages import python_with
from ..base.signals import ECHO_SECONDS
from ..base.terminal import Progress
from ..chat.checkpoint import fetch, open_checkpoint
from ..chat.conversation import Conversation, Words
from ..chat.engine import open_engine
from ..chat.parts import choose_parts, first_model_lab
from ..model import context as contexts
from ..model.context import open_context, submission_folder
from ..model.labs import course_of

OPTIONS = {
    "PROMPT": "prints one reply to this text, and ends",
    "TOKENS": "the longest reply (default: 200)",
    "TEMPERATURE": "0 takes the likeliest token (default); about 0.7 gives varied replies",
    "WEIGHTS": "bfloat16, or int8 for lab 37",
    "MODEL": "a folder with a model, in place of the download",
    "TUNED": "1 uses the tuned versions, where a lab has one",
    **contexts.OPTIONS,
    "SEED": "makes the replies at a temperature above 0 repeat",
}

OFTEN_WRONG = "So small a model is often wrong, even when it sounds sure."


def _temperature(options: Options) -> float:
    text = options.text("TEMPERATURE") or "0"
    with suppress(ValueError):
        if (value := float(text)) == 0 or 0.01 <= value <= 100:
            return value
    raise Refusal(f"TEMPERATURE={text} is neither 0 nor a number from 0.01 to 100.")


def _continue_with_packages(options: Options) -> None:
    python = python_with("chat")
    if python != Path(sys.executable):
        given = [f"{name}={value}" for name, value in options.values.items()]
        os.execv(python, [str(python), "-X", "utf8", "-m", "grading", "chat", *given])


@contextmanager
def _interruption() -> Iterator[Callable[[], bool]]:
    """Ctrl-C ends the reply after its current token. If that hangs, another ends the command."""
    usual, pressed = signal.getsignal(signal.SIGINT), []

    def note(number: int, _frame: object) -> None:
        pressed.append(time.monotonic())
        if pressed[-1] - pressed[0] > ECHO_SECONDS and callable(usual):
            usual(number, None)

    signal.signal(signal.SIGINT, note if callable(usual) else usual)
    try:
        yield lambda: bool(pressed)
    finally:
        signal.signal(signal.SIGINT, usual)


def _texts() -> Iterator[str]:
    """One for each line that is not empty."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
    is_person = sys.stdin.isatty() and sys.stdout.isatty()
    if is_person:
        with suppress(ImportError):
            import readline  # noqa: F401 - it lets input() edit a line, and take a long one
        print("Ctrl-C ends a reply, and Ctrl-D ends the conversation.", file=sys.stderr)
    with suppress(EOFError):
        while True:
            if text := input("\nYou: " if is_person else "").strip():
                yield text
    if is_person:
        print()


def _talk(conversation: Conversation, prompt: str | None) -> int:
    status = 0
    for text in [prompt] if prompt else _texts():
        try:
            with _interruption() as is_interrupted:
                conversation.reply(text, is_interrupted)
        except Refusal as refusal:
            print(refusal, file=sys.stderr)
            status = 0 if sys.stdin.isatty() else 2
        if prompt and is_interrupted():
            return 128 + signal.SIGINT
    return status


def main(options: Options) -> int:
    prompt, temperature = options.text("PROMPT"), _temperature(options)
    int8 = options.choice("WEIGHTS", ("bfloat16", "int8")) == "int8"
    submission, is_tuned = submission_folder(options), options.flag("TUNED")
    random = Random(options.number("SEED", 0) if options.text("SEED") else None)
    if not (most_tokens := options.number("TOKENS", 200)):
        raise Refusal("TOKENS=0 leaves no room for a reply.")
    if is_tuned and not SOLUTIONS.is_dir():
        raise Refusal("TUNED=1 needs the solutions, which a handout does not have.")
    first_model_lab(course_of(options))
    _continue_with_packages(options)

    with open_context(options) as context:
        gpu, why_not = chosen_gpu(context)
        model = open_checkpoint(options.path("MODEL") or fetch(), int8)
        words = Words(model)
        if prompt:
            words.turn(prompt)  # refuses too long a text before anything is built
        parts = choose_parts(context, submission, int8, is_tuned)
        where = f"The model runs on the {gpu.name if gpu else 'simulator'}:"
        print(f"{why_not} {where}".lstrip(), file=sys.stderr)
        for part in parts:
            print(f"  {part.name:17}{part.words}", file=sys.stderr)
        with ExitStack() as stack:
            with Progress(lambda: "Building the program, and loading the model"):
                engine = stack.enter_context(open_engine(context, model, parts, gpu, temperature))
            print(OFTEN_WRONG, file=sys.stderr)
            return _talk(Conversation(engine, words, most_tokens, random), prompt)
