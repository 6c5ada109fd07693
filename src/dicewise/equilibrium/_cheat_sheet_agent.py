"""`cheat-sheet`: follows a game's printed page, and nothing else."""

from functools import lru_cache

from dicewise._support.errors import InputError
from dicewise._support.text import listing
from dicewise.agents import BaseAgent
from dicewise.equilibrium._cheat_sheet import CheatSheet, cheat_sheet
from dicewise.michigan import Move, Rules, View, all_cups

_shipped_sheet = lru_cache(maxsize=16)(cheat_sheet)


class CheatSheetAgent(BaseAgent):
    """Plays heads-up from the package's cheat sheets, or from `sheet`."""

    learns = False

    def __init__(self, seed: int | None = None, *, sheet: CheatSheet | None = None) -> None:
        super().__init__(seed)
        self._own = sheet

    def _sheet(self, rules: Rules) -> CheatSheet:
        return self._own or _shipped_sheet(rules)

    def check_table(self, rules: Rules, dice: tuple[int, ...]) -> None:
        if len(dice) != 2:
            raise InputError(f"cheat-sheet plays only heads-up, not at a table of {len(dice)}.")
        if dice not in self._sheet(rules).entries:
            raise InputError(f"The cheat sheet does not cover {listing(dice, 'against')} dice.")

    def policy(self, view: View) -> dict[Move, float]:
        """How often it makes each move that it might make."""
        if view.turn != view.seat:
            raise InputError("cheat-sheet was asked to move out of turn.")
        dice = view.dice[view.seat], *(view.dice[s] for s in view.seats_in if s != view.seat)
        self.check_table(view.rules, dice)
        entry = self._sheet(view.rules).entries[dice[0], dice[1]]
        cup = all_cups(len(view.cup)).column[view.cup]
        return {move: float(made[cup]) for move, made in entry.policy(view).items() if made[cup]}

    def act(self, view: View) -> Move:
        moves = self.policy(view)
        return self.rng.choices(list(moves), list(moves.values()))[0]
