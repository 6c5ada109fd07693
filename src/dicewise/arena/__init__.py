"""Fair experiments: matches and tournaments, on one core, many cores or a cluster."""

from pkgutil import resolve_name

import lazy_loader

_own, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__all__ += ["tournament"]


def __getattr__(name: str) -> object:
    """`tournament` is offered here. It enters any class's students, and holds a `round_robin`."""
    if name == "tournament":
        return resolve_name("dicewise.classroom:tournament")
    return _own(name)
