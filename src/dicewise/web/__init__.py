"""The web table: a server, its store and its page. Needs the `web` extra."""

from dicewise._errors import require_extra

require_extra("web", "fastapi", "platformdirs", "pydantic", "uvicorn")

from dicewise.web._serve import serve  # noqa: E402

__all__ = ["serve"]
