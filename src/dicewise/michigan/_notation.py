"""Moves as people type them: "3 6", "3x6", "three sixes", "four twos push 2 1", "liar"."""

import re
import unicodedata
from collections.abc import Sequence

from dicewise._errors import IllegalMoveError, UnreadableMoveError
from dicewise._text import listing, quoted, suggestion
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, Move, Pass
from dicewise.michigan._rules import MAX_DICE, Dice
from dicewise.michigan._table import Table
from dicewise.michigan._words import NUMBERS, PLURALS

MAX_LENGTH = 200

_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_NUMBERS = {word: n for n, word in enumerate(NUMBERS)} | _TENS | {"a": 1, "an": 1, "ace": 1}
_PLURALS = {word: face for face, word in PLURALS.items()} | {"aces": 1, "sixs": 6}
_CHALLENGE = ("challenge", "c", "liar", "lie", "call", "dudo", "bluff")
_PASS = ("pass", "p")
_EXACT = ("exact", "e", "exactly", "calza")
_PUSH = ("push", "pushing", "p")
_FILLERS = ("i", "bid", "b", "x", "of", "and", "the", "s", "seat", "on")
_EXAMPLES = "Try '3 6' or 'three sixes', '4 2 push 2 1', 'challenge', 'pass' or 'exact'."


def parse_bid(text: str) -> Bid:
    """A bid, with any push, from text. Raises `UnreadableMoveError`."""
    words = [word for word in _words(text) if word not in _FILLERS]
    split = next((n for n, word in enumerate(words) if word in _PUSH), len(words))
    for word in words[:split] + words[split + 1 :]:
        if _number(word) is None and _plural(word) is None:
            known = ["challenge", "liar", "pass", "exact", "push", *_NUMBERS, *_PLURALS]
            offer = suggestion(word, known) or f" {_EXAMPLES}"
            raise UnreadableMoveError(f"I don't know the word {quoted(word)}.{offer}")
    count, face = _claim(words[:split])
    if split == len(words) - 1:
        raise UnreadableMoveError(f"Say which dice to push, such as '{count} {face} push {face}'.")
    return Bid(count, face, _pushed(words[split + 1 :]))


def parse_move(text: str, table: Table, names: Sequence[str] = ()) -> Move:
    """A move from text. It may yet be illegal: playing it, or `View.check`, says so.

    Where two moves can be challenged, the text must pick one: "challenge bid", "challenge pass",
    or "challenge" with a seat or one of `names`.
    """
    words = _words(text)
    if words[:1] == ["i"]:
        words = words[1:]
    if words[:1] == ["call"] and words[1:2] and words[1] in (*_EXACT, *_CHALLENGE):
        words = words[1:]
    if len(words) == 1 and words[0] in _PASS:
        return Pass()
    if (len(words) == 1 and words[0] in _EXACT) or words == ["spot", "on"]:
        return Exact()
    if words and words[0] in _CHALLENGE:
        return _challenge(words[1:], table, names)
    return parse_bid(text)


def _words(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise UnreadableMoveError(f"A move is at most {MAX_LENGTH} characters. {_EXAMPLES}")
    text = unicodedata.normalize("NFKC", text).casefold()
    if re.search(r"(?<!\w)-\d", text):
        raise UnreadableMoveError("Counts and faces are never negative.")
    return re.findall(r"[0-9]+(?:['’]?s\b)?|[^\W0-9_]+", text)


def _number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() else _NUMBERS.get(word)


def _plural(word: str) -> int | None:
    digits = re.fullmatch(r"([0-9]+)['’]?s", word)
    return int(digits[1]) if digits else _PLURALS.get(word)


def _face(word: str) -> int:
    return _plural(word) or _number(word) or 0


def _claim(words: list[str]) -> tuple[int, int]:
    counts = [_number(word) for word in words[:-1]]
    match counts:
        case [int(count)]:
            return count, _face(words[-1])
        case [int(tens), int(units)] if words[0] in _TENS and 0 < units < 10:
            return tens + units, _face(words[-1])
    raise UnreadableMoveError(f"A bid is a count, then a face. {_EXAMPLES}")


def _pushed(words: list[str]) -> Dice:
    """Faces one by one ("2 2 1", "221"), or counted ("two twos and a one")."""
    faces: list[int] = []
    rest = list(words)
    while rest:
        word = rest.pop(0)
        count = _number(word)
        if count is not None and rest and (word in ("a", "an") or _plural(rest[0])):
            faces += [_face(rest.pop(0))] * min(count, MAX_DICE + 1)
        elif count is not None:
            faces += map(int, word) if word.isdigit() else [count]
        else:
            face = _face(word)
            raise UnreadableMoveError(
                f"Say how many {word} to push, or list each die: 'push {face} {face}'."
            )
    if words and not faces:
        raise UnreadableMoveError("Say which dice to push, such as 'push 2 1'.")
    return tuple(faces)


def _challenge(words: list[str], table: Table, names: Sequence[str]) -> Challenge:
    def name(action: Action) -> str:
        return names[action.seat] if names else f"seat {action.seat}"

    def kind(action: Action) -> str:
        return "bid" if isinstance(action.move, Bid) else "pass"

    def labels(action: Action) -> list[list[str]]:
        who = [word for word in _words(name(action)[:MAX_LENGTH]) if word != "seat"]
        what = kind(action)
        return [[], [what], [what[0]], [str(action.seat)], who, [*who, "s", what], [*who, what]]

    reach = table.challengeable
    if not reach:
        raise IllegalMoveError("There is nothing to challenge yet. Open the round with a bid.")
    wanted = [word for word in words if word not in ("the", "seat")]
    chosen = [action for action in reach if wanted in labels(action)]
    if len(chosen) == 1:
        return Challenge(chosen[0].seat)
    by_kind = len({kind(action) for action in reach}) == len(reach)
    ways = listing(
        f"'challenge {kind(a)}' for {name(a)}'s {kind(a)}" if by_kind else f"'challenge {name(a)}'"
        for a in reach
    )
    if chosen:
        raise UnreadableMoveError(f"Two moves can be challenged. Type {ways}.")
    raise IllegalMoveError(
        "A challenge reaches the last move and, if that was a pass, the one before it, "
        f"but never your own. Type {ways}."
    )
