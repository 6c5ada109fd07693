"""The games and agents that a request may name. A request never supplies a path or code."""

import re
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from dicewise import pig
from dicewise._errors import InputError
from dicewise._roster import BUILT_IN, load_agent
from dicewise._text import listing, quoted, suggestion
from dicewise._usercode import names_code
from dicewise.agents._referee import dismiss
from dicewise.michigan._rules import RULE_SETS
from dicewise.web._limits import MAX_NAME
from dicewise.web._michigan import MichiganPlay
from dicewise.web._pig import PigPlay
from dicewise.web._play import Play
from dicewise.web._seats import HUMAN, Setup, distinct

_HOLD_AT = re.compile(r"hold-at-[1-9][0-9]{0,2}")


def family(game: str) -> type[Play]:
    if game in RULE_SETS:
        return MichiganPlay
    if game in pig.GAMES:
        return PigPlay
    games = [*RULE_SETS, *pig.GAMES]
    raise InputError(
        f"There is no game called {quoted(game)}.{suggestion(game, games)} Choose {listing(games)}."
    )


class Roster:
    """The built-in agents, Soar if it is installed, and the `guests` from the command line."""

    def __init__(self, guests: Sequence[str] = ()) -> None:
        self._specs = {name: name for name in BUILT_IN}
        if find_spec("soar_sml"):
            self._specs["soar"] = "soar"
        for spec in dict.fromkeys(guests):
            dismiss([load_agent(spec)])  # A broken one is reported now, not in mid-game.
            if spec.strip().lower() not in self._specs:
                file = Path(spec.partition(":")[2])
                label = spec.rpartition(":")[2] if names_code(spec) else file.stem
                self._specs[distinct(label[:MAX_NAME], [HUMAN, *self._specs])] = spec

    @property
    def names(self) -> list[str]:
        return list(self._specs)

    def spec(self, setup: Setup, name: str) -> str:
        """What to load for the agent that a request calls `name`."""
        if setup.game in pig.GAMES:
            named = ["optimal"] + ["keep-pace"] * ((setup.game, setup.goal) == ("pig", 100))
            if name in named or _HOLD_AT.fullmatch(name):
                return name
            known = [*named, "hold-at-20 (or another number)"]
        elif name in self._specs:
            return self._specs[name]
        else:
            known = self.names
        raise InputError(
            f"This table can seat no agent called {quoted(name)}.{suggestion(name, known)} "
            f"Choose {listing(known)}."
        )

    def needs_process(self, name: str) -> bool:
        return name in self._specs and name not in BUILT_IN


def title(agent: str) -> str:
    """An agent's name at the table: "Champion", "Hold at 20"."""
    return agent[0].upper() + agent[1:].replace("-", " ")
