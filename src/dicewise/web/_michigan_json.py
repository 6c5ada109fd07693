"""A seat's `View` of liar's dice as the server sends it, and as a bot reads it back."""

from collections.abc import Sequence
from dataclasses import asdict

from dicewise.michigan import (
    Action,
    Bid,
    Commentary,
    Dice,
    Forfeit,
    Rules,
    Showdown,
    View,
    counts_towards,
    move_from_json,
    move_to_json,
)
from dicewise.web._game import RESIGNED, StandIns, crediting
from dicewise.web._store import Json


def view_to_json(view: View, names: Sequence[str], stand_ins: StandIns, since: int = 0) -> Json:
    """`showdowns` leaves out the first `since` rounds."""
    rules, legal, bid = view.rules, view.legal, view.bid
    narrator = Commentary(names, view.seat, rules)
    ended = len(view.showdowns)
    skipped = max(0, min(since, ended - 1))  # The last is always needed, for `showdown`.
    showdowns = [
        _showdown_to_json(showdown, round, narrator, stand_ins)
        for round, showdown in enumerate(view.showdowns[skipped:], skipped + 1)
    ]
    round = ended + (view.winner is None)
    return {
        "cup": list(view.cup),
        "dice": list(view.dice),
        "lives": list(view.lives),
        "starting_dice": view.starting_dice,
        "pushed": _lists(view.pushed),
        "opener": view.opener,
        "turn": view.turn,
        "winner": view.winner,
        "legal": legal.to_json() if legal else None,
        "may_interrupt": view.may_interrupt,
        "bid": bid and [bid.count, bid.face],
        "bidder": view.bidder,
        "round": round,
        "special": narrator.special_round(view) if view.special else None,
        "rules": rules.options,
        "words": asdict(rules.words) | {"exact": rules.exact_word},
        "wild": view.wild,
        "order": view.order,
        "passed": sorted(view.passed),
        "exact_used": sorted(view.exact_used),
        "had_one_die": sorted(view.had_one_die),
        "moves": _actions_to_json(view.history, round, narrator, stand_ins),
        "showdown": showdowns[-1] if showdowns else None,
        "showdowns": showdowns[since - skipped :],
    }


def with_earlier_showdowns(news: Json, before: Json | None) -> Json:
    """The whole view, from an event of a stream and the whole view before it."""
    if not (before and news.get("showdown")):
        return news
    known = news["showdown"]["round"] - len(news["showdowns"])
    return news | {"showdowns": before["showdowns"][:known] + news["showdowns"]}


def view_from_json(data: Json, rules: Rules) -> View:
    return View(
        rules=rules,
        starting_dice=data["starting_dice"],
        dice=tuple(data["dice"]),
        lives=tuple(data.get("lives", ())),
        pushed=_tuples(data["pushed"]),
        opener=data["opener"],
        turn=data["turn"],
        special=data["special"] is not None,
        history=tuple(map(_action, data["moves"])),
        passed=frozenset(data["passed"]),
        exact_used=frozenset(data["exact_used"]),
        had_one_die=frozenset(data["had_one_die"]),
        showdowns=tuple(_showdown(s, rules, data["starting_dice"]) for s in data["showdowns"]),
        seat=data["seat"],
        cup=tuple(data["cup"]),
    )


def _actions_to_json(
    history: Sequence[Action], round: int, narrator: Commentary, stand_ins: StandIns
) -> list[Json]:
    told = []
    for number, action in enumerate(history):
        by = stand_ins.get((round, number + 1))
        if _resigns(action):
            text = f"{narrator.does(action.seat, 'resign')}."
        else:
            text = crediting(narrator, action.seat, by).move(action, history[:number])
        told.append(_action_to_json(action) | {"text": text, "by": by})
    return told


def _resigns(action: Action) -> bool:
    return action.move == Forfeit(RESIGNED)


def _action_to_json(action: Action) -> Json:
    return {"seat": action.seat, "move": move_to_json(action.move)}


def _action(data: Json) -> Action:
    return Action(data["seat"], move_from_json(data["move"]))


def _showdown_to_json(
    showdown: Showdown, round: int, narrator: Commentary, stand_ins: StandIns
) -> Json:
    seats, claim = range(len(showdown.dice)), showdown.claim
    outcome, caller = narrator.outcome(showdown), showdown.call.seat
    if resigned := _resigns(showdown.call):
        outcome = f"{narrator.name(caller)} {'are' if caller == narrator.you else 'is'} out."

    def counts(seat: int, die: int) -> bool:
        if claim is None:
            return False
        if isinstance(claim.move, Bid):
            return counts_towards(die, claim.move.face, showdown.wild)
        return seat == claim.seat and showdown.was_true(claim)

    return {
        "round": round,
        "special": showdown.special,
        "dice": list(showdown.dice),
        "pushed": _lists(showdown.pushed),
        "shown": [list(showdown.shown(seat)) for seat in seats],
        "counting": [[counts(seat, die) for die in showdown.shown(seat)] for seat in seats],
        "moves": _actions_to_json(showdown.history, round, narrator, stand_ins),
        "claim": claim and _action_to_json(claim),
        "loser": showdown.loser,
        "resigned": resigned,
        "dice_after": list(showdown.dice_after),
        "lives": list(showdown.lives),
        "lives_after": list(showdown.lives_after),
        "finding": narrator.finding(showdown),
        "outcome": outcome,
    }


def _showdown(data: Json, rules: Rules, starting_dice: int) -> Showdown:
    pushed, shown = _tuples(data["pushed"]), _tuples(data["shown"])
    return Showdown(
        rules=rules,
        starting_dice=starting_dice,
        dice=tuple(data["dice"]),
        cups=tuple(dice[len(out) :] for dice, out in zip(shown, pushed, strict=True)),
        pushed=pushed,
        special=data["special"],
        history=tuple(map(_action, data["moves"])),
        claim=data["claim"] and _action(data["claim"]),
        lives=tuple(data.get("lives", ())),
    )


def _lists(by_seat: Sequence[Dice]) -> list[list[int]]:
    return [list(dice) for dice in by_seat]


def _tuples(by_seat: Sequence[Sequence[int]]) -> tuple[Dice, ...]:
    return tuple(tuple(dice) for dice in by_seat)
