"""Routes for looking at the solved games: any decision of any round, and the cheat sheets."""

import math
import re
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query

from dicewise import equilibrium
from dicewise._support.errors import InputError
from dicewise._support.text import listing, quoted, suggestion
from dicewise.michigan import Bid, Floats, Move, Pass, Rules, move_to_json
from dicewise.web._access import TheLobby
from dicewise.web._store import Json

router = APIRouter(tags=["Solved games"])

_LONGEST_LINE = 2000
Pair = Annotated[str | None, Query(description="The opener's and the responder's, such as `2,1`.")]


@router.get("/solutions")
async def list_the_solved_games(lobby: TheLobby) -> Json:
    """The heads-up `games` that are solved, each with the `dice` of its solved rounds."""
    return await lobby.work_queue.do(
        lambda: {"games": [*map(_game_to_json, equilibrium.shipped_rules().values())]}
    )


@router.get("/solutions/{game}")
async def look_at_a_solved_round(
    game: str,
    lobby: TheLobby,
    dice: Pair = None,
    lives: Pair = None,
    exacts: Pair = None,
    after: Annotated[str, Query(max_length=_LONGEST_LINE, description="Such as `3x6,4x2`.")] = "",
    face: int | None = None,
) -> Json:
    """The decision `after` some bids: its `moves`, its cups in `groups` by how many of a `face`
    they hold, and the `reads` that each side's moves allow. By default, the largest round."""

    def work() -> Json:
        rules = _solved_rules(game)
        opener, responder = _pair("exacts", exacts) or (1, 1)
        if max(opener, responder) > 1:
            raise InputError("A player has 0 or 1 exacts.")
        wanted = equilibrium.Endgame(
            dice=_pair("dice", dice) or max(equilibrium.shipped_dice(rules)),
            exact=(bool(opener), bool(responder)),
            lives=_pair("lives", lives),
            rules=rules,
        )
        solution = equilibrium.shipped_solution(wanted)
        return _round_to_json(wanted, solution) | _grid_to_json(solution.grid(after), face)

    return await lobby.work_queue.do(work)


@router.get("/solutions/{game}/cheat-sheet")
async def read_a_cheat_sheet(game: str, lobby: TheLobby) -> Json:
    """One page of rules for a game that is solved whole, and the `record` of an agent that follows
    it. Each of the `steps` has `cells`, by your own `dice` and then the other player's."""

    def work() -> Json:
        sheet = equilibrium.cheat_sheet(_solved_rules(game))
        steps = [
            {"title": title, "text": text, "cells": [[*map(_cell, row)] for row in cells]}
            for title, text, cells in sheet.steps
        ]
        words = {"preamble": sheet.preamble, "record": sheet.record}
        return {"dice": sheet.dice, "steps": steps} | words

    return await lobby.work_queue.do(work)


def _solved_rules(name: str) -> Rules:
    known = equilibrium.shipped_rules()
    if name not in known:
        raise InputError(
            f"No game called {quoted(name)} is solved.{suggestion(name, known)} "
            f"Choose {listing(known)}."
        )
    return known[name]


def _pair(name: str, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r" *([0-9])[ ,]+([0-9]) *", text)):
        raise InputError(f"`{name}` is two numbers, such as 2,1, not {quoted(text)}.")
    return int(found[1]), int(found[2])


def _game_to_json(rules: Rules) -> Json:
    return {
        "name": rules.name,
        "title": rules.title,
        "rules": None if rules.is_named_set else rules.options,
        "words": {"one": rules.words.one, "ones": rules.words.ones},
        "dice": equilibrium.shipped_dice(rules),
        "lives": rules.lives,
        "has_exacts": rules.exact == "once",
        "has_cheat_sheet": rules.name in equilibrium.cheat_sheets(),
    }


def _round_to_json(game: "equilibrium.Endgame", solution: "equilibrium.Solution") -> Json:
    def rounded_up(bound: float) -> float:
        return math.ceil(1000 * bound) / 1000

    bounds = solution.best_responses
    return {
        "dice": game.dice,
        "lives": game.lives,
        "exacts": [*map(int, game.exact)],
        "value": solution.value,
        "exploitability": rounded_up(solution.exploitability),
        "best_responses": bounds and [*map(rounded_up, bounds)],
    }


def _grid_to_json(grid: "equilibrium.Grid", face: int | None) -> Json:
    def named(move: Move) -> Json:
        return {"move": move_to_json(move), "name": grid.name(move), "typed": _typed(move)}

    def made(shares: Floats) -> list[tuple[int, float]]:
        """Places in `moves`, commonest first, each with its share."""
        order = np.argsort(-shares, kind="stable").tolist()
        return [(row, float(shares[row])) for row in order if shares[row] > equilibrium.RARE]

    def cup(column: int) -> Json:
        held, shares = grid.held[column], grid.probabilities[:, column]
        return {"dice": grid.cups[column], "held": held, "moves": made(shares)}

    figures = zip(grid.moves, grid.shares.tolist(), grid.shares_by_matching.tolist(), strict=True)
    return {
        "seat": grid.seat,
        "after": [*map(named, grid.after)],
        "reach": grid.reach,
        "how_often": grid.how_often,
        "moves": [
            named(move) | {"share": share, "is_rare": share <= equilibrium.RARE, "matching": parts}
            for move, share, parts in figures
        ],
        "face": grid.face if face is None else face,
        "groups": [
            {"faces": group.faces, "count": group.dice, "held": group.held}
            | {"moves": made(group.shares), "cups": [*map(cup, group.columns)]}
            for group in grid.groups(face)
        ],
        "reads": [read.to_json() for read in grid.reads],
    }


def _typed(move: Move) -> str | None:
    """As `after` takes it. A call ends the round, so nothing comes after one."""
    if isinstance(move, Bid):
        claim = f"{move.count}x{move.face}"
        return f"{claim} push {''.join(map(str, move.push))}" if move.push else claim
    return "pass" if isinstance(move, Pass) else None


def _cell(cell: Bid | str) -> list[int] | str:
    return [cell.count, cell.face] if isinstance(cell, Bid) else cell
