"""The one loop that plays any game, for the terminal, the arena, the adapters and the web."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from time import perf_counter
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from dicewise.games._registry import Record

_View = TypeVar("_View")
_Move = TypeVar("_Move")
_Result = TypeVar("_Result")
_Taken = TypeVar("_Taken", contravariant=True)
_Given = TypeVar("_Given", covariant=True)
_Shown = TypeVar("_Shown", covariant=True)


class Game(Protocol[_Shown, _Taken, _Given]):
    """A game in progress, by its types of view, move and result. Each family has a `Game`.

    If moves can be made out of turn, it also has `interruptions`: a dict from each seat that may
    now make one, in the order that they are asked, to that move.
    """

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
    """If it has an `observe(view)`, it is shown the game before others' moves, and at the end.

    If it has an `interrupt(view)`, it is asked whenever it may move out of turn.
    """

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
    """Play on until the game ends, or comes to a seat with no player: the caller moves for that.

    Before each move, and before it returns, the others are offered their moves out of turn.
    """
    watchers, interrupters = _hooks(players, "observe"), _hooks(players, "interrupt")
    while True:
        seat = game.turn
        for other, observe in watchers.items():
            if other != seat:
                observe(game.view(other))
        if interrupters and (turn := _interruption(game, interrupters)):
            yield turn
            continue
        if seat is None or (player := players[seat]) is None:
            return
        view, started = game.view(seat), perf_counter()
        move = player.act(view)
        seconds = perf_counter() - started
        yield Turn(seat, view, move, game.play(move), seconds)


def _hooks(players: Sequence[object], name: str) -> dict[int, Callable[[Any], Any]]:
    hooks = (getattr(player, name, None) for player in players)
    return {seat: hook for seat, hook in enumerate(hooks) if hook}


def _interruption(
    game: Game[_View, _Move, _Result], interrupters: Mapping[int, Callable[[_View], bool]]
) -> Turn[_View, _Move, _Result] | None:
    """The move of the first who wants to make one out of turn."""
    for seat, move in getattr(game, "interruptions", {}).items():
        if seat in interrupters:
            view, started = game.view(seat), perf_counter()
            if interrupters[seat](view):
                seconds = perf_counter() - started
                return Turn(seat, view, move, game.play(move), seconds)
    return None
