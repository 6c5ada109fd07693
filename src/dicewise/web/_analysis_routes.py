"""Routes for study away from a table: any position, practice, and a player's leaks."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache, partial

from fastapi import APIRouter

from dicewise import coach, michigan, pig
from dicewise._common.narrator import YOU
from dicewise._support.errors import InputError
from dicewise.games import GAMES, Record, Rules
from dicewise.web._access import Finished, TheDevice, TheLobby
from dicewise.web._coach_requests import Position, Practice, Question, RoundSoFar
from dicewise.web._coach_routes import consult_coach, kinds_at
from dicewise.web._limits import MAX_MOVES
from dicewise.web._michigan_json import view_to_json
from dicewise.web._pig import PigWebGame
from dicewise.web._store import Json

router = APIRouter(tags=["Coach"])

_REVIEWED_GAMES, _SEARCHED_GAMES, _MISTAKES = 30, 200, 12


@router.post("/analysis")
async def analyse_a_position(asked: Position, lobby: TheLobby) -> Json:
    """The `hint` for any turn of liar's dice, and its `view`. A `move` is `judged`."""
    told = asked.model_dump(exclude={"game", "rules", "words", "move", "opponents"})

    def work() -> Json:
        _check_length(len(michigan.split_moves(asked.moves)))
        return _answer(coach.read_position(asked.load_rules(), **told), asked, {})

    return await consult_coach(lobby, work)


@router.post("/analysis/next")
def list_what_could_follow(asked: RoundSoFar) -> Json:
    """For entering a round move by move: the `bids` that could come next, and any `pass`.

    It needs no cup, and does not wait for the coach.
    """
    _check_length(len(michigan.split_moves(asked.moves)))
    rules, special = asked.load_rules(), bool(asked.special)
    claims = coach.next_claims(rules, dice=asked.dice, moves=asked.moves, special=special)
    return {
        "bids": [[bid.count, bid.face] for bid in claims if isinstance(bid, michigan.Bid)],
        "pass": michigan.Pass() in claims,
        "words": asdict(rules.words) | {"exact": rules.exact_word},
    }


@router.post("/games/{id}/analysis/{round}/{move}")
async def analyse_a_past_turn(
    round: int, move: int, asked: Question, caller: Finished, lobby: TheLobby
) -> Json:
    """The same as `/analysis` for anyone's move in a finished game, with its earlier showdowns."""
    names = [*caller.table.names]
    view = coach.turn_at(caller.table.progress.play.record(names), round, move)
    if not isinstance(view, michigan.View):
        raise InputError("This is for liar's dice. For a Pig game, see the explorer.")
    _check_length(len(view.history))
    if view.seat == caller.seat:
        names[view.seat] = YOU
    position, kinds = coach.Position(view, names=tuple(names)), kinds_at(caller.table)
    return await consult_coach(lobby, lambda: _answer(position, asked, kinds))


@router.get("/drills")
async def list_the_drills() -> list[Json]:
    """The kinds of position that `/practice` sets, each with the `games` that it suits."""
    return [
        {
            "name": drill.name,
            "title": drill.title,
            "is_habit": drill.is_habit,
            "usual_game": drill.usual_game.name,
            "games": [name for name, rules in GAMES.items() if drill.suits(rules)],
        }
        for drill in coach.DRILLS.values()
    ]


@router.post("/practice")
async def set_a_practice_position(asked: Practice, lobby: TheLobby) -> Json:
    """A fresh position's `view`, and its `best` move. A `move` is `judged`.

    In liar's dice it also has the `position`, as `/analysis` takes it.
    """
    rules, dice = asked.load_game(), tuple(asked.dice) if asked.dice else None

    def work() -> Json:
        turn = _fresh(rules, asked.only, asked.players, dice, asked.seed)
        judged = asked.move and coach.judge(turn, asked.move.read()).to_json()
        found = {"best": coach.hint(turn).options[0].to_json(), "judged": judged}
        if isinstance(turn, coach.Position):
            return found | {"view": _view_of(turn), "position": coach.as_typed(turn.view)}
        return found | {"view": _pig_view_of(turn), "position": None}

    return await consult_coach(lobby, work)


@lru_cache(maxsize=256)
def _fresh(
    rules: Rules, only: str, players: int | None, dice: tuple[int, ...] | None, seed: int
) -> coach.Position | pig.State:
    return next(coach.practice(rules, only=only, players=players, dice=dice, seed=seed))


@router.get("/leaks")
async def find_your_leaks(device: TheDevice, lobby: TheLobby) -> Json:
    """Accuracy, costly habits and the worst `mistakes`, over this token's last 30 finished games.

    Each leak has the fields for its `practice`. Guided games and a stand-in's moves are left out.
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
    marked = [(id, m) for id, moves in games for m in moves if m.judgement.played.is_marked_down]
    worst = sorted(marked, key=lambda each: -each[1].judgement.loss)[:_MISTAKES]
    found = coach.leaks(games)
    return found.to_json() | {
        "leaks": [leak.to_json() | {"practice": _practice_for(leak)} for leak in found.leaks],
        "mistakes": [{"game": id} | move.to_json() for id, move in worst],
    }


def _practice_for(leak: coach.Leak) -> Json:
    """What to ask of `/practice`: the leak's drill, in the game of its worst move."""
    position = leak.positions[0][1].position
    if isinstance(position, pig.State):
        return {"only": leak.drill, "game": position.rules.name, "goal": position.rules.goal}
    table = {"only": leak.drill, "players": len(position.seats_in)}
    return michigan.rules_to_json(position.rules) | table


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


def _answer(position: coach.Position, asked: Question, known: dict[int, str]) -> Json:
    view, names, kinds = position.view, position.names, asked.opponents or known
    narrator = michigan.Commentary(names, rules=view.rules)
    judged = asked.move and coach.judge(position, asked.move.read(), opponents=kinds)
    return {
        "position": coach.as_typed(view, [None if name == YOU else name for name in names]),
        "view": _view_of(position),
        "told": [narrator.move(each, view.history[:n]) for n, each in enumerate(view.history)],
        "hint": coach.hint(position, opponents=kinds).to_json(),
        "judged": judged and judged.to_json(),
    }


def _view_of(position: coach.Position) -> Json:
    view, names = position.view, position.names
    return view_to_json(view, names, {}) | _seats(view.seat, names)


def _pig_view_of(state: pig.State) -> Json:
    game, names = pig.Game(pig.Record(state.rules, ("", ""))), (YOU, "Player 2")
    game.state = state
    about = {"family": PigWebGame.family, "title": state.rules.title}
    return PigWebGame(game).view(0, names, {}, started=True) | _seats(0, names) | about


def _seats(seat: int, names: Sequence[str]) -> Json:
    return {"seat": seat, "players": [{"name": name} for name in names], "started": True}
