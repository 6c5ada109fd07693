"""A turn of liar's dice as a player can tell it: their cup, the dice counts and the moves."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

from dicewise._common.narrator import YOU
from dicewise._support.errors import IllegalMoveError, InputError
from dicewise._support.text import plural, quoted
from dicewise.michigan import (
    FACES,
    MAX_DICE,
    USUAL_DICE,
    AnyRules,
    Bid,
    Exact,
    Move,
    Pass,
    Rules,
    State,
    Table,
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
    """You are in seat 0. The others are players 2, 3 and so on, in order of play."""

    view: View
    assumed: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


def read_position(
    rules: AnyRules = "michigan",
    *,
    cup: str | Iterable[int],
    dice: Sequence[int],
    moves: str | Iterable[Move | str] = (),
    lives: Sequence[int] | None = None,
    turn: int = 1,
    exacts_spent: Iterable[int] | None = None,
    special: bool | None = None,
    starting_dice: int | None = None,
    names: Sequence[str | None] = (),
) -> Position:
    """A position from what is known at the table. One that cannot be raises `InputError`.

    `dice`, `lives` and `names` go in order of play, from your own. `dice` counts pushed ones too.
    `turn` and `exacts_spent` number the players from 1, which is you. `moves` are this round's, and
    end with the player before the one on turn. If that is not you, the question is whether to make
    the exact call out of turn, which is then taken to be allowed.
    """
    rules, told = load_rules(rules), _told(moves)
    cup = parse_faces(cup, "A cup") if isinstance(cup, str) else tuple(cup)
    if not set(cup) <= set(FACES):
        raise InputError(f"A die has faces 1 to 6, and your cup has {quoted(cup)}.")
    state = _dealt(rules, dice, bool(special), starting_dice, lives)
    first, called = (_seat(state, turn) - len(told)) % len(dice), _names(state, names)
    state = replace(
        state,
        rules=replace(rules, out_of_turn=True) if turn != 1 else rules,
        exact_used=_checked_spent(state, exacts_spent or ()),
    )
    state = _after(state, first, told, called)
    if len(cup) != state.hidden(0):
        pushed = f", and have pushed {len(state.pushed[0])}" * bool(state.pushed[0])
        raise InputError(
            f"You have {plural(dice[0], 'die', 'dice')}{pushed}, so your cup holds "
            f"{state.hidden(0)}, not {len(cup)}. The dice counts start with your own."
        )
    view = replace(state.view(0), cup=tuple(sorted(cup)))
    if turn != 1:
        _check_call(view)
    assumed = [f"the game is {rules.title}"]
    if view.rules != rules:
        assumed.append(f"{rules.exact_word} may be called out of turn")
    if view.history:
        assumed.append(f"{called[first] if first else 'you'} opened")
    if lives is None and rules.lives > 1:
        assumed.append(f"everyone has all {rules.lives} lives")
    if exacts_spent is None and rules.exact == "once":
        assumed.append("nobody has spent their exact")
    if special is None and _may_be_special(view):
        assumed.append(f"this is not a {rules.last_die} round")
    if starting_dice is None and rules.exact in ("once", "calza") and not rules.lives:
        assumed.append(f"everyone started with {view.starting_dice} dice")
    return Position(view, (*assumed, "nothing is known from earlier rounds"), called)


def next_claims(
    rules: AnyRules, *, dice: Sequence[int], moves: str, special: bool = False
) -> list[Bid | Pass]:
    """The bids, lowest first, and any pass, that could follow these moves of a round.

    While a round is still being told, its opener is not known. So any player may have opened it.
    """
    state, told = _dealt(load_rules(rules), dice, special), _told(moves)
    bids, passes = set[Bid](), False
    for first in range(state.players):
        with suppress(InputError):
            legal = _after(state, first, told, _names(state, ())).legal
            assert legal is not None
            bids, passes = bids.union(legal.bids), passes or legal.can_pass
    return [*sorted(bids, key=lambda bid: bid.rank(state.order)), *[Pass()] * passes]


def as_typed(view: View, names: Sequence[str | None] = ()) -> dict[str, Any]:
    """A view as the game's name and `read_position`'s options. Earlier rounds are lost."""
    assert view.turn is not None
    seats = sorted(view.seats_in, key=lambda seat: (seat - view.seat) % view.players)
    typed = rules_to_json(view.rules) | {
        "cup": "".join(map(str, view.cup)),
        "dice": [view.dice[seat] for seat in seats],
        "moves": ", ".join(_typed(action.move) for action in view.history),
        "lives": [view.lives[seat] for seat in seats] if view.lives else None,
        "turn": 1 + seats.index(view.turn),
        "exacts_spent": [n for n, seat in enumerate(seats, 1) if seat in view.exact_used],
        "special": view.special,
        "starting_dice": view.starting_dice,
    }
    return typed | ({"names": [names[seat] for seat in seats]} if names else {})


def _typed(move: Move) -> str:
    if not isinstance(move, Bid):
        return str(move)
    push = f" push {''.join(map(str, move.push))}" * bool(move.push)
    return f"{move.count}x{move.face}{push}"


def _told(moves: str | Iterable[Move | str]) -> Sequence[Move | str]:
    told = split_moves(moves) if isinstance(moves, str) else list(moves)
    if len(told) > MOST_MOVES:
        raise InputError(f"No round has more than {MOST_MOVES} moves.")
    return told


def _dealt(
    rules: Rules,
    dice: Sequence[int],
    special: bool,
    most: int | None = None,
    lives: Sequence[int] | None = None,
) -> State:
    """The round as it starts. Nobody's faces are known, so every die is a one."""
    if len(dice) < 2:
        raise InputError("Give each player's number of dice, starting with your own: 5 4 3.")
    if 0 in dice or 0 in (lives or ()):
        raise InputError("Give the players who are still in, and leave out the rest.")
    most = min(max(*dice, USUAL_DICE), MAX_DICE) if most is None else most
    state = State.new(len(dice), dice=dice, rules=rules, most=most, lives=lives)
    dealt = state.deal([(1,) * count for count in dice])
    return replace(dealt, special=_checked_special(state, special))


