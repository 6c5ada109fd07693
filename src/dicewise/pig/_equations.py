"""The equations of a small game and their solution, written out state by state.

P(i, j, k) is the chance of the player to move. In the same-player form, V(a, b, k, t) is A's chance
when A has a points, B has b, and t is to move with k in hand.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from dicewise._support.errors import InputError
from dicewise.pig._rules import Rules

MAX_GOAL = 20

State = tuple[int, int, int]


def fraction_text(fraction: Fraction) -> str:
    """`str(fraction)`, without Python's limit of 4,300 digits."""
    return f"{Decimal(fraction.numerator)}/{Decimal(fraction.denominator)}"


def _name(state: State, turn: str | None) -> str:
    return (
        "P({}, {}, {})".format(*state) if turn is None else "V({}, {}, {}, {})".format(*state, turn)
    )


def value_lines(values: Mapping[State, float | Fraction], turn: str | None) -> Iterator[str]:
    for state, value in values.items():
        text = fraction_text(value) if isinstance(value, Fraction) else f"{value:.12f}"
        yield f"{_name(state, turn)} = {text}"


def equation_lines(rules: Rules, same_player: bool) -> list[str]:
    """Where there is a choice, the roll comes first."""
    goal = rules.goal
    if goal > MAX_GOAL:
        raise InputError(f"Equations are written out for goals up to {MAX_GOAL}, not {goal:,}.")
    return [
        _equation(rules, a, b, k, turn)
        for turn in ("AB" if same_player else [None])
        for a in range(goal)
        for b in range(goal)
        for k in range(goal - (b if turn == "B" else a))
    ]


def _equation(rules: Rules, a: int, b: int, k: int, turn: str | None) -> str:
    own = b if turn == "B" else a

    def passing(score: int) -> str:
        if turn is None:
            return f"(1 - {_name((b, score, 0), None)})"
        return _name((score, b, 0), "B") if turn == "A" else _name((a, score, 0), "A")

    outcomes = [(passing(own), rules.bust), (passing(0), rules.wipe)]
    for points, chance in rules.gains:
        wins = own + k + points >= rules.goal
        outcomes.append(
            (str(int(turn != "B")) if wins else _name((a, b, k + points), turn), chance)
        )
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for term, chance in outcomes:
        chances[term] += chance
    roll = " + ".join(f"{chance} * {term}" for term, chance in chances.items() if chance)
    hold = passing(own + k) if turn else passing(own + k)[1:-1]
    best = f"{'min' if turn == 'B' else 'max'}({roll}, {hold})" if k else roll
    return f"{_name((a, b, k), turn)} = {best}"
