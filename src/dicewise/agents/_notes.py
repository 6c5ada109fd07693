"""A view as a position, with the champion's notes on every earlier round."""

from dataclasses import replace
from functools import lru_cache

from dicewise.agents._guard._scout import scout_round
from dicewise.agents._neural._habits import note_round
from dicewise.michigan import Challenge, Showdown, State, View
from dicewise.michigan.batch._position import Position, position_of, tally_of


def position_with_notes(view: View) -> Position:
    game = position_of(view)
    rounds = [_notes_on(showdown) for showdown in view.showdowns if showdown.claim]
    game.notes = [sum(totals) for totals in zip(game.notes, *rounds, strict=True)]
    return game


@lru_cache(maxsize=256)
def _notes_on(showdown: Showdown) -> tuple[int, ...]:
    view = replace(
        State.new(len(showdown.dice)).view(0),
        dice=showdown.dice,
        pushed=showdown.pushed,
        special=showdown.special,
        history=showdown.history[:-1],
        turn=showdown.call.seat,
    )
    game = position_of(view)
    game.cups = [tally_of(cup) for cup in showdown.cups]
    for note in note_round, scout_round:
        note(game, isinstance(showdown.call.move, Challenge))
    return tuple(game.notes)
