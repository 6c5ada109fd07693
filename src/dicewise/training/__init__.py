"""Self-play training, which needs the `train` extra, and the champion's solved rounds."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
