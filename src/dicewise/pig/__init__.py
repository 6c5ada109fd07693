"""Piglet, Pig and their family: the rules, and optimal play."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
