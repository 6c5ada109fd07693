"""Fair experiments: matches and tournaments, on one core, many cores or a cluster."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
