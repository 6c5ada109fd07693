"""What the networks are shown. Only the viewer's own cup is ever read.

Each face has a row of features, so that what is learned of one face holds for all. The other
players are told apart by where they sit: before the viewer, after the viewer, or elsewhere.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.champion.network._habits import (
    HABIT_FEATURES,
    HABIT_FUNCTIONS,
    bid_before,
    describe_habits,
)
from dicewise.champion.network._menu import (
    CHOICES,
    COUNTS,
    MENU_FUNCTIONS,
    PER_FACE,
    PUSHES,
    at_least,
    has_lost,
    lowest_count,
    on_show,
    push_for,
    run_start,
)
from dicewise.champion.network._options import INPUTS, option_features
from dicewise.champion.network._position import Floats, Games, NotedPosition, over_games
from dicewise.michigan import MAX_PLAYERS
from dicewise.michigan.batch import EXACT, FIRST_BID, PASS
from dicewise.michigan.batch.position import (
    LOG,
    PASS_AGAIN,
    PLAIN,
    all_alike,
    can_challenge,
    can_exact,
    can_pass,
    count_of,
    has,
    logged,
    lowest_counts,
    matching,
    seat_after,
    showing,
    size,
)

_HABITS = 80
FACE_FEATURES, SEAT_FEATURES = 64, 24 + len(INPUTS)
TABLE_FEATURES = _HABITS + 2 * HABIT_FEATURES + len(INPUTS)
IS_STANDING = 0
"""The face feature that marks the face of the standing bid."""

# Where each group of a face's features starts, and the features that each role has there.
_ODDS, _ROLES, _OPENING = 20, 35, 63
_LED, _FOLLOWED, _STALE, _LATEST, _JUMPED, _BOLDNESS, _PUSHED, _ROLE_SIZE = range(8)
_ME, _BEFORE, _AFTER, _ELSEWHERE = range(4)


class Features(NamedTuple):
    """The networks' input, with a row a view."""

    faces: Floats
    table: Floats
    odds: Floats
    """The chance that each choice's claim is right, if every unseen die is fair."""
    legal: NDArray[np.bool_]

    def take(self, rows: NDArray[np.intp]) -> "Features":
        """These rows, which must be in rising order."""
        if len(rows) == len(self.legal):
            return self
        return Features(self.faces[rows], self.table[rows], self.odds[rows], self.legal[rows])


def features_of(games: Games) -> Features:
    """What the player on turn sees in each game."""
    features = Features(
        np.zeros((len(games), 6, FACE_FEATURES), np.float32),
        np.zeros((len(games), TABLE_FEATURES), np.float32),
        np.zeros((len(games), CHOICES), np.float32),
        np.zeros((len(games), CHOICES), np.bool_),
    )
    _fill_turns(games, features)
    features.table[:, -len(INPUTS) :] = option_features(games)
    return features


def seat_features(games: Games) -> Floats:
    """The critic's input, at [game, seat]: what is public between two rounds."""
    seats = np.zeros((len(games), MAX_PLAYERS, SEAT_FEATURES), np.float32)
    _fill_seats(games, seats)
    seats[..., -len(INPUTS) :] = option_features(games)[:, None] & (games["dice"] > 0)[..., None]
    return seats


def _describe_turns(games: Games, features: Features) -> None:
    for row in range(len(games)):
        game, me = games[row], games[row].turn
        before, after = _seat_before(game, me), seat_after(game, me)
        faces, odds, legal = features.faces[row], features.odds[row], features.legal[row]
        _weigh_calls(game, me, odds, legal)
        for face in range(1, 7):
            _weigh_face(game, game.cups[me], face, faces[face - 1], odds, legal)
        _recall_bids(game, me, before, after, faces)
        _survey_table(game, me, before, after, odds, features.table[row])
        describe_habits(game, before, features.table[row], _HABITS)
        describe_habits(game, after, features.table[row], _HABITS + HABIT_FEATURES)


def _seat_before(game: NotedPosition, seat: int) -> int:
    before = seat
    while seat_after(game, before) != seat:
        before = seat_after(game, before)
    return before


