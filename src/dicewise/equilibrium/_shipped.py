"""The solutions that the package holds."""

from functools import cache
from itertools import product
from pathlib import Path

from dicewise.equilibrium._file import Archive
from dicewise.equilibrium._round import Round
from dicewise.equilibrium._rounds import Rounds, Summaries
from dicewise.equilibrium._start import AnyGame, Endgame
from dicewise.michigan import RULE_SETS, USUAL_DICE, Rules

SHIPPED = Path(__file__).with_name("solutions")
RESTRICTED = "restricted"
"""The folder of the restricted Nash responses, inside that of the equilibria."""


class Shelf(Rounds):
    """Every file in a folder."""

    def __init__(self, folder: Path) -> None:
        archives = [Archive(path, trusted=True) for path in sorted(folder.glob("*.npz"))]
        self._archives = {game: archive for archive in archives for game in archive.summaries}
        super().__init__(Summaries((g, own.summaries[g]) for g, own in self._archives.items()))
        self.measured = {
            game: own for archive in archives for game, own in archive.measured.items()
        }

    def _stored(self, game: AnyGame) -> Round:
        return self._archives[game].read(game)


def shipped(restricted: bool = False) -> Shelf:
    return _shelf(SHIPPED / RESTRICTED if restricted else SHIPPED)


_shelf = cache(Shelf)


def shipped_files() -> list[Path]:
    return sorted(SHIPPED.rglob("*.npz"))


def shipped_rules(*, whole: bool = False) -> dict[str, Rules]:
    """By name, the games of which any round is solved, or only those that are solved `whole`."""
    games = (g for g in shipped().summaries if not whole or g.dice == (USUAL_DICE, USUAL_DICE))
    found = {game.rules.name: game.rules for game in games}
    return {name: rules for name, rules in RULE_SETS.items() if name in found} | {
        name: rules for name, rules in found.items() if name not in RULE_SETS
    }


def shipped_dice(rules: Rules) -> list[tuple[int, int]]:
    """The opener's and the responder's, in each round of a game that is solved."""
    counts = range(1, USUAL_DICE + 1)
    pairs = product(counts, counts)
    return [dice for dice in pairs if Endgame(dice=dice, rules=rules) in shipped().summaries]
