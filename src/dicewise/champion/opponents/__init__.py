"""The opponent model: what each player may hold, and what they will do next.

It is compiled with Numba, on the batch engine's positions and the champion's menu of moves.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
