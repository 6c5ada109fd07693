"""The input link: a player's view, in the shape that Soar agents for this game expect."""

from dataclasses import replace
from typing import NamedTuple, TypeAlias

from dicewise.michigan import (
    FACES,
    Action,
    Bid,
    Challenge,
    Dice,
    Exact,
    Legal,
    Move,
    Rules,
    Showdown,
    View,
)

Node: TypeAlias = list[tuple[str, "int | str | Node"]]
"""An identifier's attributes and values. A shared identifier is the same list, not a copy."""

NIL = "nil"

LEAST_BID = "least-bid"
"""Added to the original link, with `wild` and `with-push`, so that an agent can play any rules."""

SHAPE: dict[str, dict[str, str]] = {
    "input-link": {"state": "state", "players": "players", "affordances": "affordances"}
    | {"history": "a move", "rounds": "a round"},
    "state": {"special": "", "wild": "", "inprogress": "", "last-bid": "a move"},
    "players": {"mystatus": ""} | dict.fromkeys(("player", "me", "current", "victor"), "a player"),
    "a player": {"id": "", "name": "", "exists": "", "cup": "dice", "pushed": "dice"}
    | {"lives": ""},
    "dice": {"count": "", "die": "a die", "totals": "totals"},
    "a die": {"face": ""},
    "totals": {f"|{face}|": "" for face in FACES},
    "affordances": {"action": "an action"},
    "an action": {"name": "", "available": "", "target": "a player"}
    | {"with-push": "", "out-of-turn": "", LEAST_BID: "a bid"},
    "a bid": {"multiplier": "", "face": ""},
    "a move": {"player": "a player", "action": "", "multiplier": "", "face": "", "next": "a move"},
    "a round": {"id": "", "player": "a player", "action": "", "target": "a player", "result": ""}
    | {"next": "a round"},
}
"""Each part of the link, its attributes, and the part that each leads to."""

FLAG = ("true", "false")
WORDS: dict[tuple[str, str], tuple[str, ...]] = {
    **{("state", name): FLAG for name in ("special", "wild", "inprogress")},
    **{("an action", name): FLAG for name in ("available", "with-push", "out-of-turn")},
    ("a player", "exists"): FLAG,
    ("players", "mystatus"): ("play", "won", "lost"),
    ("an action", "name"): ("bid", "push", "challenge", "exact", "pass", "accept"),
    ("a move", "action"): ("bid", "push", "pass"),
    ("a round", "action"): ("challenge", "exact", "illegal"),
    ("a round", "result"): ("success", "failure"),
}
"""The attributes whose value is one of a few words, by their part of the link."""

_NO_MOVES = Legal(bids=(), can_push=False, can_pass=False, can_exact=False, challenge=())


class RoundEnd(NamedTuple):
    """All that the link says of a finished round. It is far cheaper to send than a `Showdown`."""

    seat: int
    action: str
    target: int | None = None
    result: str | None = None

    @classmethod
    def of(cls, showdown: Showdown) -> "RoundEnd":
        call = showdown.call
        result = "success" if showdown.caller_was_right else "failure"
        match call.move:
            case Challenge(target):
                return cls(call.seat, "challenge", target, result)
            case Exact():
                return cls(call.seat, "exact", None, result)
        return cls(call.seat, "illegal")


def beyond_the_original(rules: Rules) -> list[str]:
    """The options that the original link cannot tell an agent of."""
    own = {"wild_ones": True, "ones_rank": "after-double", "open_on_ones": True}
    own |= {"least_opening": "any"}
    unlike = [name for name, choice in own.items() if rules.options[name] != choice]
    return unlike + ["last_die"] * (rules.last_die == "palifico")


def round_ends(view: View) -> list[RoundEnd]:
    return [RoundEnd.of(showdown) for showdown in view.showdowns]