def _names(table: Table, given: Sequence[str | None]) -> tuple[str, ...]:
    if len(given) > table.players:
        raise InputError(f"There are {table.players} players, and {len(given)} names.")
    usual = YOU, *(f"Player {number}" for number in range(2, table.players + 1))
    return tuple(name or otherwise for name, otherwise in zip_longest(given, usual))


def _after(state: State, first: int, told: Sequence[Move | str], names: Sequence[str]) -> State:
    state = replace(state, opener=first, turn=first)
    for number, move in enumerate(told, 1):
        state = _played(state, number, move, names)
    return state


def _played(state: State, number: int, told: Move | str, names: Sequence[str]) -> State:
    seat = state.turn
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


def has_special_rounds(rules: Rules) -> bool:
    return rules.last_die != "plain" and not rules.lives


def _may_be_special(table: Table) -> bool:
    return has_special_rounds(table.rules) and table.players > 2 and 1 in table.dice


def _checked_special(state: State, special: bool) -> bool:
    if special and not has_special_rounds(state.rules):
        raise InputError(f"There are no special or palifico rounds in {state.rules.title}.")
    if special and not _may_be_special(state):
        raise InputError(
            f"A {state.rules.last_die} round takes three or more players, and one with a last die."
        )
    return special


def _checked_spent(state: State, players: Iterable[int]) -> frozenset[int]:
    players = list(players)
    if players and state.rules.exact != "once":
        raise InputError(f"Nobody has an exact to spend in {state.rules.title}.")
    return frozenset(_seat(state, player) for player in players)


def _seat(table: Table, player: int) -> int:
    if not 1 <= player <= table.players:
        raise InputError(f"The players run from 1, which is you, to {table.players}: not {player}.")
    return player - 1


def _check_call(view: View) -> None:
    try:
        view.check(Exact(view.seat))
    except IllegalMoveError as error:
        raise InputError(f"Off turn, you have nothing to decide here. {error}") from None
