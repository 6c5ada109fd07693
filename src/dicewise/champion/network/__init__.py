"""The champion's networks: what they are shown, what they may choose, and how they are stored.

It needs only NumPy. Training compiles the same functions with Numba and JAX.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
