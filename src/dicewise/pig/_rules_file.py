"""Reading a game of the Pig family from a TOML file."""

import re
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction

from dicewise._common.rules_file import RulesFile, check_keys, text_setting
from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.pig._rules import Effect, Outcome, Rules, whole_number

_EFFECTS: tuple[Effect, ...] = ("points", "bust", "wipe")
_WEIGHT = re.compile(r"-?(\d{1,30}/0*[1-9]\d{0,29}|\d{1,30}(\.\d{1,30})?(e[-+]?\d{1,2})?)")


def rules_in(file: RulesFile, goal: int | None = None) -> Rules:
    """`goal` stands in if the file has none."""
    with file.named_in_errors():
        if "base" in file.settings:
            raise InputError("These are house rules for liar's dice, and this needs a Pig game.")
        return _rules(file.settings, file.stem, goal)


def _rules(document: Mapping[str, object], stem: str, goal: int | None) -> Rules:
    check_keys(document, ("format", "name", "goal", "verb", "outcomes"))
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
        text_setting(document, "name") or stem,
        whole_number(document.get("goal", goal), "The goal"),
        tuple(outcomes),
        verb=text_setting(document, "verb") or "roll",
    )


def _outcome(entry: object) -> Outcome:
    if not isinstance(entry, dict):
        raise InputError("An outcome is a table, such as { weight = 1, points = 2 }.")
    if misplaced := entry.keys() & {"format", "goal", "verb"}:
        raise InputError(f"`{min(misplaced)}` belongs at the top, above the first [[outcomes]].")
    check_keys(entry, ("weight", *_EFFECTS, "label"))
    for flag in ("bust", "wipe"):
        if not isinstance(entry.get(flag, False), bool):
            raise InputError(f"`{flag}` is true or false, not {quoted(entry[flag])}.")
    effects = [effect for effect in _EFFECTS if entry.get(effect, False) is not False]
    if len(effects) != 1:
        raise InputError("Give exactly one of `points = N`, `bust = true` and `wipe = true`.")
    points = whole_number(entry["points"], "`points`") if effects == ["points"] else 0
    weight = _weight(entry.get("weight", 1))
    return Outcome(weight, effects[0], points, label=text_setting(entry, "label"))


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
