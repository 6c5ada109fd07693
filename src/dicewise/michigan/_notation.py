"""Moves as people type them: "3 6", "3x6", "three sixes", "four twos push 2 1", "liar"."""

import re
import unicodedata
from collections.abc import Sequence

from dicewise._support.errors import IllegalMoveError, UnreadableMoveError
from dicewise._support.text import listing, quoted, suggestion
from dicewise.michigan._faces import FACES, MAX_DICE, Dice
from dicewise.michigan._moves import Action, Bid, Challenge, Exact, Move, Pass
from dicewise.michigan._refusals import reach_of_a_challenge, why_not_push
from dicewise.michigan._rules import MICHIGAN, RULE_SETS, Rules
from dicewise.michigan._table import Table
from dicewise.michigan._words import NUMBERS

MAX_LENGTH = 200

_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_NUMBERS = {word: n for n, word in enumerate(NUMBERS)} | _TENS | {"a": 1, "an": 1, "ace": 1}
_NUMBERS |= {rules.words.one: 1 for rules in RULE_SETS.values()}
_PLURALS = {r.words.faces(face): face for r in RULE_SETS.values() for face in FACES}
_PLURALS |= {"aces": 1, "sixs": 6}
_CHALLENGE = (
    "challenge",
    "c",
    "liar",
    "lie",
    "call",
    "bluff",
    *("开", "開", "kāi", "开你", "開你", "开盅", "開盅", "吹牛"),
    *(rules.words.challenge for rules in RULE_SETS.values()),
)
_PASS = ("pass", "p")
_EXACT = ("exact", "e", "exactly", "calza", "spot", "spoton")
_PUSH = ("push", "pushing", "p")
# A prompt offers "bid two twos (2 2) or higher". Typed back, that is the bid which it names.
_OR_HIGHER = re.compile(r"(\(\d+ \d\) )?or (higher|more of that face)\W*$", re.IGNORECASE)
_FILLERS = ("i", "bid", "b", "x", "of", "and", "the", "s", "seat", "on", "个", "個", "点", "點")
_CHINESE_DIGITS = dict(zip("一二三四五六七八九幺两兩", (*range(1, 10), 1, 2, 2), strict=True))
_CHINESE_NUMBER = re.compile("([{0}]?)(十)([{0}]?)|([{0}])".format("".join(_CHINESE_DIGITS)))


def parse_bid(text: str, rules: Rules = MICHIGAN) -> Bid:
    """A bid, with any push, from text. Raises `UnreadableMoveError`."""
    words = [word for word in _words(text) if word not in _FILLERS]
    if re.search(r"(?<!\w)-\d", unicodedata.normalize("NFKC", text)):
        raise UnreadableMoveError("Counts and faces are never negative.")
    split = next((n for n, word in enumerate(words) if word in _PUSH), len(words))
    for word in words[:split] + words[split + 1 :]:
        if _number(word) is None and _plural(word) is None:
            known = [*_calls(rules), "liar", *["push"] * rules.push, *_NUMBERS, *_PLURALS]
            offer = suggestion(word, known) or f" {_examples(rules)}"
            raise UnreadableMoveError(f"I don't know the word {quoted(word)}.{offer}")
    count, face = _claim(words[:split], rules)
    if split < len(words) and not rules.push:
        raise IllegalMoveError(why_not_push(rules, (), ()))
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
    if words and words[0] in _EXACT and words[1:] in ([], ["on"]):
        return Exact()
    if words and words[0] in _CHALLENGE:
        return _challenge(words[1:], table, names)
    return parse_bid(_OR_HIGHER.sub("", text), table.rules)


