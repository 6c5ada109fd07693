"""A turn of liar's dice as a player can tell it: their cup, the dice counts and the moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.narrator import YOU
from dicewise._support.text import plural, quoted
from dicewise.michigan import (
    FACES,
    MAX_DICE,
    USUAL_DICE,
    AnyRules,
    Bid,
    Move,
    Pass,
    State,
    View,
    load_rules,
    parse_faces,
    parse_move,
    rules_to_json,
    split_moves,
)

MOST_MOVES = 500
"""More than a round can hold."""


@dataclass(frozen=True, slots=True)
class Position:
    """You are on turn, in seat 0. The others are players 2, 3 and so on, in order of play."""

    view: View
    assumed: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return _names(self.view.players)


def read_position(
    rules: AnyRules = "michigan",
    *,
    cup: str | Iterable[int],
    dice: Sequence[int],
    moves: str | Iterable[Move | str] = (),
    exacts_spent: Iterable[int] | None = None,
    special: bool | None = None,
    starting_dice: int | None = None,
) -> Position:
    """A position from what is known at the table. One that cannot be raises `InputError`.

    `dice` starts with your own, and counts pushed ones too. `moves` are this round's, and end with
    the player before you. `exacts_spent` numbers the players from 1, which is you.
    """
    cup = parse_faces(cup, "A cup") if isinstance(cup, str) else tuple(cup)
    told = split_moves(moves) if isinstance(moves, str) else list(moves)
    if len(dice) < 2:
        raise InputError("Give each player's number of dice, starting with your own: 5 4 3.")
    if 0 in dice:
        raise InputError("Give the dice of the players who are still in, and leave out the rest.")
    if len(told) > MOST_MOVES:
        raise InputError(f"No round has more than {MOST_MOVES} moves.")
    if not set(cup) <= set(FACES):
        raise InputError(f"A die has faces 1 to 6, and your cup has {quoted(cup)}.")
    most = min(max(*dice, USUAL_DICE), MAX_DICE) if starting_dice is None else starting_dice
    first = -len(told) % len(dice)
    state = State.new(len(dice), dice=dice, rules=load_rules(rules), first=first, most=most)
    state = replace(
        state.deal([(1,) * count for count in dice]),
        special=_checked_special(state, bool(special)),
        exact_used=_checked_spent(state, exacts_spent or ()),
    )
    for number, move in enumerate(told, 1):
        state = _after(state, number, move)
    if len(cup) != state.hidden(0):
        pushed = f", and have pushed {len(state.pushed[0])}" * bool(state.pushed[0])
        raise InputError(
            f"You have {plural(dice[0], 'die', 'dice')}{pushed}, so your cup holds "
            f"{state.hidden(0)}, not {len(cup)}. The dice counts start with your own."
        )
    view = replace(state.view(0), cup=tuple(sorted(cup)))
    return Position(view, _assumed(view, exacts_spent, special, starting_dice))


def as_typed(view: View) -> dict[str, Any]:
    """A view on turn as the game's name and `read_position`'s options. Earlier rounds are lost."""
    seats = sorted(view.seats_in, key=lambda seat: (seat - view.seat) % view.players)
    return rules_to_json(view.rules) | {
        "cup": "".join(map(str, view.cup)),
        "dice": [view.dice[seat] for seat in seats],
        "moves": ", ".join(_typed(action.move) for action in view.history),
        "exacts_spent": [n for n, seat in enumerate(seats, 1) if seat in view.exact_used],
        "special": view.special,
        "starting_dice": view.starting_dice,
    }


def _typed(move: Move) -> str:
    if not isinstance(move, Bid):
        return str(move)
    push = f" push {''.join(map(str, move.push))}" * bool(move.push)
    return f"{move.count}x{move.face}{push}"


def _names(players: int) -> tuple[str, ...]:
    return YOU, *(f"Player {number}" for number in range(2, players + 1))


def _after(state: State, number: int, told: Move | str) -> State:
    seat, names = state.turn, _names(state.players)
    assert seat is not None
    try:
        move = parse_move(told, state, names) if isinstance(told, str) else told
        if not isinstance(move, Bid | Pass):
            raise IllegalMoveError(
                "It would end the round. Give only this round's bids and passes."
            )
        push = move.push if isinstance(move, Bid) else ()
        if not set(push) <= set(FACES):
            raise IllegalMoveError("A die has faces 1 to 6.")
        hidden = state.hidden(seat)
        if state.rules.push and len(push) > hidden:
            raise IllegalMoveError(f"That cup holds only {plural(hidden, 'die', 'dice')}.")
        cups = [(*push, *cup)[: len(cup)] if s == seat else cup for s, cup in enumerate(state.cups)]
        reroll = (1,) * (hidden - len(push)) if push else ()
        return replace(state, cups=tuple(cups)).play(move, reroll)
    except InputError as error:
        who = names[seat] if seat else "you"
        raise type(error)(f"Move {number}, {quoted(str(told))} by {who}: {error}") from None


def _may_be_special(table: State | View) -> bool:
    return table.rules.last_die != "plain" and table.players > 2 and 1 in table.dice


def _checked_special(state: State, special: bool) -> bool:
    if special and state.rules.last_die == "plain":
        raise InputError(f"There are no special or palifico rounds in {state.rules.title}.")
    if special and not _may_be_special(state):
        raise InputError(
            f"A {state.rules.last_die} round takes three or more players, and one with a last die."
        )
    return special


def _checked_spent(state: State, players: Iterable[int]) -> frozenset[int]:
    spent = frozenset(player - 1 for player in players)
    if spent and state.rules.exact != "once":
        raise InputError(f"Nobody has an exact to spend in {state.rules.title}.")
    for seat in spent - set(range(state.players)):
        raise InputError(
            f"The players run from 1, which is you, to {state.players}: not {seat + 1}."
        )
    return spent


def _assumed(view: View, spent: object, special: object, starting_dice: object) -> tuple[str, ...]:
    rules, opener = view.rules, _names(view.players)[view.opener]
    assumed = [f"the game is {rules.title}"]
    if view.history:
        assumed.append(f"{opener if view.opener else 'you'} opened")
    if spent is None and rules.exact == "once":
        assumed.append("nobody has spent their exact")
    if special is None and _may_be_special(view):
        assumed.append(f"this is not a {rules.last_die} round")
    if starting_dice is None and rules.exact in ("once", "calza"):
        assumed.append(f"everyone started with {view.starting_dice} dice")
    return (*assumed, "nothing is known from earlier rounds")
