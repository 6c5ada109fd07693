"""What the rules files of both families of games share: TOML, as people type it."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, read_text, user_path
from dicewise._support.text import listing, printable, quoted, shorten, suggestion

FORMAT = 1
LONGEST_TEXT = 60
# The time and memory that tomllib needs grow with the square of the dots in a key.
_MOST_DOTS = 5000


@dataclass(frozen=True, slots=True)
class RulesFile:
    path: StrPath
    settings: Mapping[str, object]

    @classmethod
    def read(cls, path: StrPath) -> "RulesFile":
        text = read_text(user_path(path), megabytes=1)
        with cls(path, {}).named_in_errors():
            settings = _parse(text)
            version = next((v for key, v in settings.items() if key.lower() == "format"), FORMAT)
            if type(version) is not int:
                raise InputError(f"`format` is a whole number, not {quoted(str(version))}.")
            if version != FORMAT:
                raise InputError(
                    f"This version of dicewise reads format {FORMAT}, not {quoted(version)}."
                )
        return cls(path, settings)

    @property
    def is_for_pig(self) -> bool:
        """Or else it holds house rules for liar's dice."""
        keys = {key.lower() for key in self.settings}
        return "base" not in keys and bool(keys & {"outcomes", "outcome", "goal", "verb"})

    @property
    def stem(self) -> str:
        return shorten(printable(Path(self.path).stem))

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None


def names_a_file(game: StrPath) -> bool:
    return os.path.lexists(user_path(game)) or os.fspath(game).lower().endswith(".toml")


def _parse(text: str) -> dict[str, object]:
    if text.count(".") > _MOST_DOTS:
        raise InputError(f"A rules file has at most {_MOST_DOTS:,} full stops.")
    try:
        # A weight of 0.1 means exactly a tenth.
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"This is not valid TOML. {error}.{_hint(text, str(error))}") from None
    except (ValueError, ArithmeticError):
        raise InputError("A number is far too large.") from None
    except RecursionError:
        raise InputError("Its brackets are nested too deeply.") from None


def _hint(text: str, complaint: str) -> str:
    """Advice on the usual typing errors, if one is on the line that tomllib complains of."""
    place = re.search(r"\(at line (\d+)", complaint)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    for pattern, advice in (
        (r"=\s*\d+\s*/", ' Put a fraction in quotes: weight = "1/6".'),
        (r"=\s*\d+,\d", " Write a number with a decimal point, and no commas."),
        (r"=\s*(True|TRUE|yes)\b", " Write true, in small letters."),
        (r"=\s*(False|FALSE|no)\b", " Write false, in small letters."),
        (r"[“”‘’]", ' Use straight quotes: ".'),
        (r"^\s*\[outcomes\]", " Start each outcome with two brackets: [[outcomes]]."),
        (r"=\s*[A-Za-z]", ' Put words in quotes: name = "Friday night".'),
        (r"^[^=#\[]+$", " A setting is a name, = and a value. Start any other line with #."),
    ):
        if re.search(pattern, line):
            return advice
    return ""


def text_setting(table: Mapping[str, object], key: str) -> str:
    value = table.get(key, "")
    if type(value) is int and abs(value) < 10**LONGEST_TEXT:
        value = str(value)
    words = " ".join(value.split()) if isinstance(value, str) else None
    if words is None or len(words) > LONGEST_TEXT:
        raise InputError(f"`{key}` is text in quotes, of at most {LONGEST_TEXT} characters.")
    return printable(words)


def check_keys(table: Mapping[str, object], known: Sequence[str]) -> None:
    for key in table:
        if key not in known:
            raise InputError(
                f"There is no setting called {quoted(key)}.{suggestion(key, known)} "
                f"The settings here are {listing(known, 'and')}."
            )
