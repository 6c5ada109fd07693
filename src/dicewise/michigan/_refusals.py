"""Checking a move. `Table.legal` decides; this says which rule a move breaks, and what would do."""

from collections import Counter

from dicewise._support.errors import IllegalMoveError
from dicewise._support.text import listing, plural, quoted
from dicewise.michigan._faces import FACES, Dice
from dicewise.michigan._moves import Bid, Challenge, Exact, Pass
from dicewise.michigan._rules import Rules
from dicewise.michigan._table import Legal, Table
from dicewise.michigan._words import faces_phrase, number_word


def check_move(table: Table, cup: Dice, move: object) -> None:
    """Raise `IllegalMoveError` unless this move may be made. `cup` is the player's on turn."""
    if reason := _refusal(table, cup, move):
        raise IllegalMoveError(reason)


def _refusal(table: Table, cup: Dice, move: object) -> str | None:
    seat, caller = table.turn, table.mover(move)
    if seat is not None and caller is not None and caller != seat:
        return _why_not_out_of_turn(table, caller)
    legal = table.legal
    if legal is None or seat is None:
        return "The round has not been dealt." if table.winner is None else "The game is over."
    match move:
        case Bid() if move.plain not in legal.bids:
            return _why_not_bid(table, legal, move)
        case Bid():
            return why_not_push(table.rules, cup, move.push) if move.push else None
        case Pass():
            return None if legal.can_pass else _why_not_pass(table, seat)
        case Exact():
            return None if legal.can_exact else _why_not_exact(table, seat)
        case Challenge(target):
            return None if target in legal.challenge else _why_not_challenge(table, legal, target)
    return f"{quoted(move)} is not a move. A move is a Bid, Pass, Challenge or Exact."


def _why_not_bid(table: Table, legal: Legal, bid: Bid) -> str:
    standing, rules, words = table.bid, table.rules, table.rules.words
    if bid.face not in FACES:
        return f"A die has faces 1 to 6, not {bid.face}. Give the count first, then the face."
    if standing and not legal.bids:
        held = f"This {rules.last_die} round holds you to the same face, and no"
        others = [words.challenge if words.challenge == "challenge" else f"call {words.challenge}"]
        others += ["pass"] * legal.can_pass + [f"call {rules.exact_word}"] * legal.can_exact
        return (
            f"{held if table.fixed_face else 'No'} higher bid is left after "
            f"{standing.said(words)}. You may {listing(others)}."
        )
    if not 1 <= bid.count <= table.dice_in_play:
        total = table.dice_in_play
        return f"There are {total} dice in play, so a bid's count runs from 1 to {total}."
    if standing is None and any(other.face == bid.face for other in legal.bids):
        lowest = next(other for other in legal.bids if other.face == bid.face)
        players = number_word(len(table.seats_in))
        return f"With {players} players in, open with at least {lowest.said(words)}."
    if standing is None:
        return f"A round's first bid may not be on {words.ones}."
    after = f"After {standing.said(words)}, bid at least"
    if face := table.fixed_face:
        who = "everyone" if rules.last_die == "palifico" else "a player with more than one die"
        return (
            f"In a {rules.last_die} round, {who} keeps to the standing face, "
            f"{words.faces(face)}. {after} {legal.bids[0].said(words)}."
        )
    return f"{after} {_lowest_raises(table, standing, legal.bids)}."


def _lowest_raises(table: Table, standing: Bid, bids: tuple[Bid, ...]) -> str:
    words, apart = table.rules.words, table.order.endswith("double")
    ones = next((bid.said(words) for bid in bids if apart and bid.face == 1), None)
    other = next((bid for bid in bids if not (apart and bid.face == 1)), None)
    if other is None:
        return str(ones)
    count, top = number_word(other.count), 1 if table.order == "highest" else 6
    if apart and standing.face == 1:
        ways = [f"{count} of another face"]
    elif other.count == standing.count:
        ways = [other.said(words) if other.face == top else f"{count} of a higher face"]
        if other.count < table.dice_in_play:
            ways.append(f"{number_word(other.count + 1)} of any face")
    else:
        ways = [f"{count} of any face"]
    *first, last = [*ways, ones] if ones else ways
    return ", or ".join([", ".join(first), last]) if first else last


def why_not_push(rules: Rules, cup: Dice, push: Dice) -> str | None:
    if not rules.push:
        return "This game has no pushing. Bid without it."
    if len(cup) == 1:
        return "A push keeps at least one die hidden, and you have only one. Bid without pushing."
    if Counter(push) - Counter(cup):
        # The cup stays out of the message: a forfeit's reason is shown to the whole table.
        return f"You can push only dice that are under your cup, and {faces_phrase(push)} are not."
    if len(push) == len(cup):
        most = plural(len(cup) - 1, "die", "dice")
        return f"A push keeps at least one die hidden. Push at most {most}."
    return None


def _why_not_pass(table: Table, seat: int) -> str:
    if table.rules.passing == "never":
        return "This game has no passing."
    if table.dice[seat] < 2:
        return "A pass needs two or more dice, and you have one."
    again = ", unless a push gives the pass back" if table.rules.passing == "again" else ""
    return f"You may pass only once a round{again}."


def _why_not_exact(table: Table, seat: int) -> str:
    word = table.rules.exact_word
    if table.rules.exact == "never":
        return "This game has no call that a bid is exactly right."
    if not table.has_exact:
        when = "in a palifico round" if len(table.seats_in) > 2 else "with two players left"
        return f"Nobody calls {word} {when}."
    if seat in table.exact_used:
        return "You may call exact only once a game, and yours is spent."
    if table.bid is None:
        return f"{word.capitalize()} is called on the standing bid, and nobody has bid yet."
    return f"You may not call {word} on your own bid."


def _why_not_out_of_turn(table: Table, caller: int) -> str | None:
    if caller in table.interrupters:
        return None
    if caller not in table.seats_in:
        return f"Seat {caller} is not in the game."
    if table.may_call_exact(caller):
        return f"In this game, {table.rules.exact_word} is called only on your own turn."
    return _why_not_exact(table, caller)


def _why_not_challenge(table: Table, legal: Legal, target: int) -> str:
    if not legal.challenge:
        return "There is nothing to challenge yet. Open the round with a bid."
    seats = listing(f"seat {seat}" for seat in legal.challenge)
    if target == table.turn:
        return f"Nobody challenges their own move. You may challenge {seats}."
    return f"{reach_of_a_challenge(table.rules)}. You may challenge {seats}."


def reach_of_a_challenge(rules: Rules) -> str:
    if rules.passing == "never":
        return "A challenge reaches the last bid alone"
    return "A challenge reaches the last move and, if that was a pass, the one before it"
