"""Players of liar's dice: the `Agent` protocol, the simple players, and every agent by name."""

from pkgutil import resolve_name

import lazy_loader

_own, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """Each built-in agent's class is offered here, wherever it lives."""
    for kind in _own("BUILT_IN").values() if name.endswith("Agent") else ():
        if kind.agent.endswith(f":{name}"):
            return resolve_name(f"dicewise.{kind.agent}")
    return _own(name)
