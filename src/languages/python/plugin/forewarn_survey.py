"""Lists the libraries that the tests load, so that a server can have them ready next time.

It also checks, in a run that a server has forked, that no library was loaded too early.
"""

from __future__ import annotations

import json
import os
import re
import sys
import zlib
from typing import Any, TypedDict

from forewarn_events import REQUEST
from forewarn_paths import project_path
from forewarn_preloading import (
    TAKE_COLD_START,
    is_library_file,
    loaded_files,
    module_names_in,
    own_import_folders,
)

# What the server has loaded, if this process is a copy of one. It is a `Preloader`.
SERVER: Any = getattr(sys.modules.get("forewarn_preloading"), "IN_USE", None)
VARIABLES_AT_START = dict(os.environ)
# The runner and this plugin set the variables that start like this.
OWN_PREFIXES = ("PYTEST_", "FOREWARN_", "PYTHONPATH", "DJANGO_TEST_PROCESSES")
# These differ between two runs from one shell, and no library is set up by them.
INCIDENTAL_VARIABLES = {
    "PWD",
    "OLDPWD",
    "SHLVL",
    "_",
    "COLUMNS",
    "LINES",
    "PYTHONDONTWRITEBYTECODE",
}
IMPORT_LINE = re.compile(rb"^[ \t]*(?:from +([\w.]+) +)?import +([\w., ]*)", re.MULTILINE)


class Survey(TypedDict):
    executable: str
    was_warm: bool
    # The libraries' modules, each after those that it imports.
    modules: list[str]
    # The top-level modules that the project's folders offer, which hide any library of their name.
    project_names: list[str]
    # The variables that the project changed as it loaded, perhaps for some library's sake.
    changed_variables: list[str]
    # A digest of the variables that the run was started with.
    variables_digest: int
    # The modules that each loaded file of the project imports.
    imports: dict[str, list[str]]


def take() -> None:
    """Is called once the tests are loaded, and before any runs."""
    if REQUEST["survey"] is None:
        return
    # Reading the mapping itself would count as a use of every variable.
    now = {os.fsdecode(key): os.fsdecode(value) for key, value in vars(os.environ)["_data"].items()}
    changed = {name for name, _value in now.items() ^ VARIABLES_AT_START.items()}
    survey = Survey(
        executable=sys.executable,
        was_warm=SERVER is not None,
        modules=[name for name, module in sys.modules.copy().items() if is_library(name, module)],
        project_names=sorted(module_names_in(own_import_folders(sys.path))),
        changed_variables=sorted(name for name in changed if not name.startswith(OWN_PREFIXES)),
        variables_digest=digest_of_variables(),
        imports=imports_of_project(),
    )
    if SERVER is not None and not SERVER.suits(survey):
        os._exit(TAKE_COLD_START)
    with open(REQUEST["survey"], "w", encoding="utf-8") as file:
        json.dump(survey, file)


def digest_of_variables() -> int:
    lasting = [
        (name, value)
        for name, value in VARIABLES_AT_START.items()
        if not name.startswith(OWN_PREFIXES) and name not in INCIDENTAL_VARIABLES
    ]
    return zlib.crc32(ascii(sorted(lasting)).encode())


def imports_of_project() -> dict[str, list[str]]:
    imports = {}
    for file in loaded_files():
        if is_library_file(file) or not file.endswith(".py"):
            continue
        path = project_path(file)
        if path and os.path.isfile(file):
            with open(file, "rb") as source:
                imports[path] = modules_imported_by(source.read())
    return imports


def modules_imported_by(source: bytes) -> list[str]:
    modules = []
    for package_name, listed_names in IMPORT_LINE.findall(source):
        package = package_name.decode()
        names = listed_names.decode().replace(",", " ").split()
        if package:
            members = [f"{package}.{name}" for name in names]
            modules.append(package)
            modules.extend(member for member in members if member in sys.modules)
        else:
            modules.extend(names)
    return modules


def is_library(name: str, module: object) -> bool:
    """Reads the module's namespace directly, since a lazy module loads itself when asked."""
    if type(module) is not type(sys):
        return False
    spec = vars(module).get("__spec__")
    return spec is not None and spec.name == name and is_library_file(spec.origin or "")
