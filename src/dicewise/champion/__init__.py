"""The strongest built-in player: its networks, its heads-up policies, and how it plays."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
