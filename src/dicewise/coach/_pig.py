"""The coach for Pig games: the solver, so every figure is exact, against best play."""

from functools import lru_cache

from dicewise import pig
from dicewise._support.errors import IllegalMoveError
from dicewise._support.text import plural
from dicewise.coach._hint import Choice, Hint, Judgement

_LEAST_STAKE = 1e-12


@lru_cache(maxsize=4)
def _solution(rules: pig.Rules) -> "pig.Solution":
    return pig.solve(rules)


def chance(state: pig.State, seat: int) -> float:
    """A seat's chance of winning."""
    win = 1.0 if state.winner is not None else _solution(state.rules).value(*state.position)
    return win if seat == state.turn else 1 - win


def situation(state: pig.State) -> str:
    score, opponent, turn_total = state.position
    return f"Score {score} to {opponent}, turn total {turn_total}."


def hint(state: pig.State) -> Hint:
    if state.winner is not None:
        return Hint(1.0, ())
    ranked = choices(state)
    options = tuple(choice for choice in ranked if not choice.is_marked_down)
    return Hint(ranked[0].win, options, tuple(ranked[len(options) :]))


def judge(state: pig.State, rolls: bool) -> Judgement:
    ranked = choices(state) if state.winner is None else []
    played = next((choice for choice in ranked if choice.move == rolls), None)
    if played is None:
        raise IllegalMoveError(f"The rules allow no {state.rules.verb if rolls else 'hold'} here.")
    return Judgement(played, ranked[0], forced=len(ranked) == 1)


def choices(state: pig.State) -> list[Choice]:
    """Best first. The stake is what a bust would cost."""
    solution, (score, opponent, _) = _solution(state.rules), state.position
    advice = solution.advise(*state.position)
    best, ranked = advice.action == "roll", []
    stake = max(advice.win - (1 - solution.value(opponent, score)), _LEAST_STAKE)
    for rolls in best, not best:
        if (win := advice.roll if rolls else advice.hold) is not None:
            text, loss = state.rules.verb if rolls else "hold", max(0.0, advice.win - win)
            reason = _reason(state, rolls)
            ranked.append(Choice(rolls, text, win, loss, float(rolls == best), True, stake, reason))
    return ranked


def _reason(state: pig.State, rolls: bool) -> str:
    rules, (score, opponent, total) = state.rules, state.position
    if rolls:
        risk = (
            f"A {rules.verb} risks {plural(total, 'point')}, with chance {rules.bust + rules.wipe}"
        )
        wipe = f", and your score too with chance {rules.wipe}" * bool(rules.wipe and score)
        return f"{risk}{wipe}." if total or wipe else "You have nothing to lose yet."
    if score + total >= rules.goal:
        return "Holding wins the game."
    return (
        f"Holding leaves you {rules.goal - score - total} short, and them {rules.goal - opponent}."
    )
