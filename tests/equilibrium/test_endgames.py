"""The shipped endgames, held to the readable engine and to a best response written over it."""

import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from dicewise.agents import OddsAgent
from dicewise.equilibrium import Endgame
from dicewise.equilibrium._file import read_strategy
from dicewise.equilibrium._games import round_graph
from dicewise.equilibrium._public_graph import Strategy
from dicewise.equilibrium._shipped import (
    SHIPPED,
    Advice,
    endgame_advice,
    shipped_contents,
    shipped_round,
)
from dicewise.equilibrium._solver import Solver
from dicewise.equilibrium._start import before_the_deal, endgame_at
from dicewise.equilibrium._tree import lay_out
from dicewise.michigan import RULE_SETS, Bid, Challenge, Exact, Pass, State
from dicewise.training._selfplay import odds_policy
from dicewise.training.equilibrium import self_play, small_games

FACES = range(1, 7)
FLAGS = list(product([True, False], repeat=2))


def rolls(dice):
    counts = Counter(tuple(sorted(roll)) for roll in product(FACES, repeat=dice))
    return {cup: count / 6**dice for cup, count in counts.items()}


def stated_worth(game):
    contents = shipped_contents()
    values = {solved.game: solved.value for solved in contents.rounds}
    return values[game] if game in values else contents.measured[game].value


def chance_between_rounds(state, seat):
    if state.winner is not None:
        return float(state.winner == seat)
    worth = stated_worth(endgame_at(state))
    return worth if state.opener == seat else 1 - worth


def best_response(game, me, policy):
    """The most that seat `me` wins against `policy(view)`, with nothing but the engine's rules."""
    you, settled = 1 - me, {}

    def holding(state, mine, yours):
        return replace(state, cups=(yours, mine) if me else (mine, yours))

    def after(state, move, reach):
        """For each of my cups, my winnings summed over yours."""
        cups = rolls(state.hidden(me))
        if isinstance(move, Challenge | Exact):
            key = move, state.turn, state.bid, state.history[-1].move == Pass(), state.pushed
            if key not in settled:
                settled[key] = {
                    deal: chance_between_rounds(holding(state, *deal).play(move), me)
                    for deal in product(cups, rolls(state.hidden(you)))
                }
            return {c: sum(p * settled[key][c, d] for d, p in reach.items()) for c in cups}
        if not (isinstance(move, Bid) and move.push):
            return values(state.play(move), reach)
        pushed = replace(state, cups=(move.push * 2, state.cups[1])).play(move, [1])
        if state.turn == you:
            return values(pushed, dict.fromkeys(rolls(1), sum(reach.values()) / 6))
        return dict.fromkeys(cups, sum(values(pushed, reach).values()) / 6)

    def values(state, reach):
        cups, some = rolls(state.hidden(me)), next(iter(reach))
        if state.turn == me:
            moves = {cup: holding(state, cup, some).view(me).legal_moves() for cup in cups}
            found = {move: after(state, move, reach) for move in set().union(*moves.values())}
            return {cup: max(found[move][cup] for move in moves[cup]) for cup in cups}
        reaches = defaultdict(dict)
        for yours, chance in reach.items():
            for move, share in policy(holding(state, state.cups[me], yours).view(you)).items():
                if share:
                    reaches[move][yours] = chance * share
        found = [after(state, move, onward) for move, onward in reaches.items()]
        return {cup: sum(part[cup] for part in found) for cup in cups}

    table = before_the_deal(game)
    found = values(table.deal([(1,) * dice for dice in table.dice]), rolls(table.dice[you]))
    return sum(chance * found[cup] for cup, chance in rolls(table.dice[me]).items())


@pytest.mark.parametrize(
    "game", [*(Endgame(exact=left) for left in FLAGS), Endgame(starting_dice=1)], ids=str
)
def test_a_best_response_gains_under_a_ten_thousandth_with_one_die_each(game):
    first, second = (
        best_response(game, seat, lambda view: endgame_advice(view).probabilities)
        for seat in (0, 1)
    )
    stated, _ = shipped_round(game)
    assert (first + second - 1) / 2 == pytest.approx(stated.exploitability, abs=1e-9)
    assert stated.exploitability < 1e-4
    assert 1 - second - 1e-9 <= stated.value <= first + 1e-9


@pytest.mark.parametrize(
    ("game", "lowest"),
    [
        (Endgame(dice=(2, 1), rules="michigan-full"), Bid(2, 1)),
        (Endgame(dice=(2, 2), rules="dudo"), Bid(4, 5)),
    ],
    ids=str,
)
def test_the_compiled_best_response_is_exact(game, lowest):
    graph = round_graph(game, stated_worth)
    # Players who bid only near the top keep the tree small enough for plain Python.
    tree, rng = lay_out(graph, 1), np.random.default_rng(1)
    high = np.array([not isinstance(m, Bid) or m.rank() >= lowest.rank() for m in graph.moves])
    weights = np.zeros((len(graph.move), 21), np.uint16)
    weights[tree.edge, tree.cup] = rng.integers(1, 9, len(tree.cup)) ** 3
    weights[~high[graph.move]] = 0
    strategy = Strategy(graph, weights)

    def policy(view):
        return Advice(view, strategy.start().after(a.move for a in view.history), 0).probabilities

    expected = (best_response(game, 0, policy) + best_response(game, 1, policy) - 1) / 2
    assert Solver(graph, 0.01).exploitability(strategy) == pytest.approx(expected, abs=1e-9)


