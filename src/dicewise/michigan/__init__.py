"""The Michigan dice game: liar's dice with wild ones, push, pass and exact."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
