"""The keys of a heads-up turn, which pick rows of a table. Only the mover's own cup is read.

The menu falls into *groups*: the calls, then the bids on each face. Each group has ten keys, and
its logits are the sum of their rows. A key is a hash of a few facts, such as "we have two dice
each, the lowest bid on this face needs three, and I hold one". Keys of few facts recur often, and
so cover for the finer ones in a position that training never met. This is tile coding.

Saved tables depend on every key: a change here needs a new format for the weights.
"""

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network import (
    NotedPosition,
    bid_before,
    caution_level,
    has_lost,
    lowest_count,
    on_show,
)
from dicewise.michigan.batch.position import (
    NO_PASS,
    PASS_AGAIN,
    all_alike,
    has,
    logged,
    matching,
    seat_after,
    showing,
    single,
)

GROUPS, KEYS = 7, 10
_RECALLED = 8

Keys = NDArray[np.int64]


def hashed(key: int, a: int, b: int = 0, c: int = 0, d: int = 0, e: int = 0) -> int:
    """A 32-bit hash of a key and five small numbers. Nothing here overflows 64 bits."""
    mixed = (key + (((a * 64 + b) * 64 + c) * 64 + d) * 64 + e) * 0x2C1B3C6D
    return (mixed ^ mixed >> 29) & 0xFFFFFFFF


def clip(number: int, low: int, high: int) -> int:
    return min(max(number, low), high)


def find_keys(game: NotedPosition, keys: Keys) -> None:
    """Fill in a row of keys for each group."""
    if game.wild_ones or game.push or game.passing != NO_PASS:
        _general_keys(game, keys)
    else:
        _keys_without_wilds(game, keys)


def _general_keys(game: NotedPosition, keys: Keys) -> None:
    me, other = game.turn, seat_after(game, game.turn)
    cup, shown = game.cups[me], on_show(game)
    cups = hashed(0, 1, game.hidden[me], game.hidden[other])
    our_bids, our_last, we_spoke = _live_bids(game, me)
    their_bids, their_last, they_spoke = _live_bids(game, other)
    exacts = 2 * has(game.exact_used, me) + has(game.exact_used, other)
    passes = 2 * has(game.passed, me) + has(game.passed, other)
    full = 2 * (not has_lost(game, me)) + (not has_lost(game, other))
    just_passed, line = 0, _last_moves(game)
    for back in range(min(game.moves, 2)):
        just_passed += (game.log_face[logged(game, back)] == 0) * (back + 1)
    standing = max(game.face, 1)
    kind = min(game.face, 2)
    owed = clip(game.count - matching(game, shown, standing), -1, 9)
    backing = matching(game, cup, standing) if kind else 0
    doubt = clip(owed - backing, 0, 5)
    ones, ones_shown = showing(cup, 1), showing(shown, 1)
    easiest = 9

    for face in range(1, 7):
        lowest = lowest_count(game, game.count, game.face, face)
        public = matching(game, shown, face)
        need, held = clip(lowest - public, -2, 9), matching(game, cup, face)
        easiest = min(easiest, max(need - held, -1))
        rival = _strongest_besides(shown, face)
        lead = clip(showing(shown, rival) - showing(shown, face), -2, 3)
        spare = _strongest_besides(cup + shown, face)
        base, out = hashed(cups, 3, face == 1, need, held), keys[face]
        same = face == game.face
        out[0] = hashed(base, 1, ones, same, kind)
        heard = hashed(base, 2, showing(their_bids, face), showing(our_bids, face), same)
        out[1] = hashed(heard, they_spoke, we_spoke, showing(their_bids, 1), game.moves == 0)
        out[2] = hashed(hashed(base, 3, showing(their_last, face)), kind, owed, backing, they_spoke)
        out[3] = hashed(base, 4, face, game.face)
        out[4] = hashed(hashed(base, 5, exacts, passes), just_passed, full, same)
        out[5] = hashed(base ^ line, 6, face)
        slack = clip(showing(cup + shown, spare) - showing(cup + shown, face), -2, 3)
        out[6] = hashed(base, 7, lead, lead >= 0 and rival > face, 2 * slack + (spare > face))
        out[7] = hashed(base, 8, lowest, ones_shown, ones)
        to_ones = clip(lowest_count(game, lowest, face, 1) - ones_shown, 0, 4)
        to_rival = lowest_count(game, lowest, face, rival) - matching(game, shown, rival)
        out[8] = hashed(base, 9, to_ones, clip(to_rival, 0, 6), they_spoke > 0, we_spoke > 0)
        to_spare = lowest_count(game, lowest, face, spare) - matching(game, cup + shown, spare)
        trap = clip(to_rival - matching(game, cup, rival), -1, 4)
        out[9] = hashed(base, 10, trap, clip(to_spare, -1, 4), clip(to_ones - ones, -1, 2))

    base, out = hashed(hashed(cups, 4, kind, owed, backing), just_passed), keys[0]
    alike = all_alike(cup + game.pushed[me])
    out[0] = hashed(base, 1, alike)
    out[1] = hashed(base, 2, showing(their_last, standing), showing(our_last, standing))
    stakes = hashed(0, 5, game.dice[me], game.dice[other], 4 * full + exacts)
    out[2] = hashed(stakes, kind, doubt, game.hidden[other])
    passing = hashed(cups, 6, alike, _pass_evidence(game, me), _pass_evidence(game, other))
    out[3] = hashed(passing, just_passed, passes, doubt, they_spoke, game.passing == PASS_AGAIN)
    out[4] = hashed(base ^ line, 3)
    heard = hashed(base, 4, showing(their_bids, standing), showing(our_bids, standing))
    out[5] = hashed(heard, they_spoke, we_spoke, showing(their_bids, 1))
    out[6] = hashed(hashed(base, 5, easiest, game.face), they_spoke > 0)
    out[7] = hashed(
        hashed(base, 6, exacts, passes), _pass_evidence(game, me), they_spoke > 0, alike
    )
    rival = _strongest_besides(shown, standing)
    to_rival = lowest_count(game, game.count, game.face, rival) - matching(game, shown, rival)
    to_ones = clip(lowest_count(game, game.count, game.face, 1) - ones_shown, 0, 4)
    out[8] = hashed(base, 7, to_ones, clip(to_rival, 0, 6), they_spoke > 0)
    old_count, old_face = bid_before(game, 0)
    old_need = clip(old_count - matching(game, shown, max(old_face, 1)), -1, 6)
    out[9] = hashed(base, 8, old_need, min(old_face, 2), old_face == game.face, they_spoke > 0)


