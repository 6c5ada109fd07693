"""Loading a user's class or function, named as FILE.py:NAME."""

import ast
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from dicewise._support import PACKAGE
from dicewise._support.errors import InputError
from dicewise._support.files import user_path
from dicewise._support.seeds import derive_seed
from dicewise._support.text import listing, shorten

_PREFIX = "_dicewise_user_"


def names_code(spec: str) -> bool:
    """Whether `spec` points at a Python file, with its NAME or without."""
    return spec.lower().endswith(".py") or spec.rpartition(":")[0].lower().endswith(".py")


def split_spec(spec: str) -> tuple[Path, str]:
    """The file, which exists, and the name of FILE.py:NAME."""
    file, _, name = spec.rpartition(":")
    if not file.lower().endswith(".py") or not name:
        raise InputError(f"Say what to take from the file: {spec.rstrip(':')}:NAME.")
    path = user_path(file)
    if not path.is_file():
        raise InputError(f"There is no file {file}.")
    return path, name


def load_code(spec: str) -> Any:
    """Run the file, with the user's rights, and return what it calls NAME."""
    path, name = split_spec(spec)
    path = path.resolve()
    # A name of its own, so that a user's `random.py` doesn't replace a real module.
    module_name = f"{_PREFIX}{derive_seed(str(path)):x}"
    loader = importlib.machinery.SourceFileLoader(module_name, str(path))
    found = importlib.util.spec_from_file_location(module_name, path, loader=loader)
    assert found is not None
    module = sys.modules[module_name] = importlib.util.module_from_spec(found)
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        # Compiled afresh: cached bytecode misses an edit made within the same second.
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path.name} does not load: {describe_error(error)}") from None
    if not hasattr(module, name):
        own = [k for k, v in vars(module).items() if getattr(v, "__module__", "") == module_name]
        offer = f" It defines {listing(own, 'and')}." if own else ""
        raise InputError(f"{path.name} has nothing called {name}.{offer}")
    return getattr(module, name)


def code_files(spec: str) -> list[Path]:
    """The file of FILE.py:NAME, and those beside it that it imports, however late."""
    files = [split_spec(spec)[0].resolve()]
    folder = files[0].parent
    for file in files:
        for module in _imported_by(file, folder):
            for path in (module.parent / f"{module.name}.py", module / "__init__.py"):
                if path not in files and path.is_file():
                    files.append(path)
    return files


def relocate_code(spec: str, move: Callable[[Path], Path]) -> str:
    file, name = split_spec(spec)
    return f"{move(file.resolve())}:{name}"


def _imported_by(file: Path, folder: Path) -> Iterator[Path]:
    """Where each module that a file names would be, if it were in `folder`."""
    try:
        nodes = ast.walk(ast.parse(file.read_bytes()))
    except (OSError, SyntaxError, ValueError):
        return  # The agent has loaded, so it does not need this one yet.
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
            start = file.parents[min(level, len(file.parents)) - 1] if level else folder
            for alias in node.names:
                parts = f"{module}.{alias.name}".strip(".").split(".")
                if parts[0] != "dicewise":
                    yield from (start.joinpath(*parts[: n + 1]) for n in range(len(parts)))


def own_modules(folder: Path) -> list[str]:
    """The user's files that were run, and the Python source that was imported from beside them."""
    return [name for name in list(sys.modules) if name.startswith(_PREFIX) or _is_in(folder, name)]


def unload(folder: Path) -> None:
    """Forget the user's modules, whose globals and classes may hold memories."""
    for name in own_modules(folder):
        del sys.modules[name]


def _is_in(folder: Path, module: str) -> bool:
    spec = getattr(sys.modules[module], "__spec__", None)
    places = [
        getattr(spec, "origin", None),
        *(getattr(spec, "submodule_search_locations", None) or ()),
    ]
    package = module.partition(".")[0]
    return package != "dicewise" and any(
        place.startswith(str(folder))
        and Path(place).suffix in ("", ".py")
        and Path(place).with_suffix("").is_relative_to(folder / package)
        for place in places
        if place
    )


def describe_error(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's code that it passed."""
    package = str(PACKAGE)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((package, "<"))]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    detail = shorten(" ".join(str(error).split()), 300)
    return f"{type(error).__name__}{': ' if detail else ''}{detail}{place}"
