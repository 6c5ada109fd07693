"""Where a policy gives away its chances against optimal play.

Each mistake costs what the better choice would gain there, times the visits to that state in a
game. Both are exact, and the costs add up to the policy's whole loss.
"""

from dataclasses import dataclass, field

import numpy as np

from dicewise.pig._solution import Solution
from dicewise.pig.grading._turn import Floats, dice_of, reach_in_turn
from dicewise.pig.policies import Policy


@dataclass(frozen=True, slots=True)
class Mistake:
    """A state, met `visits` times a game, in which the other choice wins `gain` more often."""

    score: int
    opponent: int
    turn_total: int
    rolls: bool
    gain: float
    visits: float
    _verb: str = field(default="roll", repr=False)

    @property
    def cost(self) -> float:
        """Its share of the policy's loss."""
        return self.gain * self.visits

    def __str__(self) -> str:
        rolling = "flipping" if self._verb == "flip" else "rolling"
        choice, better = (self._verb, "holding") if self.rolls else ("hold", rolling)
        return (
            f"at {self.score}–{self.opponent} with {self.turn_total} in hand you {choice}; "
            f"{better} wins {points(self.gain)} points more"
        )

    def to_json(self) -> dict[str, object]:
        return {
            "score": self.score,
            "opponent": self.opponent,
            "turn_total": self.turn_total,
            "action": "roll" if self.rolls else "hold",
            "gain": self.gain,
            "visits": self.visits,
            "cost": self.cost,
        }


def points(chance: float) -> str:
    """A chance in points of percentage, with at least two figures."""
    return f"{100 * chance:.1f}" if chance >= 0.01 else f"{100 * chance:.2g}"


class Mistakes:
    """Every mistake that a policy makes, given how many turns it starts at each pair of scores."""

    def __init__(self, policy: Policy, solution: Solution, turns: Floats) -> None:
        self._policy = policy
        goal, dice = policy.rules.goal, dice_of(policy.rules)
        self.costs = np.zeros((goal, goal))
        self.unreached = 0
        found = []
        for i, rolls in enumerate(policy.decisions):
            best = solution.choices(i)
            j, k = np.nonzero((rolls != best.rolls) & (np.abs(best.advantage) > 0))
            gains = np.abs(best.advantage[j, k])
            visits = turns[i, j] * reach_in_turn(rolls, goal - i, dice)[j, k]
            self.costs[i] = np.bincount(j, gains * visits, minlength=goal)
            self.unreached += int(np.sum(visits == 0))
            found.append(np.column_stack([np.full_like(j, i), j, k, gains, visits])[visits > 0])
        rows = np.concatenate(found)
        self._rows = rows[np.argsort(-rows[:, 3] * rows[:, 4], kind="stable")]
        self.reached = len(rows)

    def costliest(self, count: int | None) -> list[Mistake]:
        verb, mistakes = self._policy.rules.verb, []
        for *place, gain, visits in self._rows[:count].tolist():
            i, j, k = map(int, place)
            rolls = bool(self._policy.decisions[i, j, k])
            mistakes.append(Mistake(i, j, k, rolls, gain, visits, verb))
        return mistakes
