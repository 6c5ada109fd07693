"""`ChampionAgent`'s moves in many of the batch engine's games at once, solved rounds included."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

from dicewise.champion._champion import ChampionAgent
from dicewise.champion._policy import menu_chances
from dicewise.champion._solved import solved_draw
from dicewise.champion._weights import Weights
from dicewise.champion.network import Floats, Games, choose, in_parts, moves_for
from dicewise.equilibrium import Endgame, mix_after
from dicewise.michigan import Bid, Challenge, Exact, Move, Pass, Rules, all_cups
from dicewise.michigan.batch import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.compiled import Numbers
from dicewise.michigan.batch.position import LOG, faces_of, take, tally_of


def batch_moves(agent: ChampionAgent, rules: Rules, games: Games, rows: Numbers) -> Numbers:
    """For each row, a move's number and the tally that it pushes, drawn by the game's own dice."""
    position, moves = take(games, rows), np.empty((len(rows), 2), np.int64)
    solved = list(_solved_turns(agent, rules, position)) if agent.endgames else []
    others = np.setdiff1d(np.arange(len(rows)), [row for row, _, _ in solved])
    for some, features, seen in in_parts(position, others):
        chances = menu_chances(agent.weights, agent.daring, features, seen)
        moves[some] = moves_for(seen, choose(games, rows[some], chances))
    if solved:
        chances = np.zeros((len(solved), max(len(turn[1]) for turn in solved)), np.float32)
        for padded, (_, _, shares) in zip(chances, solved, strict=True):
            padded[: len(shares)] = shares
        choices = choose(games, rows[[row for row, _, _ in solved]], chances)
        for (row, numbers, _), choice in zip(solved, choices, strict=True):
            moves[row] = numbers[choice]
    return moves


def _solved_turns(
    agent: ChampionAgent, rules: Rules, games: Games
) -> Iterator[tuple[int, Numbers, Floats]]:
    """Each game that is in a solved round: its row, the mover's moves, and their chances."""
    # No solution lets a round run as long as the log.
    rows = np.flatnonzero((games["players_in"] == 2) & (games["moves"] <= LOG))
    if rules.push:
        rows = rows[games["dice_in_play"][rows] <= 3]
    if not len(rows):
        return
    small, own = take(games, rows), np.arange(len(rows))
    mover, left = small["turn"], np.nonzero(small["dice"])[1].reshape(-1, 2)
    opener = np.where(small["moves"] > 0, small["log_seat"][:, 0], mover)
    seats = opener, left.sum(1) - opener
    columns = [
        small[name][own, seat] for name in ("pushed", "dice", "lives_left") for seat in seats
    ]
    columns += [*(small["exact_used"] >> seat & 1 for seat in seats), small["starting_dice"]]
    logs = np.stack([small[f"log_{name}"] for name in ("count", "face", "push")], axis=2)
    tables, cups = np.column_stack(columns).tolist(), small["cups"][own, mover].tolist()
    for n, moves in enumerate(small["moves"].tolist()):
        log = logs[n, :moves].tobytes()
        if solved := _solved_turn(agent.weights, agent.daring, rules, log, *tables[n]):
            yield rows[n], solved[0], solved[1][_place_of(cups[n])]


@lru_cache(5_000)
def _solved_turn(
    weights: Weights, daring: float | None, rules: Rules, log: bytes, *table: int
) -> tuple[Numbers, Floats] | None:
    """The moves that some cup makes and, at [cup, move], their chances."""
    pushed, dice, lives, spent = zip(table[:-1:2], table[1::2], strict=True)
    sizes: dict[str, Any] = {
        "dice": dice,
        "lives": lives if rules.lives else None,
        "starting_dice": table[-1],
    }
    game = Endgame(**sizes, exact=(not spent[0], not spent[1]), rules=rules)
    if not (draw := solved_draw(game, weights, daring)):
        return None
    # With so few dice, a seat pushes only once.
    history = [
        Bid(count, face, faces_of(pushed[n % 2]) if push else ()) if face else Pass()
        for n, (count, face, push) in enumerate(zip(log[::3], log[1::3], log[2::3], strict=True))
    ]
    moves, mix = mix_after(draw, history)
    made = np.flatnonzero(mix.any(axis=1)).tolist()
    return np.array([_numbers(moves[n]) for n in made]), mix[made].T.astype(np.float32)


@cache
def _place_of(tally: int) -> int:
    cup = faces_of(tally)
    return all_cups(len(cup)).column[cup]


@cache
def _numbers(move: Move) -> tuple[int, int]:
    if isinstance(move, Bid):
        return FIRST_BID + 6 * (move.count - 1) + move.face - 1, tally_of(move.push)
    return {Challenge: CHALLENGE, Exact: EXACT, Pass: PASS}[type(move)], 0
