"""The shipped rounds, held to the readable engine and to a best response written over it."""

import subprocess
import sys
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise.agents import OddsAgent
from dicewise.equilibrium import (
    Endgame,
    endgame_advice,
    endgame_worth,
    shipped,
    shipped_files,
    shipped_solution,
)
from dicewise.equilibrium._file import Archive
from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._start import before_the_deal, endgame_at
from dicewise.michigan import RULE_SETS, Bid, Challenge, State, load_rules
from dicewise.training._selfplay import odds_policy
from dicewise.training.equilibrium import JOKERS, SOLVED_WHOLE, michigan_endgames, self_play
from tests.equilibrium.engine import FACES, best_response, rolls

FLAGS = list(product([True, False], repeat=2))


def stated_worth(game):
    return (shipped().summaries.get(game) or shipped().measured[game]).value


def chance_between_rounds(state, seat):
    if state.winner is not None:
        return float(state.winner == seat)
    worth = stated_worth(endgame_at(state))
    return worth if state.opener == seat else 1 - worth


@pytest.mark.parametrize(
    "game",
    [*(Endgame(exact=left) for left in FLAGS), Endgame(starting_dice=1), Endgame(rules="perudo")],
    ids=str,
)
def test_a_best_response_gains_under_a_ten_thousandth_with_one_die_each(game):
    def policy(view):
        return endgame_advice(view).probabilities

    first, second = (
        best_response(before_the_deal(game), seat, policy, chance_between_rounds) for seat in (0, 1)
    )
    stated = shipped().summaries[game]
    assert -3e-6 < (first + second - 1) / 2 - stated.exploitability < 1e-7
    assert stated.exploitability < 1e-4
    assert 1 - second - 1e-6 <= stated.value <= first + 1e-6


def test_every_small_michigan_round_is_shipped_and_hard_to_exploit():
    for game in michigan_endgames():
        solved = shipped().summaries[game]
        assert solved.exploitability <= (0.00005 if game.dice == (1, 1) else 0.004)


@pytest.mark.parametrize("rules", SOLVED_WHOLE.values(), ids=str)
def test_whole_games_from_five_dice_have_their_proven_bounds(rules):
    def rounds_of(rules):
        for pair in product(range(1, (rules.lives or 5) + 1), repeat=2):
            yield Endgame(rules=rules, **{"dice": (5, 5), "lives" if rules.lives else "dice": pair})

    game = Endgame(dice=(5, 5), rules=rules)
    equilibrium, response = (shipped_solution(game, restricted=r) for r in (False, True))
    for later, restricted in product(rounds_of(rules), (False, True)):
        assert later in shipped(restricted).summaries
    assert equilibrium.exploitability < equilibrium.game_exploitability <= 0.02
    assert equilibrium.game_exploitability < response.game_exploitability <= 0.10


def test_rules_with_the_same_heads_up_game_share_its_solution():
    def is_shipped(rules):
        return Endgame(dice=(4, 5), rules=rules) in shipped().summaries

    perudo = RULE_SETS["perudo"]
    assert is_shipped(replace(perudo, name="ours", exact="never", last_die="plain"))
    assert not is_shipped(replace(perudo, name="ours", open_on_ones=True))
    assert load_rules("examples/jokers.toml").options == JOKERS.options


def test_the_shipped_rounds_pass_the_checks_that_play_skips():
    for path in shipped_files():
        archive = Archive(path)
        for game in [g for g in archive.summaries if g.dice in ((2, 1), (4, 5)) or g.lives][:3]:
            checked, played = archive.read(game), shipped("restricted" in path.parts).read(game)
            assert np.array_equal(checked.strategies[1].weights, played.strategies[1].weights)


@st.composite
def last_two_players(draw):
    """A dealt round that is solved, in any two seats of any table."""
    players, start = draw(st.integers(2, 10)), draw(st.integers(1, 6))
    seats = draw(st.permutations(range(players)))[:2]
    rules = draw(st.sampled_from([*RULE_SETS.values(), JOKERS]))
    pairs = product(range(1, min(start, 5) + 1), repeat=2)
    counts = draw(st.sampled_from([pair for pair in pairs if sum(pair) <= 3 or not rules.push]))
    start, counts = (5, (5, 5)) if rules.lives else (start, counts)
    dice = [dict(zip(seats, counts, strict=True)).get(seat, 0) for seat in range(players)]
    table = replace(
        State.new(players, dice=start, rules=rules, first=seats[0]),
        dice=tuple(dice),
        lives=tuple(n and draw(st.integers(1, 3)) for n in dice) if rules.lives else (),
        exact_used=draw(st.frozensets(st.integers(0, players - 1), max_size=players * rules.push)),
    )
    return table.deal([draw(st.lists(st.integers(1, 6), min_size=n, max_size=n)) for n in dice])


