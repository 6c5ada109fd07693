"""Loading a user's class or function, named as FILE.py:NAME."""

import importlib.util
import sys
import traceback
from pathlib import Path
from typing import Any

from dicewise._errors import InputError
from dicewise._files import user_path
from dicewise._seeds import derive_seed
from dicewise._text import listing, shorten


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
    module_name = f"_dicewise_user_{derive_seed(str(path)):x}"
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


def describe_error(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's code that it passed."""
    package = str(Path(__file__).parent)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith((package, "<"))]
    place = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    detail = shorten(" ".join(str(error).split()), 300)
    return f"{type(error).__name__}{': ' if detail else ''}{detail}{place}"
