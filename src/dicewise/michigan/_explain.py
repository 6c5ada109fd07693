"""Any rule set, told to a player: the rules page of the terminal and of the web table."""

from collections.abc import Iterator
from typing import NamedTuple

from dicewise._support.text import plural
from dicewise.michigan._moves import Bid, all_bids
from dicewise.michigan._rules import Rules


class Section(NamedTuple):
    title: str
    text: str
    bids: tuple[Bid, ...] = ()
    """For an example: bids that may follow one another."""


def explain(rules: Rules) -> list[Section]:
    """The rules of a game, with no word of a move that it lacks."""
    return [*_bidding(rules), *_calls(rules), *_lives(rules), *_last_die(rules)]


def _bidding(rules: Rules) -> Iterator[Section]:
    ones = rules.words.ones
    is_doubled = rules.ones_rank.endswith("double")
    rank = "" if is_doubled else f" {ones.capitalize()} are the {rules.ones_rank} face."
    opening = "" if rules.open_on_ones else f" A round's first bid may not be on {ones}."
    if rules.least_opening == "players":
        opening += " A round's first bid needs a count above the number of players still in"
        opening += f" or, on {ones}, at least that number." if rules.open_on_ones else "."
    yield Section(
        "Bid",
        "A bid claims at least so many of one face, counting everyone's dice. Each must beat the "
        f"last: a higher count, or the same count of a higher face.{rank}{opening}",
        (Bid(3, 4), Bid(3, 6), Bid(4, 2)),
    )
    if rules.wild_ones:
        named = "" if ones == "ones" else f"Ones are called {ones}. "
        ends = rules.wild_ones == "until-bid"
        until = f" Once anyone bids on {ones}, they are not wild for the rest of that round."
        yield Section(
            f"{ones.capitalize()} are wild{' until they are bid' * ends}",
            f"{named}A {rules.words.one} counts towards a bid on any other face. "
            f"A bid on {ones} counts {ones} alone.{until * ends}",
        )
    else:
        yield Section("Nothing is wild", "Each die counts only for the face that it shows.")
    if is_doubled:
        order = all_bids(8, rules.ones_rank)
        onto = next(bid for bid in order[order.index(Bid(5, 4)) :] if bid.face == 1)
        how = {
            "after-double": "halve the count and round up. To switch back, double it and add one",
            "before-double": "bid more than half the count. To switch back, double it",
        }
        yield Section(
            f"Bidding on {ones}",
            f"To switch to {ones}, {how[rules.ones_rank]}.",
            (Bid(5, 4), onto, order[order.index(onto) + 1]),
        )
    if rules.push:
        yield Section(
            "Push",
            "As you bid, you may push some of your dice into view and re-roll the rest. Keep at "
            "least one hidden. Pushed dice stay out, and still count, until the round ends.",
        )


def _calls(rules: Rules) -> Iterator[Section]:
    has_pass = rules.passing != "never"
    one, several = rules.stake
    cost = f"If it was true you lose a {one}; if not, its maker does."
    if rules.penalty == "difference":
        cost = (
            f"Whoever was wrong loses as many {several} as the bid was out by. If it was exactly "
            "right, everyone but the bidder loses one."
        ) + f" A pass costs one {one}." * has_pass
    reach = " After a pass you may go for the move before it, unless that is your own." * has_pass
    yield Section(
        rules.words.challenge.capitalize(),
        f"Call the last {'move' if has_pass else 'bid'} a lie, and every cup is lifted. {cost} "
        f"Whoever was {'wrong' if rules.opener == 'loser' else 'right'} opens the next round."
        f"{reach}",
    )
    if has_pass:
        again = " A push gives you your pass back." * (rules.passing == "again" and rules.push)
        yield Section(
            "Pass",
            "Once a round, with two dice or more, you may pass instead of bidding. It claims that "
            f"all your dice show the same face, and a {rules.words.one} stands in for no other. "
            f"It may be a bluff.{again}",
        )
    if rules.exact != "never":
        prize, limits = f"you win back a {one}, up to the table's starting number", ""
        when = "At any time, even out of turn" if rules.out_of_turn else "On any turn of yours"
        if rules.exact == "once":
            when = "Once a game, even out of turn" if rules.out_of_turn else "Once a game"
        elif rules.exact == "spot-on":
            prize = f"every other player loses a {one}"
        else:
            nor = ", nor in palifico" * (rules.last_die == "palifico" and not rules.lives)
            limits = f" It is not allowed with two players left{nor}."
            if not rules.out_of_turn:
                limits += " Many tables allow it out of turn, but this one does not."
        yield Section(
            rules.exact_word.capitalize(),
            f"{when}, you may say that the true count is exactly another player's standing bid: no "
            f"more and no fewer. If it is, {prize}. If not, you lose one. Either way you open the "
            f"next round.{limits}",
        )


def _lives(rules: Rules) -> Iterator[Section]:
    if rules.lives:
        yield Section(
            "Lives",
            f"Everyone keeps all their dice, and starts with {plural(rules.lives, *rules.stake)}. "
            "A player with none left is out.",
        )


def _last_die(rules: Rules) -> Iterator[Section]:
    if rules.last_die == "plain" or rules.lives:
        return
    ones = rules.words.ones.capitalize()
    when = "The first time that a player starts a round with one die, if more than two are still in"
    wilds = f"{ones} are not wild. " * bool(rules.wild_ones)
    if rules.last_die == "special":
        yield Section(
            "Special round",
            f"{when}, the round is special. {wilds}After the first bid, only a player with one die "
            "may change the face.",
        )
    else:
        yield Section(
            "Palifico",
            f"{when}, the round is palifico, unless it is the game's first. {wilds}The first bid "
            "may be on any face, and then nobody may change it.",
        )
