"""The methods, and the settings of those that learn from sampled rolls."""

from dataclasses import dataclass

from dicewise._support.errors import InputError
from dicewise._support.seeds import draw_seed
from dicewise._support.text import listing, quoted, suggestion
from dicewise.pig._rules import Rules, whole_number

SAMPLING = ("q-learning", "sarsa", "monte-carlo")
PLANNING = ("value-iteration", "policy-iteration")
METHODS = SAMPLING + PLANNING

MAX_GOAL = 200
MAX_STEPS = 10**13

_STEPS_A_STATE = 4_000_000
_MOST_DEFAULT_STEPS = 600_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Everything that decides a run from samples, with the defaults filled in.

    A move is random with the chance `exploration`, which goes in a straight line to
    `final_exploration` over the first half of the run. The share `starts` of games begins in a
    random state with a random move. A value's n-th update has the size `step_size` · n^−`decay`.
    The policy is read from the values averaged over the last share `average` of the run.
    """

    steps: int
    exploration: float
    final_exploration: float
    starts: float
    step_size: float
    decay: float
    average: float
    seed: int

    def __post_init__(self) -> None:
        for name in "exploration", "final_exploration", "starts", "step_size", "decay", "average":
            if not 0 <= (value := getattr(self, name)) <= 1:
                words = name.replace("_", " ").capitalize()
                raise InputError(f"{words} runs from 0 to 1, not {quoted(value)}.")
        if not self.step_size:
            raise InputError("With a step size of 0, nothing would be learned.")

    def __str__(self) -> str:
        exploration = f"{self.exploration:g}"
        if self.final_exploration != self.exploration:
            exploration += f" to {self.final_exploration:g}"
        decay = f" / visits^{self.decay:g}" if self.decay else ""
        return (
            f"exploration {exploration}, exploring starts {self.starts:g}, "
            f"step size {self.step_size:g}{decay}, average {self.average:g}, seed {self.seed}"
        )


def check_method(method: str) -> str:
    word = method.strip().lower().replace("_", "-").replace(" ", "-")
    if word not in METHODS:
        raise InputError(
            f"There is no method called {quoted(method)}.{suggestion(word, METHODS)} "
            f"Choose {listing(METHODS)}."
        )
    return word


def check_goal(rules: Rules) -> None:
    if rules.goal > MAX_GOAL:
        raise InputError(f"A game can be learned at goals up to {MAX_GOAL}, not {rules.goal:,}.")


def check_steps(steps: float) -> int:
    """The budget as an int. 1e9 will do."""
    if not 1 <= steps <= MAX_STEPS or steps != int(steps):
        raise InputError(f"Steps is a whole number from 1 to {MAX_STEPS:.0e}, not {quoted(steps)}.")
    return int(steps)


def fill_in(
    rules: Rules, method: str, steps: int | None, seed: int | None, chosen: dict[str, float]
) -> Settings:
    """Settings from those that were `chosen`, and defaults that suit the size of the game."""
    states = rules.goal**2 * (rules.goal + 1) // 2
    off_policy = method == "q-learning"
    exploration = chosen.get("exploration", 0.6 if off_policy and states <= 2000 else 0.3)
    # The fewer visits a state can expect, the longer its steps must stay large.
    decay = 0.7 if states <= 2000 or method == "monte-carlo" else 0.5 if states <= 1e5 else 0.35
    defaults = {
        "exploration": exploration,
        # The other two learn the value of their own random moves too, so those have to stop.
        "final_exploration": exploration if off_policy else 0.0,
        "starts": 0.7 if off_policy else 1.0,
        "step_size": 1.0,
        "decay": 0.0 if "step_size" in chosen else decay,
        "average": 0.5,
    }
    return Settings(
        steps=steps or min(_STEPS_A_STATE * states, _MOST_DEFAULT_STEPS),
        seed=draw_seed() if seed is None else whole_number(seed, "The seed"),
        **(defaults | chosen),
    )
