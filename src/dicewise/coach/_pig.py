"""The coach for Pig games: the solver, so every figure is exact, against best play."""

from functools import lru_cache

from dicewise import pig
from dicewise._support.errors import IllegalMoveError
from dicewise.coach._hint import Choice, Hint, Judgement


@lru_cache(maxsize=4)
def _solution(rules: pig.Rules) -> "pig.Solution":
    return pig.solve(rules)


def chance(state: pig.State, seat: int) -> float:
    """A seat's chance of winning."""
    win = 1.0 if state.winner is not None else _solution(state.rules).value(*state.position)
    return win if seat == state.turn else 1 - win


def hint(state: pig.State) -> Hint:
    if state.winner is not None:
        return Hint(1.0, ())
    advice = _solution(state.rules).advise(*state.position)
    best = advice.action == "roll"
    options = []
    for rolls in best, not best:
        if (win := advice.roll if rolls else advice.hold) is not None:
            text = state.rules.verb if rolls else "hold"
            loss = max(0.0, advice.win - win)
            options.append(Choice(rolls, text, win, loss, float(rolls == best), exact=True))
    return Hint(advice.win, tuple(options))


def judge(state: pig.State, rolls: bool) -> Judgement:
    options = hint(state).options
    played = next((option for option in options if option.move == rolls), None)
    if played is None:
        raise IllegalMoveError(f"The rules allow no {state.rules.verb if rolls else 'hold'} here.")
    return Judgement(played, options[0], forced=len(options) == 1)