def test_every_small_game_is_shipped_and_hard_to_exploit():
    rounds = shipped_contents().rounds
    assert [solved.game for solved in rounds] == small_games()
    for solved in rounds:
        assert solved.exploitability <= (0.00005 if solved.game.dice == (1, 1) else 0.004)


def test_the_shipped_rounds_pass_the_checks_that_play_skips():
    for number, solved in enumerate(shipped_contents().rounds):
        checked = read_strategy(SHIPPED, number)
        assert np.array_equal(checked.weights, shipped_round(solved.game)[1].weights)


@st.composite
def last_two_players(draw):
    """A dealt round that is small enough to solve, in any two seats of any table."""
    players, start = draw(st.integers(2, 10)), draw(st.integers(1, 6))
    seats = draw(st.permutations(range(players)))[:2]
    rules = draw(st.sampled_from(list(RULE_SETS.values())))
    pairs = product(range(1, start + 1), repeat=2)
    counts = draw(st.sampled_from([pair for pair in pairs if sum(pair) <= 4 - rules.push]))
    dice = [dict(zip(seats, counts, strict=True)).get(seat, 0) for seat in range(players)]
    table = replace(
        State.new(players, dice=start, rules=rules, first=seats[0]),
        dice=tuple(dice),
        exact_used=draw(st.frozensets(st.integers(0, players - 1), max_size=players * rules.push)),
    )
    return table.deal([draw(st.lists(st.integers(1, 6), min_size=n, max_size=n)) for n in dice])


@settings(max_examples=300)
@given(last_two_players(), st.integers(0, 10**6))
def test_the_graphs_follow_the_engine_through_any_play(state, seed):
    rng = Random(seed)
    _, strategy = shipped_round(endgame_at(state))
    decision, graph = strategy.start(), strategy.graph
    sides = sorted(state.seats_in, key=lambda seat: (-state.dice[seat], seat != state.opener))
    while state.turn is not None:
        view, cups = state.view(state.turn), [state.cups[seat] for seat in sides]
        advice = endgame_advice(view)
        assert list(advice.probabilities) == view.legal_moves()
        assert sum(advice.probabilities.values()) == pytest.approx(1)
        assert set(decision.moves) - {Challenge(0), Challenge(1)} == {
            move
            for cup in rolls(len(view.cup))
            for move in replace(view, cup=cup).legal_moves()
            if not isinstance(move, Challenge)
        }
        # Mostly low bids and passes, so that rounds run long.
        weights = [1 / m.rank() ** 4 if isinstance(m, Bid) else 1e-6 for m in view.legal_moves()]
        (move,) = rng.choices(view.legal_moves(), weights)
        state = state.play(move, rng.choices(FACES, k=len(getattr(move, "push", ()))))
        named = Challenge(sides.index(move.seat)) if isinstance(move, Challenge) else move
        decision = decision.after([named])
    row, column = (graph.cups(decision.node, side).index(cups[side]) for side in (0, 1))
    payoff = strategy.worth(decision.node)[row, column]
    assert payoff == pytest.approx(chance_between_rounds(state, sides[0]))


def dealt(game, *cups):
    return before_the_deal(game).deal(cups)


@pytest.mark.parametrize("dice", [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1)])
def test_the_chances_average_to_the_value_of_the_round(dice):
    game = Endgame(dice=dice, rules="michigan" if sum(dice) < 4 else "liars-dice")
    view = dealt(game, *((1,) * n for n in sorted(dice, reverse=True))).view(int(dice == (1, 2)))
    mean = sum(p * endgame_advice(replace(view, cup=cup)).win for cup, p in rolls(dice[0]).items())
    assert mean == pytest.approx(stated_worth(game))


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
        asked = set()
        round_graph(Endgame(starting_dice=starting_dice), lambda game: asked.add(game) or 0.5)
        return asked

    assert leads_to(1) == {Endgame(dice=(1, 1), exact=(False, True), starting_dice=1)}
    assert leads_to(2) == leads_to(6) == {Endgame(dice=(2, 1), exact=(False, True))}


@settings(max_examples=150)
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
        "import sys; from dicewise.equilibrium._shipped import endgame_advice;"
        "from dicewise.michigan import State;"
        "assert endgame_advice(State.new(dice=1).deal([[1], [2]]).view(0)).chances;"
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
