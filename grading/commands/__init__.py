"""One module for each make target.

The first line of a module's docstring is its line in `make help`. It defines `OPTIONS`, which maps
each of its variables to a few words of help, and `main(options)`, which returns the exit status.
"""

import importlib
import pkgutil
from types import ModuleType


def names() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def load(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
