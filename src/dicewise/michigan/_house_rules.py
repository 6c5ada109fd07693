"""Finding a rule set by its name, in a file of house rules, or in a record."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dicewise._common.json_lines import without_point
from dicewise._common.rules_file import RulesFile, check_keys, names_a_file, text_setting
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import listing, quoted, suggestion
from dicewise.michigan._options import OPTIONS
from dicewise.michigan._rules import CHUI_NIU, MICHIGAN, RULE_SETS, Rules

AnyRules = StrPath | Rules
"""A rule set, its name, or the path of a house-rules file."""

_NAMES = [option.name for option in OPTIONS]
_REQUIRED = [option.name for option in OPTIONS if option.required]
_SPELLINGS = dict.fromkeys(("吹牛", "chuiniu"), CHUI_NIU) | dict(RULE_SETS)


def named_set(name: object) -> Rules | None:
    """The rule set of this name, however it is typed: `liars-dice`, or "Liar's Dice"."""
    return _SPELLINGS.get(_spelt(name, "-")) if isinstance(name, str) else None


def load_rules(rules: AnyRules) -> Rules:
    """A named rule set, or the house rules in a file."""
    if isinstance(rules, Rules):
        return rules
    if found := named_set(rules):
        return found
    if isinstance(rules, str | os.PathLike) and names_a_file(rules):
        return rules_in(RulesFile.read(rules))
    raise _unknown(rules, "a house-rules file")


def house_rules(name: str, options: Mapping[str, object], base: Rules | None = None) -> Rules:
    """Rules that differ from `base` by these options. Without one, the `required` are needed."""
    check_keys(options, _NAMES)
    if base is None and (missing := [name for name in _REQUIRED if name not in options]):
        raise InputError(
            f"Name a `base` to start from ({listing(RULE_SETS)}), "
            f"or give every option: `{missing[0]}` is missing."
        )
    chosen: dict[str, Any] = {}
    for option in OPTIONS:
        if option.name in options:
            value = without_point(options[option.name])
            fits = isinstance(value, str) and _spelt(value, "-") in option.choices
            chosen[option.field] = _spelt(str(value), "-") if fits else value
    rules = replace(base or MICHIGAN, name=name, title=name, blurb="House rules.", **chosen)
    if named := RULE_SETS.get(name):
        return named if named == rules else replace(rules, title=f"{named.title}, house rules")
    return rules


def rules_in(file: RulesFile) -> Rules:
    with file.named_in_errors():
        if file.is_for_pig:
            raise InputError("These are the rules of a Pig game, and this needs liar's dice.")
        settings: dict[str, object] = {}
        for key, value in file.settings.items():
            if (own := _spelt(key, "_")) in settings:
                raise InputError(f"{quoted(own)} is set twice.")
            settings[own] = value
        check_keys(settings, ["format", "name", "base", *_NAMES])
        base = named_set(settings.get("base"))
        if "base" in settings and base is None:
            raise InputError(f"`base` is {listing(RULE_SETS)}, not {quoted(settings['base'])}.")
        options = {name: value for name, value in settings.items() if name in _NAMES}
        return house_rules(text_setting(settings, "name") or file.stem, options, base)


def rules_to_json(rules: Rules) -> dict[str, Any]:
    """The fields that name a game. House rules stand alone, and never send a reader to a file."""
    fields: dict[str, Any] = {"game": rules.name}
    if not rules.is_named_set:
        speaks = next((r for r in RULE_SETS.values() if r.words == rules.words), MICHIGAN)
        fields |= {"rules": rules.options, "words": speaks.name}
    return fields


def recorded_rules(name: str, given: Mapping[str, object] | None, words: object) -> Rules:
    """From the fields that `rules_to_json` wrote. It never opens a file."""
    base = named_set(name)
    if given is None:
        if base is None:
            raise _unknown(name, 'give its options under "rules"')
        return base
    options = {name: given[name] for name in _NAMES if name in given}
    if missing := [name for name in _REQUIRED if name not in options]:
        if base is None:
            raise InputError(f'"rules" needs every option, and "{missing[0]}" is missing.')
        check_keys(given, _NAMES)  # A misspelt option would leave the named set's choice.
    # Whole rules stand alone, even if a rule set has since been given their name.
    rules = house_rules(name, options, base if missing else None)
    speaks = named_set(words) or base
    if speaks is None:
        speaks = max(
            RULE_SETS.values(), key=lambda r: len(r.options.items() & rules.options.items())
        )
    return replace(rules, words=speaks.words)


def _unknown(name: object, otherwise: str) -> InputError:
    return InputError(
        f"There is no rule set called {quoted(name)}.{suggestion(str(name), RULE_SETS)} "
        f"Choose {listing([*RULE_SETS, otherwise])}."
    )


def _spelt(text: str, joint: str) -> str:
    return re.sub(r"[\s_-]+", joint, re.sub("['’]", "", text.strip().lower()))
