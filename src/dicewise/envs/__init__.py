"""The games as PettingZoo, Gymnasium and OpenSpiel environments. Importing this registers them.

Gymnasium's work where either of the other two libraries has no build.
"""

import lazy_loader

from dicewise.envs._registry import register as _register

_register()
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