def build_link(view: View, rounds: list[RoundEnd], held: Move | None = None) -> Node:
    """The link for a view or, with `held`, for the moment between that bid and its push."""
    may_push = isinstance(held, Bid) and view.rules.push and len(view.cup) > 1
    if isinstance(held, Bid):
        # The engine takes a bid and its push as one move, but the agent sees the bid as made.
        history = (*view.history, Action(view.seat, held.plain))
        view = replace(view, turn=view.seat_after(view.seat), history=history)
    players = [_player(view, seat) for seat in range(view.players)]
    newest, last_bid = _history(view, players)
    state: Node = [
        ("special", _flag(view.special)),
        ("wild", _flag(view.wild)),
        ("inprogress", _flag(view.winner is None)),
        ("last-bid", last_bid),
    ]
    return [
        ("state", state),
        ("players", _players(view, players)),
        ("affordances", _affordances(view, may_push, players)),
        ("history", newest),
        ("rounds", _rounds(rounds, players)),
    ]


def _flag(value: object) -> str:
    return "true" if value else "false"


def _player(view: View, seat: int) -> Node:
    cup: Node = [("count", view.hidden(seat))]
    if seat == view.seat:
        cup += _faces(view.cup)
    pushed = view.pushed[seat]
    return [
        ("id", seat),
        ("name", f"seat-{seat}"),
        ("exists", _flag(view.dice[seat])),
        *([("lives", view.lives[seat])] if view.lives else []),
        ("cup", cup),
        ("pushed", [("count", len(pushed)), *_faces(pushed)]),
    ]


def _faces(dice: Dice) -> Node:
    node: Node = [("die", [("face", face)]) for face in dice]
    node.append(("totals", [(str(face), dice.count(face)) for face in FACES]))
    return node


def _players(view: View, players: list[Node]) -> Node:
    winner = view.winner
    status = "lost" if not view.dice[view.seat] else "play" if winner is None else "won"
    node: Node = [("mystatus", status)]
    node += [("player", player) for player in players]
    # Somebody is always current: between rounds the next opener, and at the end the winner.
    current = view.opener if view.turn is None else view.turn
    node += [("me", players[view.seat]), ("current", players[current])]
    if winner is not None:
        node.append(("victor", players[winner]))
    return node


def _affordances(view: View, may_push: bool, players: list[Node]) -> Node:
    legal = view.legal or _NO_MOVES

    def action(name: str, available: object) -> Node:
        return [("name", name), ("available", _flag(available))]

    challenge = action("challenge", legal.challenge)
    challenge += [("target", players[seat]) for seat in legal.challenge]
    bid = action("bid", legal.bids)
    bid.append(("with-push", _flag(legal.can_push)))
    least = {bid.face: bid.count for bid in reversed(legal.bids)}
    bid += [(LEAST_BID, [("multiplier", least[face]), ("face", face)]) for face in sorted(least)]
    # Not `available`, on which an agent for the original link would call exact at every look.
    exact = action("exact", legal.can_exact)
    exact += [("out-of-turn", _flag(view.may_interrupt))] * view.rules.out_of_turn
    return [
        ("action", bid),
        ("action", challenge),
        ("action", exact),
        ("action", action("pass", legal.can_pass)),
        ("action", action("push", may_push)),
        ("action", action("accept", False)),
    ]


def _history(view: View, players: list[Node]) -> tuple[Node | str, Node | str]:
    """The newest move, and the newest bid."""
    newest: Node | str = NIL
    last_bid: Node | str = NIL
    for action in view.history:
        player, move = ("player", players[action.seat]), action.move
        if isinstance(move, Bid):
            claim: Node = [("multiplier", move.count), ("face", move.face)]
            newest = last_bid = [player, ("action", "bid"), *claim, ("next", newest)]
            if move.push:
                newest = [player, ("action", "push"), ("next", newest)]
        else:
            newest = [player, ("action", "pass"), ("next", newest)]
    return newest, last_bid


def _rounds(rounds: list[RoundEnd], players: list[Node]) -> Node | str:
    newest: Node | str = NIL
    for number, end in enumerate(rounds):
        node: Node = [("id", number), ("player", players[end.seat]), ("action", end.action)]
        if end.target is not None:
            node.append(("target", players[end.target]))
        if end.result is not None:
            node.append(("result", end.result))
        newest = [*node, ("next", newest)]
    return newest
