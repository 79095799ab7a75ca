"""Finds out whether an NVIDIA card works here, by running a known-good kernel on it."""

from __future__ import annotations

import ctypes
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from .. import process
from ..context import Context
from ..files import BUILD, locked
from ..problems import NotGraded

# CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
CAPABILITY_ATTRIBUTES = (75, 76)


@dataclass(frozen=True)
class Card:
    name: str
    capability: int  # 90 for 9.0


def card_turn() -> AbstractContextManager[None]:
    """One run at a time on the GPU, across all the graders in this checkout."""
    return locked(BUILD / "gpu.lock")


def first_card() -> Card:
    """Asks the driver, which needs no toolkit."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise NotGraded("There is no NVIDIA driver here.") from None
    device = ctypes.c_int()
    if error := driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), 0):
        raise NotGraded(f"The NVIDIA driver finds no usable card (error {error}).")
    name = ctypes.create_string_buffer(256)
    driver.cuDeviceGetName(name, len(name), device)
    major, minor = ctypes.c_int(), ctypes.c_int()
    for value, attribute in zip((major, minor), CAPABILITY_ATTRIBUTES):
        driver.cuDeviceGetAttribute(ctypes.byref(value), attribute, device)
    return Card(name.value.decode(errors="replace"), 10 * major.value + minor.value)


def cuda_probe(context: Context, capability: int) -> Path:
    """The known-good program. That it builds shows that nvcc works."""
    if not shutil.which("nvcc"):
        raise NotGraded(
            "nvcc is not on the PATH. Install the CUDA Toolkit, or add its bin folder to the PATH."
        )
    target = f"cuda-probe-{capability}"
    [probe] = context.once(target, lambda: context.helpers.need(target))
    return probe


def working_card(context: Context) -> Card:
    """Raises NotGraded with the reason when there is none."""

    def test() -> Card:
        card = first_card()
        probe = cuda_probe(context, card.capability)
        with card_turn():
            ran = process.run([probe], context.scratch, process.Limits(60))
        if not ran.ok:
            raise NotGraded(f"A known-good kernel fails on the {card.name}: {ran.text.strip()}")
        return card

    return context.once("card", test)
