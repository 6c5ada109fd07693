"""The one loop that plays any game, for the terminal, the arena, the adapters and the web."""

from collections.abc import Iterator, Sequence
from time import perf_counter
from typing import Generic, NamedTuple, Protocol, TypeVar

from dicewise.games._registry import Record

_View = TypeVar("_View")
_Move = TypeVar("_Move")
_Result = TypeVar("_Result")
_Taken = TypeVar("_Taken", contravariant=True)
_Given = TypeVar("_Given", covariant=True)
_Shown = TypeVar("_Shown", covariant=True)


class Game(Protocol[_Shown, _Taken, _Given]):
    """A game in progress, by its types of view, move and result. Each family has a `Game`."""

    @property
    def turn(self) -> int | None:
        """The seat to move. None only when the game is over."""

    @property
    def winner(self) -> int | None: ...

    @property
    def record(self) -> Record: ...

    def view(self, seat: int) -> _Shown:
        """All that a seat may know."""

    def play(self, move: _Taken) -> _Given:
        """Move for the seat on turn, or raise `IllegalMoveError` and change nothing."""


class Player(Protocol[_Taken, _Given]):
    """If it has an `observe(view)`, it is shown the game before others' moves, and at the end."""

    def act(self, view: _Taken) -> _Given: ...


class Turn(NamedTuple, Generic[_View, _Move, _Result]):
    """A move that has been made: what its maker saw, what came of it, and the time to choose it."""

    seat: int
    view: _View
    move: _Move
    result: _Result
    seconds: float


def referee(
    game: Game[_View, _Move, _Result], players: Sequence[Player[_View, _Move] | None]
) -> Iterator[Turn[_View, _Move, _Result]]:
    """Play on until the game ends, or comes to a seat with no player: the caller moves for that."""
    hooks = (getattr(player, "observe", None) for player in players)
    watchers = [(seat, observe) for seat, observe in enumerate(hooks) if observe]
    while True:
        seat = game.turn
        for other, observe in watchers:
            if other != seat:
                observe(game.view(other))
        if seat is None or (player := players[seat]) is None:
            return
        view, started = game.view(seat), perf_counter()
        move = player.act(view)
        seconds = perf_counter() - started
        yield Turn(seat, view, move, game.play(move), seconds)
