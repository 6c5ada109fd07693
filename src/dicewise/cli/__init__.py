"""The `dicewise` command."""

from dicewise.cli._main import main

__all__ = ["main"]
