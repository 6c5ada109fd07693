"""How good a policy is, by solving the equations: no game is simulated."""

from pkgutil import resolve_name

import lazy_loader

_own, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """A class's grading is offered here too."""
    return resolve_name(f"dicewise.classroom:{name}") if name == "grade_folder" else _own(name)
