"""The champion's networks: what they are shown, and what they may choose.

One game needs only NumPy. For many, Numba compiles the same functions, and training uses JAX.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
