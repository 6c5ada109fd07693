"""The compiled sums over all cups, against the same sums made one cup and one move at a time."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from scipy.special import softmax

from dicewise.agents._duel._network import entries_by_move, weigh
from dicewise.agents._duel._sheet import ENTRIES
from dicewise.michigan import MICHIGAN, Bid, Challenge, Exact, Pass, State
from dicewise.michigan.batch._compiled import new_games
from dicewise.michigan.batch._numbering import CHALLENGE, EXACT, FIRST_BID, PASS
from dicewise.michigan.batch._position import POSITION, faces_of, position_of, tally_of
from dicewise.training._duel import _standings
from dicewise.training._duel._course import fresh_duelist
from dicewise.training._duel._cups import FIRST_CUP, PRIOR, TALLY
from dicewise.training._duel._dealt import duel_mover
from dicewise.training._duel._mix import MIX
from dicewise.training._duel._play import _DOUBT, _LED, _TREMBLE, Sheets, play_turns
from dicewise.training._duel._slopes import _STRAY, Slopes, find_slopes
from dicewise.training._duel._turn import TURN

START = replace(State.new(), dice=(3, 2)).deal([(1, 4, 4), (2, 6)])
ROUNDS = {
    "opening": START,
    "after a bid": START.play(Bid(2, 4)),
    "after ones": START.play(Bid(1, 4)).play(Bid(1, 1)),
    "after a pass": START.play(Bid(2, 4)).play(Pass()),
    "after a push": START.play(Bid(3, 4, (4,)), (4, 4)),
}
each_round = pytest.mark.parametrize("state", ROUNDS.values(), ids=ROUNDS)


def tables_at(state, count=1):
    games, game = new_games(count, 2, 5, MICHIGAN, seed=1), position_of(state.view(state.turn))
    for name in set(POSITION.names) - {"stream"}:
        value = getattr(game, name)
        games[name][(slice(None), slice(len(value))) if np.ndim(value) else ...] = value
    return games


def cups_of(state, seat):
    hidden = len(state.view(seat).cup)
    return [faces_of(cup) for cup in TALLY[FIRST_CUP[hidden] : FIRST_CUP[hidden + 1]].tolist()]


def entries_for(state, cup):
    game = position_of(state.view(state.turn))
    game.cups[state.turn] = tally_of(cup)
    return entries_by_move(game)


def mix_for(state, cup, logits):
    entries = entries_for(state, cup)
    return dict(zip(entries, softmax([logits[e].sum() for e in entries.values()]), strict=True))


class Table:
    """A position with random sheets and beliefs, after one turn of training's play."""

    def __init__(self, state, shunned=(), lead=CHALLENGE, copies=1):
        rng = np.random.default_rng(1)
        self.state, self.me, self.other = state, state.turn, 1 - state.turn
        self.logits, self.worths = rng.normal(0, 0.7, (2, ENTRIES)).astype(np.float32)
        self.logits[list(shunned)] = -30
        self.turns, self.after = np.zeros((2, copies), TURN)
        self.beliefs = [rng.dirichlet(np.ones(len(cups_of(state, seat)))) for seat in (0, 1)]
        for seat, belief in enumerate(self.beliefs):
            self.turns["beliefs"][:, seat, : len(belief)] = belief
        weights = np.exp(self.logits)
        rows = [np.tile(row, (copies, 1)) for row in (self.logits, self.worths, weights, weights)]
        # As in training, where all but the weights come straight from JAX.
        for sheet in rows[0], rows[1], rows[3]:
            sheet.flags.writeable = False
        self.sheets = Sheets(*rows, np.ones(copies, bool), np.tile([lead, 0], (copies, 1)))
        self.games, self.mixes = tables_at(state, copies), np.zeros(2, MIX)

        dice = np.indices(_standings.SHAPE)[2:4]
        # With chances linear in the dice, a call is worth the dice that it gains.
        chances = 0.5 + (dice[0] - dice[1]) / 20
        ended = np.ones(copies, bool)
        play_turns(self.games, self.sheets, chances, self.mixes, self.turns, self.after, ended)

    def call_result(self, call, mine, theirs):
        """The caller's gain in dice, by the reference rules."""
        cups = (mine, theirs) if self.me == 0 else (theirs, mine)
        before, after = self.state.dice, replace(self.state, cups=cups).play(call).dice
        return after[self.me] - before[self.me] - after[self.other] + before[self.other]

    def worth_of(self, move, cup):
        if not isinstance(move, Challenge | Exact):
            return self.worths[entries_for(self.state, cup)[move]].sum()
        results = [
            self.call_result(move, cup, theirs) for theirs in cups_of(self.state, self.other)
        ]
        return self.beliefs[self.other] @ results


def test_the_cups_are_as_likely_as_the_throws_that_make_them():
    throws = Counter(map(tally_of, product(range(1, 7), repeat=4)))
    cups = slice(FIRST_CUP[4], FIRST_CUP[5])
    assert dict(zip(TALLY[cups].tolist(), 6**4 * PRIOR[cups], strict=True)) == pytest.approx(throws)


