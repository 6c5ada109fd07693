"""Routes for study away from a table: any position, practice, and a player's leaks."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Annotated

from fastapi import APIRouter, Query

from dicewise import coach, michigan
from dicewise._support.errors import InputError
from dicewise.games import Record
from dicewise.web._access import Finished, TheDevice, TheLobby
from dicewise.web._coach_routes import consult_coach, kinds_at
from dicewise.web._limits import MAX_MOVES
from dicewise.web._michigan_json import view_to_json
from dicewise.web._requests import Position, Question
from dicewise.web._store import Json

router = APIRouter(tags=["Coach"])

_REVIEWED_GAMES, _SEARCHED_GAMES, _MISTAKES = 30, 200, 12


@router.post("/analysis")
async def analyse_a_position(asked: Position, lobby: TheLobby) -> Json:
    """The `hint` for any turn of liar's dice, and its `view`. A `move` is `judged`."""
    told = asked.model_dump(exclude_none=True, exclude={"move", "opponents"})
    game: Json = {name: told.pop(name) for name in ("game", "rules", "words") if name in told}

    def work() -> Json:
        _check_length(len(michigan.split_moves(asked.moves)))
        position = coach.read_position(michigan.rules_from_json(game), **told)
        return _answer(position, position.names, asked, {})

    return await consult_coach(lobby, work)


@router.post("/games/{id}/analysis/{round}/{move}")
async def analyse_a_past_turn(
    round: int, move: int, asked: Question, caller: Finished, lobby: TheLobby
) -> Json:
    """The same for anyone's turn in a finished game, with its earlier showdowns."""
    names = caller.table.names
    view = coach.turn_at(caller.table.progress.play.record(names), round, move)
    if not isinstance(view, michigan.View):
        raise InputError("This is for liar's dice. For a Pig game, see the explorer.")
    _check_length(len(view.history))
    kinds = kinds_at(caller.table)
    return await consult_coach(lobby, lambda: _answer(coach.Position(view), names, asked, kinds))


@router.get("/practice")
async def draw_a_practice_position(
    lobby: TheLobby,
    game: str = "michigan",
    players: Annotated[int, Query(ge=michigan.MIN_PLAYERS, le=michigan.MAX_PLAYERS)] = 2,
) -> Json:
    """A fresh position in which one move is clearly best, as `/analysis` takes it."""
    fresh = coach.practice(michigan.rules_from_json({"game": game}), players=players)
    return await consult_coach(lobby, lambda: coach.as_typed(next(fresh).view))


@router.get("/leaks")
async def find_your_leaks(device: TheDevice, lobby: TheLobby) -> Json:
    """Accuracy, costly habits and the worst `mistakes`, over this token's last 30 finished games.

    Guided games and a stand-in's moves are left out.
    """
    held, games = device.holder, []
    stored = await lobby.store.games_of(held, _SEARCHED_GAMES)
    finished = [game for game in stored if game.winner is not None and not game.setup.guided]
    for game in reversed(finished[:_REVIEWED_GAMES]):
        table, seat = await lobby.find(game.id), [s.holder for s in game.seats].index(held)
        record, stand_ins = table.progress.play.record(table.names), table.progress.stand_ins
        # A game at a time, so that a hint at another table does not wait for them all.
        kinds = tuple(kinds_at(table).items())
        graded = await consult_coach(lobby, partial(_graded_moves, record, seat, kinds))
        games.append((game.id, [m for m in graded if (m.round, m.move) not in stand_ins]))
    slips = [(id, move) for id, moves in games for move in moves if move.judgement.played.is_slip]
    worst = sorted(slips, key=lambda slip: -slip[1].judgement.loss)[:_MISTAKES]
    mistakes = [{"game": id} | move.to_json() for id, move in worst]
    return coach.leaks(games).to_json() | {"mistakes": mistakes}


@lru_cache(maxsize=4 * _REVIEWED_GAMES)
def _graded_moves(
    record: Record, seat: int, kinds: tuple[tuple[int, str], ...]
) -> tuple[coach.GradedMove, ...]:
    return coach.graded_moves(record, seat, opponents=dict(kinds))


def _check_length(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(
            f"This server analyses a round of up to {MAX_MOVES} moves, not {moves}. "
            "The command dicewise hint takes any."
        )


def _answer(
    position: coach.Position, names: Sequence[str], asked: Question, known: dict[int, str]
) -> Json:
    kinds = asked.opponents or known
    view, move = position.view, asked.move and michigan.move_from_json(asked.move.to_json())
    seats = {"seat": view.seat, "players": [{"name": name} for name in names], "started": True}
    return {
        "position": coach.as_typed(view),
        "view": view_to_json(view, names, {}) | seats,
        "hint": coach.hint(position, names, opponents=kinds).to_json(),
        "judged": move and coach.judge(position, move, names, opponents=kinds).to_json(),
    }
