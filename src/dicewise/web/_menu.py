"""The games and agents that a request may name. A request never supplies a path or code."""

import re
from collections.abc import Sequence

from dicewise import pig
from dicewise._common.narrator import YOU
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted, suggestion
from dicewise.agents import BUILT_IN, dismiss, load_agent, parse_agent
from dicewise.web._game import WebGame
from dicewise.web._limits import MAX_NAME
from dicewise.web._michigan import MichiganWebGame
from dicewise.web._pig import PigWebGame
from dicewise.web._seats import HUMAN, Setup, distinct

_HOLD_AT = re.compile(r"hold-at-[1-9][0-9]{0,2}")


def family(setup: Setup) -> type[WebGame]:
    return PigWebGame if isinstance(setup.load_rules(), pig.Rules) else MichiganWebGame


def about(setup: Setup) -> dict[str, str]:
    """Which game it is, as every answer names it."""
    return {"game": setup.game, "title": setup.load_rules().title, "family": family(setup).family}


class AgentMenu:
    """The built-in agents that are installed, and the `agents` from the command line."""

    def __init__(self, agents: Sequence[str] = ()) -> None:
        self._specs = {name: name for name, kind in BUILT_IN.items() if kind.is_installed}
        for spec in dict.fromkeys(agents):
            dismiss([load_agent(spec)])  # A broken one is reported now, not in mid-game.
            if spec.strip().lower() not in self._specs:
                label = parse_agent(spec).label[:MAX_NAME]
                self._specs[distinct(label, [HUMAN, YOU, *self._specs])] = spec
        self._with_process = {
            name for name, spec in self._specs.items() if parse_agent(spec).needs_process
        }

    @property
    def names(self) -> list[str]:
        return list(self._specs)

    def choices(self, setup: Setup) -> list[str]:
        """What a menu lists for this family of games, with the usual choice first."""
        if family(setup) is not PigWebGame:
            return ["champion", *(name for name in reversed(self.names) if name != "champion")]
        holds = (2, 1) if setup.game == "piglet" else (25, 20, 10)
        return [*_named_policies(setup), *(f"hold-at-{total}" for total in holds)]

    def spec(self, setup: Setup, name: str) -> str:
        """What to load for the agent that a request calls `name`."""
        if family(setup) is PigWebGame:
            named = _named_policies(setup)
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
        return name in self._with_process


def _named_policies(setup: Setup) -> list[str]:
    return ["optimal"] + ["keep-pace"] * ((setup.game, setup.goal) == ("pig", 100))
