"""A class's download: who handed in what, their marks, the gradebook, and their tournament."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
