"""Routes for learning: hints, the review of a finished game, and the Pig explorer."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Annotated, TypeVar

from fastapi import APIRouter, Query

from dicewise import coach, games, michigan, pig
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.web._access import Finished, Seated, TheLobby
from dicewise.web._coach_requests import OPPONENTS_HELP, Retry
from dicewise.web._guide import Lesson, script, scripted_moves
from dicewise.web._limits import MAX_GOAL, RefusedError
from dicewise.web._lobby import Lobby
from dicewise.web._pig import policy_map, turn_advice
from dicewise.web._store import Json
from dicewise.web._table import LiveTable

router = APIRouter(tags=["Coach"])

_T = TypeVar("_T")
_Goal = Annotated[int | None, Query(ge=1, le=MAX_GOAL)]
_Opponents = Annotated[str | None, Query(max_length=100, description=OPPONENTS_HELP)]
_reviewed: dict[tuple[str, int], float] = {}
"""By game and seat, how far each review that is under way has come."""
_delays: dict[object, str] = {}
"""For each of the coach's jobs that is held up, the reason."""


async def consult_coach(lobby: Lobby, work: Callable[[], _T]) -> _T:
    """Queue some work for the coach. `/coach` tells of any compiling that holds it up."""

    def watched() -> _T:
        try:
            with coach.when_compiling(partial(_delays.setdefault, work)):
                return work()
        finally:
            _delays.pop(work, None)

    return await lobby.work_queue.do(watched)


@router.get("/coach")
async def see_why_the_coach_is_slow() -> Json:
    """While the coach compiles its play-outs, `delay` says so. Otherwise it is null."""
    return {"delay": next(iter(_delays.copy().values()), None)}


@router.get("/games/{id}/hint")
async def ask_the_coach(caller: Seated, lobby: TheLobby, opponents: _Opponents = None) -> Json:
    """The best few moves, worked out from this seat's view alone."""
    table = caller.table
    if not table.setup.coach:
        raise RefusedError(403, "This table was set up without the coach.")
    table.check_turn(caller.seat)
    progress, names = table.progress, table.names
    position, kinds = progress.play.position(caller.seat), opponents or kinds_at(table)
    hint = await consult_coach(lobby, lambda: coach.hint(position, names, opponents=kinds))
    return hint.to_json() | {"version": progress.version}


@router.get("/games/{id}/review")
async def review_your_game(caller: Finished, lobby: TheLobby) -> Json:
    """The chance of winning through the game, this seat's moves graded, and luck against error.

    A move that a stand-in made names it in `by`. A guided game's review starts where its script
    was left.
    """
    table, progress = caller.table, caller.table.progress
    record, kinds = progress.play.record(table.names), tuple(kinds_at(table).items())
    review = await consult_coach(
        lobby,
        lambda: _review(table.id, record, caller.seat, kinds, scripted_moves(table.setup, record)),
    )
    if review.ending == "stop":  # A finished game's record stops short only if someone resigned.
        review = replace(review, ending="resignation")
    own = (move for move in review.moves if (move.round, move.move) not in progress.stand_ins)
    answer: Json = review.to_json() | {"headline": coach.headline(own)}
    for move in answer["moves"]:
        move["by"] = progress.stand_ins.get((move["round"], move["move"]))
    return answer


@router.get("/games/{id}/review/progress")
async def see_how_far_the_review_is(caller: Finished) -> Json:
    """The share that is `done` of a review that is under way, or else null."""
    return {"done": _reviewed.get((caller.table.id, caller.seat))}


@lru_cache(maxsize=32)
def _review(
    id: str, record: games.Record, seat: int, kinds: tuple[tuple[int, str], ...], after: int
) -> coach.Review:
    def report(done: float, total: float) -> None:
        _reviewed[id, seat] = done / total

    try:
        return coach.review(record, seat, opponents=dict(kinds), after=after, progress=report)
    finally:
        _reviewed.pop((id, seat), None)


def kinds_at(table: LiveTable) -> dict[int, str]:
    """The champion's seats. A stand-in's counts only in play: it did not make every move."""
    return {
        number: "champion"
        for number, seat in enumerate(table.seats)
        if seat.agent == "champion" and not (seat.person and table.over)
    }


@router.get("/games/{id}/review/{round}/{move}")
async def see_a_past_position(round: int, move: int, caller: Finished) -> Json:
    """This seat's view just before a move, with all the `cups`, which the record has too.

    Rounds, and the moves of each, count from 1.
    """
    progress, names = caller.table.progress, caller.table.names
    play = progress.play.before(round, move)
    seen = (play.position(seat) for seat in range(len(names)))
    cups = [list(view.cup) for view in seen if isinstance(view, michigan.View)]
    return play.view(caller.seat, names, progress.stand_ins, started=True) | {"cups": cups}


@router.post("/games/{id}/review/{round}/{move}")
async def try_a_move_again(
    round: int, move: int, asked: Retry, caller: Finished, lobby: TheLobby
) -> Json:
    """The grade that another move would have had. The game itself does not change."""
    names, attempt = caller.table.names, asked.move.read()
    position = coach.turn_at(caller.table.progress.play.record(names), round, move)
    if (position.seat if isinstance(position, michigan.View) else position.turn) != caller.seat:
        raise RefusedError(409, "That move was another player's.")
    kinds = kinds_at(caller.table)
    judged = await consult_coach(
        lobby, lambda: coach.judge(position, attempt, names, opponents=kinds)
    )
    return judged.to_json()


@router.get("/games/{id}/lessons")
async def read_the_lessons(caller: Seated) -> list[Lesson]:
    """A guided game's lessons, in order. Any other game has none."""
    setup = caller.table.setup
    return script(setup).lessons if setup.guided else []


@router.get("/policy/{game}")
async def see_the_optimal_policy(game: str, lobby: TheLobby, goal: _Goal = None) -> Json:
    """A Pig game's `hold` table, and the chance to `win`, by score and opponent's score."""
    rules = _pig_rules(game, goal)
    return await lobby.work_queue.do(lambda: policy_map(game, rules.goal))


@router.get("/policy/{game}/{score}/{opponent}")
async def see_one_turn(
    game: str, score: int, opponent: int, lobby: TheLobby, goal: _Goal = None
) -> list[Json]:
    """At each turn total: the best `action`, and the chance of winning after `roll` and `hold`."""
    rules = _pig_rules(game, goal)
    return await lobby.work_queue.do(lambda: turn_advice(game, rules.goal, score, opponent))


def _pig_rules(game: str, goal: int | None) -> pig.Rules:
    if game not in pig.GAMES:
        raise InputError(f"{quoted(game)} is not {listing(pig.GAMES)}.")
    return pig.load_rules(game, goal)
