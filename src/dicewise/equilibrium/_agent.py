"""`equilibrium`: plays the solved strategies, and nothing else."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath, user_path
from dicewise._support.text import listing
from dicewise.agents import Agent, AgentSpec, BaseAgent
from dicewise.equilibrium._advice import policy_at, solved_game
from dicewise.equilibrium._file import Archive
from dicewise.equilibrium._rounds import Rounds
from dicewise.equilibrium._shipped import shipped
from dicewise.equilibrium._start import Endgame
from dicewise.michigan import Move, Rules, View


class EquilibriumAgent(BaseAgent):
    """Plays the package's equilibria, or those in a file from `dicewise equilibrium --out`.

    It sits only at a table for two at which every round that can come is solved.
    """

    learns = False

    def __init__(self, seed: int | None = None, *, solution: StrPath | None = None) -> None:
        super().__init__(seed)
        self._name = "equilibrium" if solution is None else str(solution)
        self._own = None if solution is None else Archive(solution)
        if self._own:
            self._own.check_finished()

    @property
    def _rounds(self) -> Rounds:
        return self._own or shipped()

    def check_table(self, rules: Rules, dice: tuple[int, ...]) -> None:
        if len(dice) != 2:
            raise InputError(f"{self._name} plays only heads-up, not at a table of {len(dice)}.")
        table = Endgame(dice=(dice[0], dice[1]), starting_dice=max(dice), rules=rules)
        for game in table, table.swapped:
            summary = self._rounds.summaries.get(game)
            if summary and summary.best_responses:
                continue
            name, most = rules.name if rules.is_named_set else "RULES.toml", max(dice)
            command = f"dicewise equilibrium {name} --dice {dice[0]} {dice[1]} --out FILE.npz"
            command += f" --starting-dice {most}" * (rules.exact == "once" and not rules.lives)
            advice = f"Run `{command}`, and seat equilibrium:FILE.npz."
            if not (game.is_plain or most == 1):
                advice = "A game with pushes or passes is too large to solve whole."
            start = f"{rules.name} from {listing(dice, 'and')} dice"
            raise InputError(f"{self._name} has no solution for {start}. {advice}")

    def policy(self, view: View) -> dict[Move, float]:
        """How often it makes each move that it might make."""
        if view.turn != view.seat:
            raise InputError(f"{self._name} was asked to move out of turn.")
        if (game := solved_game(view, self._rounds)) is None:
            raise InputError(f"{self._name} has no solution for this round.")
        shares = policy_at(view, [(self._rounds.read(game), 1.0)])
        return {move: share for move, share in shares.items() if share}

    def act(self, view: View) -> Move:
        moves = self.policy(view)
        return self.rng.choices(list(moves), list(moves.values()))[0]


@dataclass(frozen=True)
class EquilibriumSpec(AgentSpec):
    """`text` is the file that follows the colon."""

    @property
    def label(self) -> str:
        return user_path(self.text).stem

    def load(self, move_seconds: float) -> Agent:
        return EquilibriumAgent(solution=user_path(self.text))

    def files(self) -> list[Path]:
        return [user_path(self.text).resolve()]

    def relocated(self, move: Callable[[Path], Path]) -> str:
        return f"equilibrium:{move(self.files()[0])}"
