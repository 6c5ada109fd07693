"""What it takes to be a player of liar's dice."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from random import Random
from typing import Protocol

from dicewise._support.snapshot import snapshot
from dicewise.michigan import Move, Rules, View

MOVE_SECONDS = 5.0
"""The time that an agent in a process of its own has for a move, unless it is given more."""


class Agent(Protocol):
    """Anything with `act`. It may also have any of the hooks of `BaseAgent`.

    With an `interrupt(view)`, it is asked whenever it may make the exact call out of turn, and
    returns true to make it.
    """

    def act(self, view: View) -> Move:
        """Choose a move. Called only on the agent's turn."""


class BaseAgent(ABC):
    """An agent with its own generator, `rng`, and hooks that do nothing."""

    learns: bool | None = None
    """Whether one game changes how it plays the next. Unless it says, the arena finds out."""

    def __init__(self, seed: int | None = None) -> None:
        self.rng = Random(seed)

    def new_game(self, seed: int) -> None:
        """Called before each game. Take all randomness from `seed`, and the game will repeat."""
        self.rng = Random(seed)

    @abstractmethod
    def act(self, view: View) -> Move:
        """Choose a move. Called only on the agent's turn."""

    def observe(self, view: View) -> None:  # noqa: B027
        """Called before each move of another player, and once when the game is over."""

    def check_rules(self, rules: Rules) -> None:  # noqa: B027
        """Called before it is seated. Raise `InputError` to refuse a game that it cannot play."""

    def check_table(self, rules: Rules, dice: tuple[int, ...]) -> None:  # noqa: B027
        """The same, with the dice that each seat starts with."""

    def close(self) -> None:  # noqa: B027
        """Called when no more games will come."""


def call_hook(agent: Agent, hook: str, *args: object) -> None:
    """Call an optional hook, if the agent has it."""
    if method := getattr(agent, hook, None):
        method(*args)


def watches(agent: Agent) -> bool:
    """Whether the agent has any use for `observe`, whose views take time to build."""
    hook = getattr(agent, "observe", None)
    return hook is not None and getattr(hook, "__func__", None) is not BaseAgent.observe


def interrupts(agent: object) -> bool:
    """Whether it is to be asked about calls out of turn."""
    return callable(getattr(agent, "interrupt", None))


def has_policy(agent: object) -> bool:
    return any(callable(getattr(agent, name, None)) for name in ("policy", "policy_for_cups"))


def learns(agent: object) -> bool | None:
    """What the agent says of itself, if anything."""
    said = getattr(agent, "learns", None)
    return None if said is None else bool(said)


def memory_of(agent: object, seed: int | None, modules: Collection[str] = ()) -> bytes:
    """A digest of an agent's state as a game starts, apart from its generators and its `seed`."""
    if not hasattr(agent, "__dict__"):
        return snapshot(agent, modules)
    state = {name: v for name, v in vars(agent).items() if not (type(v) is int and v == seed)}
    return snapshot(state, modules)
