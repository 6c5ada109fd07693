"""Routes for learning: hints, the review of a finished game, and the Pig explorer."""

from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query

from dicewise import coach, pig
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted
from dicewise.web._access import Finished, Seated, TheLobby
from dicewise.web._limits import MAX_GOAL, RefusedError
from dicewise.web._pig import policy_map, turn_advice
from dicewise.web._schemas import Attempt
from dicewise.web._store import Json

router = APIRouter(tags=["Coach"])

_Goal = Annotated[int | None, Query(ge=1, le=MAX_GOAL)]
_review = lru_cache(maxsize=32)(coach.review)


@router.get("/games/{id}/hint")
async def ask_the_coach(caller: Seated, lobby: TheLobby) -> Json:
    """The best few moves, worked out from this seat's view alone."""
    table = caller.table
    if not table.setup.coach:
        raise RefusedError(403, "This table was set up without the coach.")
    table.check_turn(caller.seat)
    position, names, version = table.play.position(caller.seat), table.names, table.version
    hint = await lobby.work_queue.do(lambda: coach.hint(position, names))
    return hint.to_json() | {"version": version}


@router.get("/games/{id}/review")
async def review_your_game(caller: Finished, lobby: TheLobby) -> Json:
    """The chance of winning through the game, this seat's moves graded, and luck against error."""
    record = caller.table.play.record(caller.table.names)
    return await lobby.work_queue.do(lambda: _review(record, caller.seat).to_json())


@router.get("/games/{id}/review/{round}/{move}")
async def see_a_past_position(round: int, move: int, caller: Finished) -> Json:
    """This seat's view just before a move. Rounds, and the moves of each, count from 1."""
    table = caller.table
    return table.play.before(round, move).view(caller.seat, table.names, started=True)


@router.post("/games/{id}/review/{round}/{move}")
async def try_a_move_again(
    round: int, move: int, asked: Attempt, caller: Finished, lobby: TheLobby
) -> Json:
    """The grade that another move would have had. The game itself does not change."""
    play, names = caller.table.play.before(round, move), caller.table.names
    if play.turn != caller.seat:
        raise RefusedError(409, "That move was another player's.")
    position, attempt = play.position(caller.seat), play.read(asked.move)
    return await lobby.work_queue.do(lambda: coach.judge(position, attempt, names).to_json())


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
