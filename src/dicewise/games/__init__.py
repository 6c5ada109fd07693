"""What liar's dice and the Pig games have in common, and finding either by its name."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
