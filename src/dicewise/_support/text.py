"""Small pieces of English, and making users' text safe to show."""

from collections.abc import Iterable
from difflib import get_close_matches


def plural(count: int, one: str, many: str | None = None) -> str:
    """A count with its noun: "1 die", "2 dice"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listing(items: Iterable[object], last: str = "or") -> str:
    """Items as a phrase: "a, b or c"."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def printable(text: str, keep: str = "") -> str:
    """Escape control characters, other than `keep`, so that text cannot drive a terminal."""
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def quoted(value: object) -> str:
    """A user's value, short and harmless, to name in a message."""
    return shorten(printable(repr(value)))


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence, with its leading space, that offers the nearest choice; or nothing."""
    close = get_close_matches(word.lower()[:100], list(choices), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text and never runs as a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