def _keys_without_wilds(game: NotedPosition, keys: Keys) -> None:
    """With no wilds, pushes or passes, half of those keys say nothing. These look closer."""
    me, other = game.turn, seat_after(game, game.turn)
    cup, line, standing = game.cups[me], _last_moves(game), max(game.face, 1)
    cups = hashed(0, 1, game.dice[me], game.dice[other])
    our_bids, our_last, we_spoke = _live_bids(game, me)
    their_bids, their_last, they_spoke = _live_bids(game, other)
    backing = showing(cup, standing) if game.count else 0
    said, agreed = showing(their_last, standing), showing(our_last, standing)
    their_faces = our_faces = their_best = our_best = best = whole = 0
    for face in range(1, 7):
        held = showing(cup, face)
        best, whole = max(best, held), hashed(whole, 2, held)
        if showing(their_bids, face) and face != game.face:
            their_faces, their_best = their_faces + 1, max(their_best, held)
        if showing(our_bids, face):
            our_faces, our_best = our_faces + 1, max(our_best, held)
    easiest = 9

    for face in range(1, 7):
        lowest, held = lowest_count(game, game.count, game.face, face), showing(cup, face)
        easiest = min(easiest, max(lowest - held, -1))
        above = below = 0
        for other_face in range(1, 7):
            above = max(above, showing(cup, other_face) * (other_face > face))
            below = max(below, showing(cup, other_face) * (other_face < face))
        theirs, ours = showing(their_last, face), showing(our_last, face)
        side = (face > game.face) + 2 * (face == game.face)
        base, out = hashed(cups, 3, lowest, held), keys[face]
        out[0] = hashed(base, 1, side, game.moves == 0, best)
        heard = hashed(base, 2, showing(their_bids, face), showing(our_bids, face), side)
        out[1] = hashed(heard, they_spoke, we_spoke)
        out[2] = hashed(base, 3, theirs, game.count, backing, they_spoke)
        out[3] = hashed(base, 4, face, game.face)
        out[4] = hashed(base, 5, theirs, ours, side)
        out[5] = hashed(base ^ line, 6, face)
        out[6] = hashed(base, 7, above, below, face, they_spoke > 0)
        out[7] = hashed(base, 8, said, agreed, backing, side)
        elsewhere = hashed(hashed(base, 9, their_faces, their_best), our_faces, our_best, side)
        out[8] = elsewhere if game.moves else hashed(cups ^ whole, 10, face)
        out[9] = hashed(hashed(game.dice[other], 11, lowest - held, theirs, ours), side, face)

    base, out = hashed(cups, 4, game.count, backing), keys[0]
    old_count, old_face = bid_before(game, 0)
    out[0] = hashed(base, 1)
    out[1] = hashed(base, 2, said, agreed)
    out[2] = hashed(hashed(game.dice[other], 3, game.count - backing), said, agreed, game.face)
    out[3] = hashed(base, 4, easiest, said)
    out[4] = hashed(base ^ line, 5)
    heard = hashed(base, 6, showing(their_bids, standing), showing(our_bids, standing))
    out[5] = hashed(heard, they_spoke, we_spoke)
    out[6] = hashed(base, 7, easiest, game.face, we_spoke)
    out[7] = hashed(base, 8, their_faces, their_best, our_faces, said)
    out[8] = hashed(base, 9, best, game.face, agreed > 0)
    out[9] = hashed(base, 10, old_count, old_face == game.face, old_face > game.face, they_spoke)


