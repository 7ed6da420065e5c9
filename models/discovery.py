"""Finds a package's modules, so that adding a table, field, job or command is adding a file."""

import importlib
import pkgutil
from types import ModuleType


def modules_of(package: ModuleType) -> list[ModuleType]:
    """Import a package's direct members, in the order of their names."""
    members = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(member.name) for member in members]
