"""The champion's guard: lookup tables that play heads-up as near an equilibrium as they can."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