def _last_moves(game: NotedPosition) -> int:
    """A key for the last three."""
    line = 0
    for back in range(min(game.moves, 3)):
        place = logged(game, back)
        line = hashed(line, 2, game.log_count[place], game.log_face[place], game.log_push[place])
    return line


def add_caution_key(game: NotedPosition, keys: Keys) -> None:
    """An exploiter's last key is its own caution score, which sets the champion's daring."""
    for group in range(GROUPS):
        keys[group, KEYS - 1] = hashed(keys[group, 0], 11, caution_level(game, game.turn))


def _live_bids(game: NotedPosition, seat: int) -> tuple[int, int, int]:
    """What a seat has said from its present cup.

    That is a tally of its bids on each face, a tally of the manner of the last of them, and its
    number of moves.
    """
    bids = manners = moves = 0
    for back in range(min(game.moves, _RECALLED)):
        place = logged(game, back)
        count, face = game.log_count[place], game.log_face[place]
        if game.log_seat[place] != seat:
            continue
        if game.log_push[place]:
            break
        if face and showing(bids, face) < 2:
            if not showing(bids, face):
                old_count, old_face = bid_before(game, back)
                jump = min(count - lowest_count(game, old_count, old_face, face), 3)
                led = 0 if old_face == face else 1 if old_face else 2
                manners += (1 + 12 * min(moves, 1) + 3 * jump + led) * single(face)
            bids += single(face)
        moves += 1
    return bids, manners, min(moves, 2)


def _strongest_besides(tally: int, face: int) -> int:
    """The commonest face in a tally, other than this one and ones. The higher wins a tie."""
    best = 5 if face == 6 else 6
    for other in range(5, 1, -1):
        if other != face and showing(tally, other) > showing(tally, best):
            best = other
    return best


def _pass_evidence(game: NotedPosition, seat: int) -> int:
    """Whether a seat has pushed nothing (0), dice that fit a pass (1), or dice that rule it out."""
    return 0 if game.pushed[seat] == 0 else 1 if all_alike(game.pushed[seat]) else 2


KEY_FUNCTIONS = (
    hashed, clip, find_keys, _general_keys, _keys_without_wilds, _last_moves, add_caution_key,
    _live_bids, _strongest_besides, _pass_evidence, bid_before, caution_level, has_lost,
    lowest_count, on_show,
)  # fmt: skip
