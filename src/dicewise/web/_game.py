"""What a table needs of a game, whichever family it is from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Protocol, Self, TypeVar

from dicewise import michigan, pig
from dicewise._common.narrator import Narrator
from dicewise.web._seats import Setup, agent_title
from dicewise.web._store import Json

_Narrator = TypeVar("_Narrator", bound=Narrator)

# The reason for any agent's forfeit. The real one may quote its cup, or a path on the server.
NO_MOVE = "no legal move in time"
RESIGNED = "resigned"
"""The reason for the forfeits that take a resigned player out of the game."""

StandIns = Mapping[tuple[int, int], str]
"""The agent behind each move that was made for a person, by round and move. Both count from 1."""


class WebGame(Protocol):
    """A game at one moment. A move makes a new one, which counts only once it is stored."""

    family: ClassVar[str]

    @classmethod
    def opening(cls, setup: Setup, players: int) -> Json:
        """The first entry in a new game's log."""

    @classmethod
    def restore(cls, setup: Setup, log: Sequence[Json]) -> Self: ...

    @property
    def turn(self) -> int | None:
        """None only when the game is over."""

    @property
    def winner(self) -> int | None: ...

    @property
    def beats(self) -> float:
        """How long people need to take in the last move, as a multiple of the table's pace."""

    @property
    def showdowns(self) -> int:
        """How many rounds have ended."""

    @property
    def interrupters(self) -> Sequence[int]:
        """The seats that may move out of turn now."""

    def is_out(self, seat: int) -> bool: ...

    def read(self, data: Json) -> Any:
        """The move that the person on turn has sent. Raises `InputError` unless it is legal."""

    def read_interruption(self, seat: int, data: Json) -> Any:
        """The move that one of the `interrupters` has sent, or None unless it is theirs to make."""

    def mover(self, move: Any) -> int:
        """The seat that would make this move."""

    def forfeit(self, reason: str) -> Any:
        """The move that gives up a turn. Raises `InputError` if the game has none."""

    def after(self, move: Any) -> tuple[Self, Json]:
        """The game after a move, and the log's entry for it, with every die that it rolled."""

    def view(
        self, seat: int, names: Sequence[str], stand_ins: StandIns, *, started: bool, since: int = 0
    ) -> Json:
        """All that a seat may know. Until the game has `started`, that is none of its dice.

        The showdowns of the first `since` rounds are left out.
        """

    def moves(self, seat: int, names: Sequence[str], stand_ins: StandIns) -> list[Json]:
        """Every move so far, as a view has them."""

    def position(self, seat: int) -> michigan.View | pig.State:
        """What the coach is told, which is no more than the seat knows."""

    def record(self, names: Sequence[str]) -> michigan.Record | pig.Record: ...

    def before(self, round: int, move: int) -> Self:
        """The game just before a move. Both count from 1, and a Pig game is one round."""

    def load_agent(self, spec: str) -> Any:
        """A new agent for this game. May be slow."""

    def watched(self, agents: Sequence[Any]) -> bool:
        """Whether any of the agents, by seat, wants to see this moment, or may move, off turn."""

    def consult(self, agents: Sequence[Any]) -> Any:
        """Let the agents look. Return the move of the first that makes one. May be slow."""


def crediting(narrator: _Narrator, seat: int, stand_in: str | None) -> _Narrator:
    """A narrator who gives a seat's move to whoever made it: "Odds, for Ann, passes"."""
    if stand_in is None:
        return narrator
    names, is_you = list(narrator.names), seat == narrator.you
    names[seat] = f"{agent_title(stand_in)}, for {'you' if is_you else names[seat]},"
    return replace(narrator, names=names, you=None if is_you else narrator.you)
