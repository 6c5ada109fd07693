"""Ways to play a Pig game: built-in rules of thumb, hold tables, saved policies and functions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
