"""`dicewise odds`: how likely is this bid?"""

from fractions import Fraction
from typing import Annotated

import typer

from dicewise._support.errors import InputError, UnreadableMoveError
from dicewise._support.text import plural, quoted
from dicewise.cli._options import Json
from dicewise.cli._output import print_json
from dicewise.michigan import (
    MAX_DICE,
    MAX_PLAYERS,
    RULE_SETS,
    Action,
    Bid,
    Dice,
    Rules,
    bid_odds,
    count_matching,
    faces_phrase,
    load_rules,
    ones_are_wild,
    parse_bid,
    parse_faces,
    why_not_push,
)

_MOST_IN_PLAY = MAX_PLAYERS * MAX_DICE


def command(
    words: Annotated[
        list[str],
        typer.Argument(metavar="BID", help="A count and a face: 5 4, five fours, or 5 4 push 4 1."),
    ],
    unseen: Annotated[
        int, typer.Option(metavar="N", help="How many dice are under the other cups.")
    ],
    cup: Annotated[
        str, typer.Option(metavar="FACES", help="The dice under your cup, such as 44166.")
    ] = "",
    pushed: Annotated[
        str, typer.Option(metavar="FACES", help="Every pushed die, yours and the others'.")
    ] = "",
    special: Annotated[
        bool, typer.Option("--special", "--palifico", help="A round in which ones are not wild.")
    ] = False,
    ones_bid: Annotated[
        bool, typer.Option("--ones-bid", help="Someone has bid on ones in this round.")
    ] = False,
    game: Annotated[
        str,
        typer.Option("--rules", metavar="NAME", help=f"{', '.join(RULE_SETS)} or a rules file."),
    ] = "michigan",
    json: Json = False,
) -> None:
    """Give the exact chance that a bid is true, and that it is exact."""
    rules = load_rules(game)
    bid, own, shown = _bid(words, rules), parse_faces(cup, "--cup"), parse_faces(pushed, "--pushed")
    _check_sizes(own, shown, unseen)
    if shown and not rules.push:
        raise InputError(f"No dice are pushed in {rules.name}. Leave out --pushed.")
    seen = shown + own
    if bid.push:
        if reason := why_not_push(rules, own, bid.push):
            raise InputError(reason)
        seen, unseen = shown + bid.push, unseen + len(own) - len(bid.push)
    wild = ones_are_wild(rules, special, [Action(0, Bid(1, 1))] * ones_bid)
    odds, matching = bid_odds(bid, seen, unseen, wild=wild), count_matching(seen, bid.face, wild)
    if json:
        print_json(
            {
                "bid": [bid.count, bid.face],
                "matching": matching,
                "unseen": unseen,
                "true": float(odds.true),
                "exact": float(odds.exact),
                "true_fraction": str(odds.true),
                "exact_fraction": str(odds.exact),
            }
        )
        return
    print(f"Bid:    {bid.said(rules.words)}")
    print(f"Seen:   {faces_phrase(seen) or 'nothing'} ({matching} matching)")
    print(f"Unseen: {plural(unseen, 'die', 'dice')}{', with your re-roll' if bid.push else ''}")
    print(f"True:   {_chance(odds.true)}")
    print(f"Exact:  {_chance(odds.exact)}")


def _bid(words: list[str], rules: Rules) -> Bid:
    try:
        bid = parse_bid(" ".join(words), rules)
    except UnreadableMoveError:
        raise InputError(
            f"{quoted(' '.join(words))} is not a bid. Give a count and a face, and write dice "
            "without spaces: dicewise odds 5 4 --cup 44166 --unseen 5"
        ) from None
    if not 1 <= bid.count <= _MOST_IN_PLAY:
        raise InputError(f"A bid's count runs from 1 to {_MOST_IN_PLAY}, not {quoted(bid.count)}.")
    return bid


def _check_sizes(cup: Dice, pushed: Dice, unseen: int) -> None:
    if len(cup) > MAX_DICE:
        raise InputError(f"A cup holds at most {MAX_DICE} dice, not {len(cup)}.")
    if unseen < 0:
        raise InputError(f"--unseen is a number of dice, so it cannot be {quoted(unseen)}.")
    if (total := len(cup) + len(pushed) + unseen) > _MOST_IN_PLAY:
        raise InputError(f"A game has at most {_MOST_IN_PLAY} dice, not {quoted(total)}.")


def _chance(chance: Fraction) -> str:
    """A percentage that never rounds to a certainty, and the fraction."""
    if chance in (0, 1):
        return "100% (certain)" if chance else "0% (impossible)"
    percent = f"{float(chance):.1%}"
    percent = {"0.0%": "under 0.1%", "100.0%": "over 99.9%"}.get(percent, percent)
    return f"{percent} ({chance})"
