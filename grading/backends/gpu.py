"""Finds out whether an NVIDIA GPU works here, by running a known-good kernel on it."""

from __future__ import annotations

import ctypes
import functools
import platform
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from ..base import process
from ..base.errors import NotGraded
from ..base.files import BUILD, locked
from ..diagnose import cuda_faults
from ..model.context import Context
from ..model.toolchain import BuildFailed

# CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
CAPABILITY_ATTRIBUTES = (75, 76)


@dataclass(frozen=True)
class GpuInfo:
    name: str
    capability: int  # 90 for 9.0
    driver_cuda: int  # the newest CUDA that its driver runs: 12040 for 12.4
    memory: int = 0  # in bytes


def gpu_turn() -> AbstractContextManager[None]:
    """One run at a time on each GPU, across all the graders in this checkout."""
    return locked(BUILD / f"gpu-{_gpu_identity()}.lock")


@functools.cache
def _gpu_identity() -> str:
    """A cluster's machines share the checkout, and each job there calls its own GPU number 0."""
    uuid = ctypes.create_string_buffer(16)
    try:
        driver = ctypes.CDLL("libcuda.so.1")
        failed = driver.cuInit(0) or driver.cuDeviceGetUuid_v2(uuid, 0)
    except (OSError, AttributeError):
        failed = True
    return platform.node() if failed else uuid.raw.hex()


def first_gpu() -> GpuInfo:
    """Asks the driver, which needs no toolkit."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise NotGraded(cuda_faults.no_driver()) from None
    device = ctypes.c_int()
    if error := driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(device), 0):
        raise NotGraded(cuda_faults.driver_fault(error))
    name = ctypes.create_string_buffer(256)
    driver.cuDeviceGetName(name, len(name), device)
    major, minor, version = ctypes.c_int(), ctypes.c_int(), ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    for value, attribute in zip((major, minor), CAPABILITY_ATTRIBUTES):
        driver.cuDeviceGetAttribute(ctypes.byref(value), attribute, device)
    capability = 10 * major.value + minor.value
    memory = ctypes.c_size_t()
    driver.cuDeviceTotalMem_v2(ctypes.byref(memory), device)
    return GpuInfo(name.value.decode(errors="replace"), capability, version.value, memory.value)


def cuda_probe(context: Context, capability: int) -> Path:
    """The known-good program. That it builds shows that nvcc works."""
    if not shutil.which("nvcc"):
        raise NotGraded(cuda_faults.no_nvcc())
    target = f"cuda-probe-{capability}"
    try:
        [probe] = context.once(target, lambda: context.toolchain.need(target))
    except BuildFailed as failure:
        raise NotGraded(cuda_faults.nvcc_fault(failure.args[0])) from None
    return probe


def working_gpu(context: Context) -> GpuInfo:
    """Raises NotGraded with the reason when there is none."""

    def test() -> GpuInfo:
        gpu = first_gpu()
        probe = cuda_probe(context, gpu.capability)
        with gpu_turn():
            ran = process.run([probe], context.scratch, process.Limits(60))
        if not ran.ok:
            raise NotGraded(cuda_faults.kernel_fault(ran.text, gpu.driver_cuda))
        return gpu

    return context.once("GPU", test)


def chosen_gpu(context: Context) -> tuple[GpuInfo | None, str]:
    """The GPU that BACKEND lets a command use, or else the reason why there is none."""
    if context.backend == "sim":
        return None, "BACKEND=sim leaves the GPU out."
    try:
        return working_gpu(context), ""
    except NotGraded as problem:
        if context.backend == "gpu":
            raise NotGraded(f"{problem} BACKEND=sim needs no GPU.") from None
        return None, str(problem)
