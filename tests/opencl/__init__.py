import os
import unittest
from pathlib import Path

HEADER = Path("/usr/include/CL/cl.h")

# A user may lack OpenCL. CI installs it, so there nothing is skipped.
needs_opencl = unittest.skipUnless(
    os.environ.get("CI") or (HEADER.exists() and Path("/etc/OpenCL/vendors/pocl.icd").exists()),
    "needs OpenCL's headers and PoCL",
)