def split_moves(text: str) -> list[str]:
    """Several moves, as in "2x3, 3x4", "2x3 3x4" or "Ann: four fives, push 5, 1 then pass"."""
    moves: list[str] = []
    text = re.sub(r"[^,;\n:]{0,60}:", "", unicodedata.normalize("NFKC", text))
    apart = r"[,;\n/>→]|\bthen\b|(?<=\w)\s(?=[0-9]+ ?[x×] ?[0-9]|pass\b)"
    for part in re.split(apart, text, flags=re.IGNORECASE):
        words = _words(part)
        is_push = len(words) > 1 and words[0] in _PUSH
        is_pushed = len(words) == 1 and words[0].isdigit() and moves and _has_push(moves[-1])
        if moves and (is_push or is_pushed):
            moves[-1] += f" {part.strip()}"
        elif words:
            moves.append(part.strip())
    return moves


def _has_push(text: str) -> bool:
    return any(word in _PUSH for word in _words(text)[1:])


def parse_faces(text: str, what: str) -> Dice:
    """Dice as in "44166" or "4, 4, 1". `what` names them in an error."""
    digits = re.sub(r"[\s,;()\[\]]", "", unicodedata.normalize("NFKC", text))
    if not re.fullmatch("[1-6]*", digits):
        raise UnreadableMoveError(
            f"{what} takes faces from 1 to 6, such as 44166, not {quoted(text)}."
        )
    return tuple(map(int, digits))


def _calls(rules: Rules) -> list[str]:
    calls = [rules.words.challenge, *["pass"] * (rules.passing != "never")]
    return calls + [rules.exact_word] * (rules.exact != "never")


def _examples(rules: Rules) -> str:
    others = ["4 2 push 2 1"] * rules.push + _calls(rules)
    return f"Try {listing(map(repr, ['3 6', 'three sixes', *others]))}."


def _words(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise UnreadableMoveError(f"A move is at most {MAX_LENGTH} characters.")
    text = unicodedata.normalize("NFKC", text).casefold()
    text = _CHINESE_NUMBER.sub(_in_figures, text)
    return re.findall(r"[0-9]+(?:['’]?s\b)?|[^\W0-9_]+", text)


def _in_figures(numeral: re.Match[str]) -> str:
    """三个六 is three sixes, and 十二个四 is twelve fours."""
    tens, ten, units, digit = numeral.groups()
    whole_tens = 10 * _CHINESE_DIGITS.get(tens, 1) if ten else 0
    return f" {whole_tens + _CHINESE_DIGITS.get(digit or units, 0)} "


def _number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() else _NUMBERS.get(word)


def _plural(word: str) -> int | None:
    digits = re.fullmatch(r"([0-9]+)['’]?s", word)
    return int(digits[1]) if digits else _PLURALS.get(word)


def _face(word: str) -> int:
    return _plural(word) or _number(word) or 0


def _claim(words: list[str], rules: Rules) -> tuple[int, int]:
    counts = [_number(word) for word in words[:-1]]
    match counts:
        case [int(count)]:
            return count, _face(words[-1])
        case [int(tens), int(units)] if words[0] in _TENS and 0 < units < 10:
            return tens + units, _face(words[-1])
    raise UnreadableMoveError(f"A bid is a count, then a face. {_examples(rules)}")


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
        who = _telling(_words(name(action)[:MAX_LENGTH]))
        what, move = kind(action), action.move
        claims = [[what]]
        if isinstance(move, Bid):
            claims += [_words(move.plain.said(table.rules.words)), _words(str(move.plain))]
        whose: list[list[str]] = [[], who, [*who, "s"]]
        return [[], [what[0]], [str(action.seat)], who, *(w + c for w in whose for c in claims)]

    reach = table.challengeable
    if not reach:
        raise IllegalMoveError("There is nothing to challenge yet. Open the round with a bid.")
    wanted = _telling(words)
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
    raise IllegalMoveError(f"{reach_of_a_challenge(table.rules)}, but never your own. Type {ways}.")


def _telling(words: list[str]) -> list[str]:
    """Without those that pick out no move. The "'s" of "reader 2's" stands apart."""
    apart = (part for word in words for part in re.split("['’]", word))
    return [word for word in apart if word not in ("the", "seat", "on")]
