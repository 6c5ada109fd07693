"""Opening the checkpoints of earlier releases, in which `train` and `exploit` had a format each."""

import hashlib
import json
import re
from typing import Any

import numpy as np

from dicewise._support.archive import Arrays
from dicewise._support.watched_files import Files
from dicewise.champion.network import NOTED, Games, with_option_inputs
from dicewise.michigan import MICHIGAN, rules_from_json, rules_to_json
from dicewise.michigan.batch.position import options_of

_OLD_NAMES = {
    "^critic/": "equity/",
    "^heads_up/": "guard/",
    "/(slots|rows|used)$": r"/book/\1",
    "win_rates": "standings",
    "by_caution": "regard",
}


def migrated_run(arrays: Arrays, files: Files | None) -> dict[str, Any]:
    """The fields of a `Run`."""
    if "notes" in arrays:
        notes = json.loads(str(arrays["notes"]))
        older = {"guard_rules": MICHIGAN.name, "critic_steps": notes["plan"].get("judge_steps")}
        run = {"settings": older | notes["plan"], "seconds": 3600 * notes["core_hours"]}
        return run | {"seed": notes["seed"], "curves": notes["curves"]}
    run = dict(json.loads(str(arrays["course"])))
    settings = run["settings"]
    settings["rules"] = rules_to_json(rules_from_json(settings["rules"]))
    if files and "files" not in settings:
        # Beside the agent's name was one digest of all its files.
        settings["agent"], digest = settings["agent"]
        contents = b"".join(file.read_bytes() for file in sorted(files.watched))
        is_same = hashlib.sha256(contents).hexdigest() == digest
        settings["files"] = files.fingerprints() if is_same else []
    return run


def migrated_arrays(stored: Arrays, fresh: Arrays) -> Arrays:
    """Under the names that `fresh` has, and in its layout."""
    if "0" in stored:
        # Format 2 numbers them. After the player's come as many of a network that is now unused.
        unused = sum(name.startswith("player/") for name in fresh)
        found = {name: stored[str(n + unused * (n > unused))] for n, name in enumerate(fresh)}
    else:
        found = {name: stored[_old_name(name)] for name in fresh}
    return {
        name: _games(array) if array.dtype.names else with_option_inputs(array, fresh[name].shape)
        for name, array in found.items()
    }


def _old_name(name: str) -> str:
    for pattern, older in _OLD_NAMES.items():
        name = re.sub(pattern, older, name)
    return name


def _games(older: Games) -> Games:
    """An option that they had no field for is as in the Michigan game."""
    games, names = np.zeros(len(older), NOTED), set(older.dtype.names or ())
    for field, choice in options_of(MICHIGAN).items():
        games[field] = choice
    for name in names & set(NOTED.names or ()):
        games[name] = older[name]
    if "pass_again" in names:
        games["passing"], games["last_die"] = older["pass_again"], older["special_rounds"]
        games["wild"] = older["special"] == 0
    return games
