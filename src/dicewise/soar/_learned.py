"""A file of learned rules: plain Soar, under a comment that gives its format."""

import re
from collections.abc import Iterable
from pathlib import Path

from dicewise._support.errors import InputError

FORMAT = 1

_HEADER = "# Learned Soar rules, dicewise format "


def learned_file(printed: Iterable[str]) -> str:
    """The file for rules as the kernel printed them."""
    rules = [text.strip() + "\n" for text in printed if text.strip()]
    return "\n".join([f"{_HEADER}{FORMAT}. Load them after the agent's own.\n", *rules])


def count_rules(text: str) -> int:
    return len(re.findall(r"^sp \{", text, re.MULTILINE))


def check_format(text: str, path: Path) -> None:
    found = re.match(re.escape(_HEADER) + r"(\d{1,9})", text)
    if found and int(found[1]) > FORMAT:
        raise InputError(
            f"{path} is in format {found[1]}, and this dicewise reads format {FORMAT}. Upgrade it."
        )