def claims_by_others(features: Features) -> Floats:
    """For each face, roughly how often the other players have bid it from their present cups."""
    starts = _ROLES + _ROLE_SIZE * np.array([_BEFORE, _AFTER, _ELSEWHERE])
    claims = features.faces[:, :, starts + _LED] + features.faces[:, :, starts + _FOLLOWED] / 2
    return np.asarray(claims.sum(2), np.float32)


def _weigh_calls(game: NotedPosition, me: int, odds: Floats, legal: NDArray[np.bool_]) -> None:
    true = 0.0
    if game.count:
        seen = on_show(game) + game.cups[me]
        needed = game.count - matching(game, seen, game.face)
        true = at_least(game, game.face, needed, game.dice_in_play - size(seen))
        odds[EXACT] = true - at_least(game, game.face, needed + 1, game.dice_in_play - size(seen))
    for back in range(2):
        legal[back] = can_challenge(game, back)
        if legal[back]:
            place = logged(game, back)
            was_bid = game.log_face[place] > 0
            odds[back] = 1 - (true if was_bid else _pass_odds(game, me, game.log_seat[place]))
    odds[PASS] = _pass_odds(game, me, me)
    legal[PASS], legal[EXACT] = can_pass(game), can_exact(game)


def _pass_odds(game: NotedPosition, me: int, seat: int) -> float:
    known = game.pushed[seat] + (game.cups[me] if seat == me else 0)
    unknown = game.dice[seat] - max(size(known), 1)
    return float(all_alike(known) / 6**unknown)


def _weigh_face(
    game: NotedPosition, cup: int, face: int, out: Floats, odds: Floats, legal: NDArray[np.bool_]
) -> None:
    shown = on_show(game)
    hidden = game.dice_in_play - size(shown)
    lowest, start = lowest_count(game, game.count, game.face, face), run_start(game, shown, face)
    public, mine = matching(game, shown, face), matching(game, cup, face)
    allowed = count_of(lowest_counts(game), face) == lowest
    out[IS_STANDING], out[1], out[2] = face == game.face, face == 1, (face - 3.5) / 2.5
    out[3], out[4], out[5] = face > game.face, mine / 3, showing(cup, face) / 3
    out[6], out[7] = min(public, 9) / 3, min(start - lowest - 1, 3) / 3
    out[8] = min(max(lowest - public - mine, -2), 9) / 3
    out[9] = min(max(lowest - public, -2), 9) / 3
    for n in range(4):
        out[10 + n] = mine > n
    for n in range(3):
        out[14 + n] = lowest - public - mine <= n
        out[17 + n] = at_least(game, face, (start + n - 1 if n else lowest) - public, hidden)
    for kind in range(PUSHES):
        push = push_for(game, cup, face, kind)
        if kind and not push:
            continue
        kept = push if kind else cup
        sure, unseen = public + matching(game, kept, face), hidden - size(kept)
        for step in range(COUNTS):
            count, at = start + step - 1 if step else lowest, step * PUSHES + kind
            choice = FIRST_BID + (face - 1) * PER_FACE + at
            odds[choice] = out[_ODDS + at] = at_least(game, face, count - sure, unseen)
            legal[choice] = allowed and count <= game.dice_in_play


def _role(seat: int, me: int, before: int, after: int) -> int:
    """Where the features of a seat's role start."""
    role = _BEFORE if seat == before else _AFTER if seat == after else _ELSEWHERE
    return _ROLES + _ROLE_SIZE * (_ME if seat == me else role)


def _recall_bids(game: NotedPosition, me: int, before: int, after: int, faces: Floats) -> None:
    """Who bid each face this round, how boldly, and whether they have rolled again since."""
    shown = on_show(game)
    rolled_since = has_bid = 0
    for back in range(min(game.moves, LOG)):
        place = logged(game, back)
        seat, count, face = game.log_seat[place], game.log_count[place], game.log_face[place]
        if face == 0:
            continue
        old_count, old_face = bid_before(game, back)
        out, role = faces[face - 1], _role(seat, me, before, after)
        rolled_since |= (game.log_push[place] > 0) << seat
        kind = _STALE if has(rolled_since, seat) else _FOLLOWED if face == old_face else _LED
        out[role + kind] = min(out[role + kind] + np.float64(0.7), 2.8)
        out[role + _LATEST] += 1 - has(has_bid, seat)
        has_bid |= 1 << seat
        out[_OPENING] += old_face == 0
        if kind != _STALE:
            jump = min(count - lowest_count(game, old_count, old_face, face), 3) / 2
            out[role + _JUMPED] = max(out[role + _JUMPED], jump)
            needed = count - matching(game, shown, face)
            boldness = 1 - at_least(game, face, needed, game.dice_in_play - size(shown))
            out[role + _BOLDNESS] = max(out[role + _BOLDNESS], 2 * boldness)
    for seat in range(game.players):
        if game.pushed[seat]:
            role = _role(seat, me, before, after)
            for face in range(1, 7):
                faces[face - 1, role + _PUSHED] += showing(game.pushed[seat], face) / 2


