"""The web table: a server, its store and its page. Needs the `web` extra."""

import lazy_loader

from dicewise._support.extras import require_extra

require_extra("web", "fastapi", "httpx", "platformdirs", "segno", "throttled", "uvicorn")
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
