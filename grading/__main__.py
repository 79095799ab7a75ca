"""python3 -m grading COMMAND NAME=value ...: what the Makefile calls.

It refuses an option that no goal takes, runs the command, and turns a Refusal, a fault of the
machine or an interruption into a message and an exit status.
"""

import io
import os
import signal
import sys
from difflib import get_close_matches
from pathlib import Path

from . import commands
from .base.errors import NotGraded, Refusal, explained
from .base.options import Options
from .base.signals import interrupt_on_signals
from .model.labs import course_of

# A script may give these to every command.
FOR_ALL_COMMANDS = {"CC", "CXX", "COURSE", "BACKEND"}
# The Makefile has these goals itself, and asks only for their options to be checked.
MAKEFILES_GOALS = ("setup", "clean")


def _names_in(words: list[str]) -> set[str]:
    """make also takes NAME:=value and its kin."""
    return {word.partition("=")[0].strip(" :+?!") for word in words if "=" in word}


def require_known_options(command: str, arguments: list[str]) -> None:
    """make hands every variable to every goal, so the first goal checks them for all."""
    given, goals = _names_in(arguments), [command]
    if "GOALS" in os.environ:
        goals = os.environ.pop("GOALS").split() or goals
        # A parent make hands down its own variables too. Those are not on this make's command line.
        typed = os.fsdecode(Path(f"/proc/{os.getppid()}/cmdline").read_bytes()).split("\0")
        given &= _names_in(typed)
    modules = [commands.load(goal) for goal in goals if goal in commands.names()]
    taken = FOR_ALL_COMMANDS.union(*(module.OPTIONS for module in modules))
    for name in sorted(name for name in given if name.upper() not in taken):
        guess = "".join(
            f" Did you mean {near}=?" for near in get_close_matches(name.upper(), taken, 1)
        )
        raise Refusal(
            f"{name}= is not an option of `make {' '.join(goals)}`, so nothing was done.{guess}\n"
            f"`make help` lists the options. A variable of the environment goes before `make`."
        )


def main(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    interrupt_on_signals()
    command = arguments[0] if arguments else "help"
    try:
        if command not in (*commands.names(), *MAKEFILES_GOALS):
            raise Refusal(f"There is no command {command!r}; `make help` lists them.")
        require_known_options(command, arguments[1:])
        if command in MAKEFILES_GOALS:
            return 0
        options = Options.parse(arguments[1:])
        course_of(options)  # every command reports a mistake in it
        return int(commands.load(command).main(options))
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (Refusal, NotGraded, OSError) as problem:
        print(explained(problem), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 128 + signal.SIGINT


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
