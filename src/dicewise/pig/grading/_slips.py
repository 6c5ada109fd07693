"""Naming the slip that an answer shows. Only a wrong answer is looked at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from dicewise.pig._games import load_rules
from dicewise.pig._rules import Rules
from dicewise.pig._solution import Solution
from dicewise.pig._solve import solve
from dicewise.pig._sweep import RIGHT, Equations, complete, rounding_of, sweep
from dicewise.pig.grading import _planted
from dicewise.pig.grading._cells import WrongCell, as_written
from dicewise.pig.grading._turn import Floats, Ints
from dicewise.pig.policies import Policy

_WORDS = {
    "transposed": "The table is transposed. A row is your own score, and a column the opponent's.",
    "off-by-one": "The table is off by one: each cell is 1 too {}. A cell is the smallest turn "
    "total at which to hold, and is counted from 0.",
    "wrong-goal": "It is the answer for the wrong goal: {}. The game is won once score + turn "
    "total reaches the goal.",
    "choices-swapped": "{Verb} and hold are swapped: it takes the worse choice, not the better.",
    "never-holds": "It never holds until that wins. Check that the value of holding is compared "
    "with that of a {verb}.",
    "tie": "It takes the other side of a tie, at no cost. On an exact tie, the table holds.",
    "discount": "It has a discount{}. A win is worth 1 however long it takes, so use none.",
    "scores-not-swapped": "The scores are not swapped when the turn passes. The opponent then "
    "moves, so their score comes first: P(j, i, 0).",
    "missing-one-minus": 'A "1 −" is missing. When the turn passes, P(j, i, 0) is the opponent\'s '
    "chance, and yours is 1 − P(j, i, 0).",
    "unconverged": "It stopped before converging. Sweep until no value changes by more than 1e-9, "
    "or let a learner play more games.",
}
_LARGEST_OTHER_GOAL = 120
# The last scores of a game without wipes are a smaller game, which is enough to test equations on.
_CORNER = 30
_CLOSE_CALL = 0.005
_NEARLY_SETTLED = 0.01


@dataclass(frozen=True, slots=True)
class Slip:
    """A usual bug: its `name`, and the `words` that tell a student about it."""

    name: str
    words: str

    def __str__(self) -> str:
        return self.words


def _slip(name: str, rules: Rules, detail: object = "") -> Slip:
    return Slip(name, _WORDS[name].format(detail, verb=rules.verb, Verb=rules.verb.capitalize()))


def slips_in_table(policy: Policy, solution: Solution, wrong: Sequence[WrongCell]) -> list[Slip]:
    """Each slip that gives just this table. A small table may have several."""
    rules = policy.rules
    if all(cell.tie for cell in wrong):
        return [_slip("tie", rules)] if wrong else []
    if found := list(_misprints(policy, solution)):
        return found
    names = set(_planted.slips_that_give(rules, policy.hold))
    if (policy.hold == _room(rules)).all():
        names.add("never-holds")
    # A wrong cell or two may be mere typing.
    if not names and len(wrong) > 2 and all(abs(c.roll - c.hold) < _CLOSE_CALL for c in wrong):
        names.add("unconverged")
    return [_slip(name, rules) for name in _WORDS if name in names]


def _room(rules: Rules) -> Ints:
    return rules.goal - np.arange(rules.goal)[:, np.newaxis]


def _misprints(policy: Policy, solution: Solution) -> Iterator[Slip]:
    """Ways to get the right solution, and still the wrong table."""
    rules, right, written = policy.rules, solution.hold, as_written(policy)

    def is_(table: Ints) -> bool:
        as_played = np.clip(table, 1, _room(rules))
        return bool(np.ma.allequal(written, table) or np.ma.allequal(policy.hold, as_played))

    if is_(right.T):
        yield _slip("transposed", rules)
    for step, side in (1, "high"), (-1, "low"):
        if is_(right + step):
            yield _slip("off-by-one", rules, side)
            return
    for goal, table, _ in _other_goals(rules):
        size = len(table)
        if is_(table) if size == rules.goal else np.ma.allequal(policy.hold[:size, :size], table):
            yield _slip("wrong-goal", rules, f"{goal}, not {rules.goal}")
            break
    worse = (~solution._rolls_on(i) for i in range(rules.goal))
    if all(
        (a == b)[:, 1 : rules.goal - i].all()
        for i, (a, b) in enumerate(zip(policy.rows(), worse, strict=True))
    ) or is_(_first_roll(solution)):
        yield _slip("choices-swapped", rules)


def _first_roll(solution: Solution) -> Ints:
    """The table of someone who takes the first turn total at which rolling is better."""
    goal = solution.rules.goal
    rolls = (
        np.pad(solution._rolls_on(i)[:, 1:], ((0, 0), (0, 1)), constant_values=True)
        for i in range(goal)
    )
    return np.array([row.argmax(axis=1) + 1 for row in rolls])


@lru_cache(maxsize=2)
def _other_goals(rules: Rules) -> list[tuple[int, Ints, Floats]]:
    """Nearby goals, with as much of their tables and chances as this game has scores."""
    own = rules.goal
    if own >= _LARGEST_OTHER_GOAL:
        return []
    top = own + 1 if rules.wipe else max(own + 1, min(_LARGEST_OTHER_GOAL, max(2 * own, 20)))
    best, others = solve(load_rules(rules, top)), []
    for goal in sorted(
        range(top if rules.wipe else max(5, own // 2), top + 1), key=lambda g: abs(g - own)
    ):
        if goal != own:
            part = np.s_[top - goal : top - goal + own]  # Only the points still to go matter.
            others.append((goal, best.hold[part, part], best.wins[part, part]))
    return others


def slips_in_values(values: Floats, solution: Solution, tolerance: float) -> list[Slip]:
    """The slip whose equations these wrong values satisfy."""
    rules, starts, rounding = solution.rules, values[..., 0], rounding_of(values)

    def start_as(chances: Floats) -> bool:
        size = len(chances)
        return bool((np.abs(starts[:size, :size] - chances) <= tolerance).all())

    if not start_as(solution.wins):
        if start_as(solution.wins.T):
            return [_slip("transposed", rules)]
        if start_as(solution.losses):
            return [_slip("missing-one-minus", rules)]
        for goal, _, chances in _other_goals(rules):
            if start_as(chances):
                return [_slip("wrong-goal", rules, f"{goal}, not {rules.goal}")]
    size = rules.goal if rules.wipe else min(rules.goal, _CORNER)
    small, corner = load_rules(rules, size), values[-size:, -size:, :size]
    if np.isnan(corner[..., 0]).any():
        return []
    misfits = {
        _slip(name, rules): min(_misfit(small, corner, form) for form in forms)
        for name, forms in _planted.SLIPS.items()
    }
    forms = (either for form in _planted.DISCOUNTS for either in _planted.either_start(form))
    fitted = (_with_discount(small, corner, form) for form in forms)
    best = min(fitted, key=lambda form: _misfit(small, corner, form))
    if best.discount < 0.9999:
        misfits[_slip("discount", rules, f" of about {best.discount:.3g}")] = _misfit(
            small, corner, best
        )
    slip = min(misfits, key=misfits.__getitem__)
    unsettled = _misfit(small, corner, RIGHT)
    if misfits[slip] <= min(unsettled / 4, 3 * rounding + _NEARLY_SETTLED):
        return [slip]
    if _misfit(rules, values, RIGHT) < _NEARLY_SETTLED or _planted.is_an_early_sweep(
        rules, values, rounding
    ):
        return [_slip("unconverged", rules)]
    return []


def _changes(rules: Rules, values: Floats, equations: Equations) -> Floats:
    """What one more sweep would do to each value that was given."""
    swept = sweep(rules, complete(rules, values, equations), equations)[0]
    changes: Floats = (swept - values)[~np.isnan(values)]
    return changes


def _misfit(rules: Rules, values: Floats, equations: Equations) -> float:
    return min(
        float(np.abs(_changes(rules, values, e)).max()) for e in _planted.either_start(equations)
    )


def _with_discount(rules: Rules, values: Floats, form: Equations) -> Equations:
    """The discount that fits best, by the Gauss–Newton method."""
    discount, step = 1.0, 1e-4
    for _ in range(5):
        here, below = (
            _changes(rules, values, form._replace(discount=d)) for d in (discount, discount - step)
        )
        slope = (here - below) / step
        discount = float(np.clip(discount - here @ slope / (slope @ slope + 1e-12), 0.1, 1))
    return form._replace(discount=discount)
