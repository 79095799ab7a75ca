"""Makes Ctrl-C, `kill` and a hang-up end a command at once, whatever its threads are doing."""

from __future__ import annotations

import math
import os
import signal
import threading
import time

from . import process

ECHO_SECONDS = 1  # a second signal within this time counts as the same one
WAKE_UP = signal.SIGURG  # nothing else here uses it, and a program ignores it by default


class Interruption:
    """A signal to the whole job arrives twice, since make passes its own on. The echo must not
    break into the tidying that the first began."""

    def __init__(self) -> None:
        self._last = -math.inf

    def __call__(self, _number: int, _frame: object) -> None:
        before, self._last = self._last, time.monotonic()
        process.stop_all()
        if self._last - before > ECHO_SECONDS:
            raise KeyboardInterrupt


def wake_on_signals() -> None:
    """Any thread may receive a signal, but Python runs the handler only in the main one. If that
    is waiting for a pool of threads, it would sleep on until all their work is done.

    The main thread calls this, and does so again in the child after a fork.
    """
    main, is_awake = threading.get_ident(), True
    reading, writing = os.pipe()

    def note(_number: int, _frame: object) -> None:
        nonlocal is_awake
        is_awake = True

    def wake() -> None:
        nonlocal is_awake
        while number := os.read(reading, 1):
            is_awake = number[0] == WAKE_UP
            while not is_awake:  # one that comes just before the sleep begins has no effect
                signal.pthread_kill(main, WAKE_UP)
                time.sleep(process.STOP_SECONDS)

    signal.signal(WAKE_UP, note)
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)
    threading.Thread(target=wake, daemon=True).start()


def interrupt_on_signals() -> None:
    """A signal that the command's parent has chosen to ignore, as nohup does, stays ignored."""
    wake_on_signals()
    interrupt = Interruption()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, interrupt)
