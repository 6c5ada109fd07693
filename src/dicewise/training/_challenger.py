"""The challenger: a player who learns to beat a heads-up network while that network learns.

Self-play seldom follows a bluff that the network wrongly thinks poor, so the error is never put
right. The challenger finds such bluffs and keeps to them, and the network studies its lines.
"""

from dataclasses import replace
from typing import NamedTuple

from dicewise._seeds import derive_seed
from dicewise.agents._neural._network import Layers
from dicewise.training._duel._dealt import duel_mover
from dicewise.training._learning import to_numpy
from dicewise.training._plan import Plan
from dicewise.training._school import School, Schooling
from dicewise.training._selfplay import Mover, finished_policy, mover_of

_RATE, _ENTROPY = 1.5e-3, 0.06
"""Neither falls, since its opponent keeps changing."""
_REMEMBERED, _ROUNDS_APART = 4, 100


class Challenge(NamedTuple):
    schooling: Schooling
    former: tuple[Layers, ...]
    """Some of its earlier selves, so that a mended weakness stays mended."""

    def movers(self) -> list[Mover]:
        latest = [self.schooling.player.average] * _REMEMBERED
        selves = [own for pair in zip(latest, self.former, strict=True) for own in pair]
        return [mover_of(finished_policy(to_numpy(own))) for own in selves]


class Challenger:
    def __init__(self, plan: Plan, seed: int) -> None:
        steady = replace(plan, steps=2**62, learning_rate=(_RATE,) * 2, entropy=(_ENTROPY,) * 2)
        self._school = School(steady, derive_seed(seed, "challenger"), memory=25 * plan.tables)

    def begin(self, player: Layers, forecaster: Layers) -> Challenge:
        schooling = self._school.begin(player, forecaster, heads_up=True)
        return Challenge(schooling, (player,) * _REMEMBERED)

    def advance(self, now: Challenge, network: Layers, steps: int) -> Challenge:
        """Learn against this network, until there have been this many steps in all."""
        (schooling, former), rival = now, duel_mover(to_numpy(network))
        while schooling.steps < steps:
            schooling, _ = self._school.advance(schooling, rival)
            if schooling.rounds % _ROUNDS_APART == 0:
                former = (*former[1:], schooling.player.average)
        return Challenge(schooling, former)