@each_round
def test_a_position_is_valued_for_every_cup_of_both_players(state):
    table = Table(state)
    mine, theirs = cups_of(state, table.me), cups_of(state, table.other)
    mixes = [mix_for(state, cup, table.logits) for cup in mine]
    worths = [
        sum(share * table.worth_of(move, cup) for move, share in mix.items())
        for cup, mix in zip(mine, mixes, strict=True)
    ]
    called = [
        -sum(
            belief * share * table.call_result(move, cup, held)
            for cup, mix, belief in zip(mine, mixes, table.beliefs[table.me], strict=True)
            for move, share in mix.items()
            if isinstance(move, Challenge | Exact)
        )
        for held in theirs
    ]
    assert table.turns["mover_worth"][0, : len(mine)] == pytest.approx(worths, abs=1e-5)
    assert table.turns["called_worth"][0, : len(theirs)] == pytest.approx(called, abs=1e-5)


def number_of(bid):
    return FIRST_BID + 6 * (bid.count - 1) + bid.face - 1


def test_a_bid_changes_beliefs_by_bayes_rule():
    table, cups = Table(START, copies=40), cups_of(START, 0)
    turns = table.turns
    rows = np.flatnonzero((turns["drawn"] > 0) & (turns["face"] > 0) & (turns["push"] == 0))
    assert len(rows) > 5
    for row in rows:
        bid = Bid(turns["needed"][row], turns["face"][row])
        shares = np.array([mix_for(START, cup, table.logits).get(bid, 0) for cup in cups])
        # Here the curious player has the same mix.
        joint = table.beliefs[0] * ((1 + _TREMBLE) * shares + _DOUBT)
        found = table.after["beliefs"][row, 0, : len(joint)]
        assert found == pytest.approx(joint / joint.sum(), abs=1e-6)


def test_a_challengers_bid_is_followed_though_the_network_would_never_make_it():
    bid, cups = Bid(3, 1), cups_of(START, 0)
    shunned = [entries_for(START, cup)[bid][0] for cup in cups]
    table = Table(START, shunned, number_of(bid), copies=2000)
    led = np.isinf(table.turns["drawn"])
    assert led.mean() == pytest.approx(_LED, abs=0.04)
    assert set(table.games[led][["count", "face", "turn"]].tolist()) == {(3, 1, 1)}
    # It says nothing of the bidder's cup.
    found = table.after["beliefs"][led.argmax(), 0, : len(cups)]
    assert found == pytest.approx(table.beliefs[0], abs=1e-6)


@pytest.mark.parametrize("lead", [CHALLENGE, PASS, number_of(Bid(3, 1))])
def test_the_moves_followed_are_weighted_to_stand_for_the_networks_own(lead):
    state = ROUNDS["after a bid"]
    table = Table(state, lead=lead, copies=8000)
    mixes = [mix_for(state, cup, table.logits) for cup in cups_of(state, 1)]
    weights = table.turns["weight"] * table.turns["onward"]
    for face in 1, 4, 6:
        shares = [
            sum(share for move, share in mix.items() if isinstance(move, Bid) and move.face == face)
            for mix in mixes
        ]
        found = np.mean(weights * (table.turns["face"] == face))
        assert found == pytest.approx(table.beliefs[1] @ shares, rel=0.15)


@each_round
def test_the_slopes_of_the_logits_are_the_policy_gradient(state):
    table, entropy = Table(state), 0.3
    cups, hidden = cups_of(state, table.me), len(state.view(table.me).cup)
    prior = PRIOR[FIRST_CUP[hidden] : FIRST_CUP[hidden + 1]]
    cares = (1 - _STRAY) * table.beliefs[table.me] + _STRAY * prior
    worths = [{move: table.worth_of(move, cup) for move in entries_for(state, cup)} for cup in cups]

    def gain(logits):
        return sum(
            care * share * (worth[move] - entropy * np.log(share))
            for cup, care, worth in zip(cups, cares, worths, strict=True)
            for move, share in mix_for(state, cup, logits).items()
        )

    table.turns["drawn"] = 0
    slopes = Slopes(*np.zeros((2, 1, ENTRIES), np.float32), *np.zeros((2, 1)))
    find_slopes(
        tables_at(state), table.sheets, (table.turns,) * 3, entropy, 0.0, table.mixes, slopes
    )
    for way in np.random.default_rng(2).normal(0, 1e-3, (3, ENTRIES)):
        rise = (gain(table.logits + way) - gain(table.logits - way)) / 2
        assert slopes.logits[0] @ way == pytest.approx(rise, rel=0.01, abs=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_the_batch_engine_mixes_its_moves_as_the_agent_does(seed):
    guard, rng = fresh_duelist(16, 1, seed), Random(seed)
    guard["bids"] *= 60
    state = State.new().deal([rng.choices(range(1, 7), k=5) for _ in range(2)])
    state = state.play(Bid(1 + seed, 3))
    calls = {CHALLENGE: Challenge(0), PASS: Pass(), EXACT: Exact()}
    made = Counter(
        calls.get(move)
        or Bid((move - FIRST_BID) // 6 + 1, (move - FIRST_BID) % 6 + 1, faces_of(push))
        for move, push in duel_mover(guard)(tables_at(state, 4000)).tolist()
    )
    mix = weigh(guard, position_of(state.view(1))).mix()
    assert set(made) <= set(mix)
    assert {move: made[move] / 4000 for move in mix} == pytest.approx(mix, abs=0.03)
