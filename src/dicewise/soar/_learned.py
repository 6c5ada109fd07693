"""A file of learned rules: plain Soar, under a comment that gives its format."""

import re
from collections.abc import Iterable
from pathlib import Path

from dicewise._support.errors import InputError

FORMAT = 2
"""A file with no memories in it is written as format 1, which has none."""

_HEADER = "# Learned Soar rules, dicewise format "


def learned_file(printed: Iterable[str], memories: str) -> str:
    """The file for rules as the kernel printed them."""
    rules = [text.strip() + "\n" for text in printed if text.strip()]
    header = f"{_HEADER}{FORMAT if memories else 1}. Load them after the agent's own.\n"
    return "\n".join([header, *rules, *filter(None, [memories])])


def is_learned(text: str) -> bool:
    return text.startswith(_HEADER)


def count_rules(text: str) -> int:
    return len(re.findall(r"^sp \{", text, re.MULTILINE))


def check_format(text: str, path: Path) -> None:
    found = re.match(re.escape(_HEADER) + r"(\d{1,9})", text)
    if found and int(found[1]) > FORMAT:
        raise InputError(
            f"{path} is in format {found[1]}, and this dicewise reads up to {FORMAT}. Upgrade it."
        )
