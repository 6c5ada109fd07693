"""Agents in the Soar cognitive architecture, playing through the game's original IO link."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
