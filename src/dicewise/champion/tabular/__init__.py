"""Heads-up policies that are lookup tables: the champion's for Michigan, and an exploiter's.

`TabularPolicy` plays, `SelfPlay` trains one towards an equilibrium, and `Exploiter` trains one
against a fixed opponent. Nothing outside this folder knows the keys or the tables' layout.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
