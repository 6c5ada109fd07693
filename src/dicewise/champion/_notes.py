"""A view as a position, with the champion's notes on every earlier round."""

from dataclasses import replace
from functools import lru_cache

from dicewise.champion.guard._scout import scout_round
from dicewise.champion.network._habits import note_round
from dicewise.champion.network._notes import NotedPosition
from dicewise.michigan import Challenge, Showdown, State, View
from dicewise.michigan.batch.position import tally_of


def position_with_notes(view: View) -> NotedPosition:
    game = NotedPosition.of(view)
    rounds = [_notes_on(showdown) for showdown in view.showdowns if showdown.claim]
    game.notes = [sum(totals) for totals in zip(game.notes, *rounds, strict=True)]
    return game


@lru_cache(maxsize=256)
def _notes_on(showdown: Showdown) -> tuple[int, ...]:
    view = replace(
        State.new(len(showdown.dice), rules=showdown.rules).view(0),
        dice=showdown.dice,
        pushed=showdown.pushed,
        special=showdown.special,
        history=showdown.history[:-1],
        turn=showdown.call.seat,
    )
    game = NotedPosition.of(view)
    game.cups = [tally_of(cup) for cup in showdown.cups]
    for note in note_round, scout_round:
        note(game, isinstance(showdown.call.move, Challenge))
    return tuple(game.notes)