def _survey_table(
    game: NotedPosition, me: int, before: int, after: int, odds: Floats, out: Floats
) -> None:
    shown, cup = on_show(game), game.cups[me]
    hidden = game.dice_in_play - size(shown)
    unseen = hidden - size(cup)
    for n in range(3):
        out[n] = game.players_in > n + 2
    out[3], out[4], out[5] = game.players_in / 10, game.dice_in_play / 20, unseen / 20
    out[6], out[7], out[8] = 2 / unseen, 1 - game.wild, game.passing == PASS_AGAIN
    out[9], out[10] = cup == 0, 2 * game.dice[me] / game.dice_in_play
    out[11], out[12] = min(game.moves, 20) / 10, game.count == 0
    for call in range(FIRST_BID):
        out[13 + call] = odds[call]
    for back in range(min(game.moves, 2)):
        out[17 + back] = game.log_face[logged(game, back)] == 0
        out[19 + back] = game.log_push[logged(game, back)] > 0
    if game.count:
        public = game.count - matching(game, shown, game.face)
        needed = public - matching(game, cup, game.face)
        out[21], out[22] = 2 * game.count / game.dice_in_play, 2 * max(needed, 0) / (unseen + 1)
        out[23] = at_least(game, game.face, public, hidden)
        out[24] = at_least(game, game.face, needed, unseen)
        for n in range(5):
            out[25 + n] = needed < n
    out[30], out[31] = can_challenge(game, 1), all_alike(cup + game.pushed[me]) and cup != 0
    for role in (_ME, _BEFORE, _AFTER):
        seat, at = me if role == _ME else before if role == _BEFORE else after, 32 + 16 * role
        for n in range(5):
            out[at + n] = game.dice[seat] > n + 1
        for n in range(4):
            out[at + 5 + n] = game.hidden[seat] > n + 1
        out[at + 9], out[at + 10] = game.pushed[seat] != 0, all_alike(game.pushed[seat])
        out[at + 11], out[at + 12] = has(game.exact_used, seat), has(game.passed, seat)
        out[at + 13] = has_lost(game, seat)
        out[at + 14], out[at + 15] = game.bidder == seat, game.turn == seat


def _describe_seats(games: Games, seats: Floats) -> None:
    for row in range(len(games)):
        _describe_seats_in(games[row], seats[row])


def _describe_seats_in(game: NotedPosition, seats: Floats) -> None:
    seat, before = game.turn, _seat_before(game, game.turn)
    for place in range(game.players_in):
        out, after = seats[seat], seat_after(game, seat)
        out[0], out[1] = game.dice[seat] / 3, 2 * game.dice[seat] / game.dice_in_play
        for n in range(5):
            out[2 + n] = game.dice[seat] > n + 1
        out[7], out[8], out[9] = place == 0, place == 1, place / game.players_in
        out[10], out[11], out[12] = game.players_in > 2, game.players_in > 3, game.players_in / 5
        out[13], out[14] = game.dice_in_play / 20, game.last_die != PLAIN
        for n, other in enumerate((seat, before, after)):
            out[15 + 3 * n] = 2 / (1 + game.dice[other])
            out[16 + 3 * n] = has(game.exact_used, other)
            out[17 + 3 * n] = has_lost(game, other)
        seat, before = after, seat


_HELPERS = (
    *MENU_FUNCTIONS, *HABIT_FUNCTIONS, _seat_before, _weigh_calls, _pass_odds, _weigh_face, _role,
    _recall_bids, _survey_table, _describe_seats_in,
)  # fmt: skip
_fill_turns = over_games(_describe_turns, _HELPERS)
_fill_seats = over_games(_describe_seats, _HELPERS)