@settings(max_examples=120)
@given(last_two_players(), st.integers(0, 10**6))
def test_the_graphs_follow_the_engine_through_any_play(state, seed):
    rng = Random(seed)
    solved = shipped().read(endgame_at(state))
    decision, graph = solved.start(), solved.graph
    sides = sorted(state.seats_in, key=lambda seat: seat != state.opener)
    while state.turn is not None:
        view, cups = state.view(state.turn), [state.cups[seat] for seat in sides]
        advice = endgame_advice(view)
        assert list(advice.probabilities) == view.legal_moves()
        assert sum(advice.probabilities.values()) == pytest.approx(1)
        assert set(decision.moves) - {Challenge(0), Challenge(1)} == {
            move
            for cup in (rolls(len(view.cup)) if state.rules.push else [view.cup])
            for move in replace(view, cup=cup).legal_moves()
            if not isinstance(move, Challenge)
        }
        # Mostly low bids and passes, so that rounds run long.
        weights = [1 / m.rank() ** 4 if isinstance(m, Bid) else 1e-6 for m in view.legal_moves()]
        (move,) = rng.choices(view.legal_moves(), weights)
        state = state.play(move, rng.choices(FACES, k=len(getattr(move, "push", ()))))
        named = Challenge(sides.index(move.seat)) if isinstance(move, Challenge) else move
        decision = decision.after([named])
    row, column = (graph.rolls(decision.node, side).cups.index(cups[side]) for side in (0, 1))
    payoff = graph.showdown(decision.node, solved.worth)[row, column]
    assert payoff == pytest.approx(chance_between_rounds(state, sides[0]))


def dealt(game, *cups):
    return before_the_deal(game).deal(cups)


@pytest.mark.parametrize("dice", [(1, 1), (2, 1), (1, 2), (2, 2), (2, 3)])
def test_the_chances_average_to_the_value_of_the_round(dice):
    game = Endgame(dice=dice, rules="michigan" if sum(dice) < 4 else "liars-dice")
    view = dealt(game, *((1,) * n for n in dice)).view(0)
    mean = sum(p * endgame_advice(replace(view, cup=cup)).win for cup, p in rolls(dice[0]).items())
    assert mean == pytest.approx(stated_worth(game), abs=2e-4)


def test_the_worth_of_a_bid_at_five_dice_is_what_play_from_there_wins():
    game, rng = Endgame(dice=(5, 5), rules="dudo"), Random(1)
    start = dealt(game, (1, 2, 4, 4, 6), (2, 3, 3, 5, 5)).play(Bid(4, 3))
    won = []
    for _ in range(600):
        state = start
        while state.turn is not None:
            shares = endgame_advice(state.view(state.turn)).probabilities
            state = state.play(rng.choices(list(shares), list(shares.values()))[0])
        won.append(chance_between_rounds(state, 1))
    against = endgame_worth(start.view(1))[sorted(rolls(5)).index((1, 2, 4, 4, 6))]
    assert np.std(won) > 0.02
    assert against == pytest.approx(np.mean(won), abs=3.5 * np.std(won) / len(won) ** 0.5)


def test_the_chance_of_a_challenge_follows_bayes_rule():
    start = dealt(Endgame(), [1], [3])
    bid = max((advice := endgame_advice(start.view(0)).probabilities), key=advice.get)
    made = {
        face: endgame_advice(replace(start.view(0), cup=(face,))).probabilities[bid]
        for face in FACES
    }
    false = sum(
        share * (dealt(Endgame(), [face], [3]).play(bid).play(Challenge(0)).winner == 1)
        for face, share in made.items()
    )
    chances = endgame_advice(start.play(bid).view(1)).chances
    assert chances[Challenge(0)] == pytest.approx(false / sum(made.values()), abs=1e-6)


def test_a_correct_exact_gains_nothing_in_a_game_of_one_die():
    def leads_to(starting_dice):
        return {game for game, _ in graph_of(Endgame(starting_dice=starting_dice))[1] if game}

    assert leads_to(1) == {Endgame(dice=(1, 1), exact=(False, True), starting_dice=1)}
    assert leads_to(2) == leads_to(6) == {Endgame(dice=(2, 1), exact=(False, True))}


@settings(max_examples=60)
@given(last_two_players(), st.integers(0, 10**6))
def test_a_sure_win_is_never_missed_however_the_round_got_there(state, seed):
    rng = Random(seed)
    while bids := state.legal.bids[:3]:
        state = state.play(rng.choice(bids))
        view = state.view(state.turn)
        if view.odds(view.bid).true == 0 and view.dice[view.bidder] == 1 and state.rules.push:
            assert endgame_advice(view).probabilities[Challenge(view.bidder)] == 1


def test_there_is_no_advice_off_turn_or_in_a_larger_game():
    assert endgame_advice(dealt(Endgame(), [1], [2]).view(1)) is None
    assert endgame_advice(before_the_deal(Endgame()).view(0)) is None
    assert endgame_advice(dealt(Endgame(dice=(2, 2)), [1, 1], [2, 2]).view(0)) is None
    assert endgame_advice(State.new(3, dice=1).deal([[1], [2], [3]]).view(0)) is None


def test_the_lookup_needs_no_numba():
    code = (
        "import sys; from dicewise.equilibrium import endgame_advice;"
        "from dicewise.michigan import State;"
        "assert endgame_advice(State.new(dice=1).deal([[1], [2]]).view(0)).probabilities;"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("game", [Endgame(dice=(1, 3)), Endgame(exact=(True, False))], ids=str)
def test_self_play_starts_from_the_round_that_it_is_given(game):
    rng, agent, wins, games = Random(1), OddsAgent(1), 0, 1000
    for _ in range(games):
        state = start = before_the_deal(game)
        while state.winner is None:
            if state.turn is None:
                state = state.deal([rng.choices(FACES, k=n) for n in state.dice])
            move = agent.act(state.view(state.turn))
            kept = state.hidden(state.turn) - len(move.push) if getattr(move, "push", ()) else 0
            state = state.play(move, rng.choices(FACES, k=kept))
        wins += state.winner == start.opener
    assert self_play(game, odds_policy, 10_000, 1).value == pytest.approx(wins / games, abs=0.05)
