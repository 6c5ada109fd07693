"""Reading a game of the Pig family from a TOML file."""

import re
import tomllib
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from dicewise._errors import InputError
from dicewise._files import StrPath, read_text
from dicewise._text import listing, printable, quoted, shorten, suggestion
from dicewise.pig._rules import Effect, Outcome, Rules, whole_number

FORMAT = 1

_EFFECTS: tuple[Effect, ...] = ("points", "bust", "wipe")
_LONGEST_TEXT = 60
# The time and memory that tomllib needs grow with the square of the dots in a key.
_MOST_DOTS = 5000
_WEIGHT = re.compile(r"-?(\d{1,30}/0*[1-9]\d{0,29}|\d{1,30}(\.\d{1,30})?(e[-+]?\d{1,2})?)")


def read_rules(path: StrPath, goal: int | None = None) -> Rules:
    """The rules in a file. `goal` stands in if the file has none."""
    text = read_text(path, megabytes=1)
    try:
        return _rules(_parse(text), shorten(printable(Path(path).stem)), goal)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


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
    """Advice on the usual slips, if one is on the line that tomllib complains of."""
    place = re.search(r"\(at line (\d+)", complaint)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    for slip, advice in (
        (r"=\s*\d+\s*/", ' Put a fraction in quotes: weight = "1/6".'),
        (r"=\s*\d+,\d", " Write a number with a decimal point, and no commas."),
        (r"=\s*(True|TRUE|yes)\b", " Write true, in small letters."),
        (r"[“”‘’]", ' Use straight quotes: ".'),
        (r"^\s*\[outcomes\]", " Start each outcome with two brackets: [[outcomes]]."),
    ):
        if re.search(slip, line):
            return advice
    return ""


def _rules(document: dict[str, object], stem: str, goal: int | None) -> Rules:
    version = whole_number(document.get("format", FORMAT), "`format`")
    if version != FORMAT:
        raise InputError(f"This version of dicewise reads format {FORMAT}, not {quoted(version)}.")
    _check_keys(document, ("format", "name", "goal", "verb", "outcomes"))
    entries = document.get("outcomes")
    if not isinstance(entries, list) or not entries:
        raise InputError("List what a roll can do, each under its own [[outcomes]] line.")
    outcomes = []
    for number, entry in enumerate(entries, 1):
        try:
            outcomes.append(_outcome(entry))
        except InputError as error:
            raise InputError(f"Outcome {number}: {error}") from None
    if "goal" not in document and goal is None:
        raise InputError("There is no goal. Add a line such as `goal = 100` at the top.")
    return Rules(
        _words(document, "name") or stem,
        whole_number(document.get("goal", goal), "The goal"),
        tuple(outcomes),
        verb=_words(document, "verb") or "roll",
    )


def _outcome(entry: object) -> Outcome:
    if not isinstance(entry, dict):
        raise InputError("An outcome is a table, such as { weight = 1, points = 2 }.")
    if misplaced := entry.keys() & {"format", "goal", "verb"}:
        raise InputError(f"`{min(misplaced)}` belongs at the top, above the first [[outcomes]].")
    _check_keys(entry, ("weight", *_EFFECTS, "label"))
    for flag in ("bust", "wipe"):
        if not isinstance(entry.get(flag, False), bool):
            raise InputError(f"`{flag}` is true or false, not {quoted(entry[flag])}.")
    effects = [effect for effect in _EFFECTS if entry.get(effect, False) is not False]
    if len(effects) != 1:
        raise InputError("Give exactly one of `points = N`, `bust = true` and `wipe = true`.")
    points = whole_number(entry["points"], "`points`") if effects == ["points"] else 0
    weight = _weight(entry.get("weight", 1))
    return Outcome(weight, effects[0], points, label=_words(entry, "label"))


def _weight(value: object) -> Fraction:
    if isinstance(value, int) and value > 10**30:
        raise InputError("A weight has at most 30 digits.")
    text = str(value).lower() if isinstance(value, int | Decimal | str) else ""
    text = re.sub(r" ?/ ?", "/", text.strip())
    if not _WEIGHT.fullmatch(text):
        raise InputError(
            f'A weight is a number such as 2, 0.25 or "1/6", not {quoted(text or value)}.'
        )
    return Fraction(text)


def _words(table: dict[str, object], key: str) -> str:
    value = table.get(key, "")
    if type(value) is int and abs(value) < 10**_LONGEST_TEXT:
        value = str(value)
    words = " ".join(value.split()) if isinstance(value, str) else None
    if words is None or len(words) > _LONGEST_TEXT:
        raise InputError(f"`{key}` is text in quotes, of at most {_LONGEST_TEXT} characters.")
    return printable(words)


def _check_keys(table: dict[str, object], known: tuple[str, ...]) -> None:
    for key in table:
        if key not in known:
            raise InputError(
                f"There is no setting called {quoted(key)}.{suggestion(key, known)} "
                f"The settings here are {listing(known, 'and')}."
            )
