"""The settings of a run that an earlier release saved, put as this one would have written them.

This happens once, when the run is opened. The file itself is only ever added to.
"""

import json
import re
from contextlib import suppress
from typing import Any

from dicewise._support.memory_limit import memory_limit
from dicewise.arena._editions import RELEASED
from dicewise.arena._schedule import Method
from dicewise.michigan import MICHIGAN

FORMAT = 2

_FORMAT_1_METHOD = Method(same_deals=False, finds_learners=False, lists_files=False)
_FORMAT_1_RULES = re.compile(r"Rules\(name=.*, pass_again=(\w+), special_rounds=(\w+)\)")


def migrated(saved: dict[str, Any]) -> tuple[dict[str, Any], Method]:
    """The settings, and the method by which the rest of the run must be played."""
    settings, method = dict(saved), Method()
    if saved["format"] == 1:
        settings["memory-limit"], method = memory_limit(), _FORMAT_1_METHOD  # It had no limit.
    settings.setdefault("built-in", RELEASED.get(str(saved.get("dicewise"))))
    # An option that was added since has Michigan's value in every older game.
    if isinstance(saved.get("options"), dict):
        settings["options"] = MICHIGAN.options | saved["options"]
    match saved:
        case {"code": [["the game", str(rules)], *players]}:
            settings["code"] = [["the game", _with_every_option(rules)], *players]
    return settings, method


def _with_every_option(rules: str) -> str:
    """The fingerprint of a game. That of a Pig game has never changed."""
    if flags := _FORMAT_1_RULES.fullmatch(rules):
        passing = "again" if flags[1] == "True" else "once"
        last_die = "special" if flags[2] == "True" else "plain"
        return json.dumps(MICHIGAN.options | {"pass": passing, "last_die": last_die})
    with suppress(ValueError, TypeError, RecursionError):
        return json.dumps(MICHIGAN.options | json.loads(rules))
    return rules
