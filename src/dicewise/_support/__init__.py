"""Files, text, seeds, child processes and the kernel cache: nothing about dice."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent
"""The folder of dicewise itself."""
