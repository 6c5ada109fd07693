"""The opponent model, the belief that it gives, and the play-outs."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from hypothesis import assume, example, given, settings, strategies as st

from dicewise import InputError
from dicewise.agents import ChampionAgent, ExpectationAgent, OddsAgent, RandomAgent, play_game
from dicewise.champion import OPPONENTS, Evaluation, kinds_by_seat
from dicewise.champion.network import CHOICES, NotedPosition, move_of_choice
from dicewise.champion.opponents import MANNERS, chances_of, scratch
from dicewise.champion.opponents._model import CHAMPION, PRIORS, WAYS, shipped_model
from dicewise.equilibrium import endgame_advice
from dicewise.michigan import FACES, RULE_SETS, Bid, Challenge, Exact, Pass, State, all_cups
from dicewise.michigan.batch.position import take, tally_of
from tests.mixtures import mixtures, starts

BAR = replace(RULE_SETS["chui-niu"], name="bar", least_opening="any", exact="spot-on")
tables = st.integers(2, 4), st.integers(1, 3), mixtures(), st.integers(0, 10**6)


def turns(seats, dice, rules, seed):
    agents = [ChampionAgent(), RandomAgent(), OddsAgent(), ChampionAgent()][:seats]
    states = play_game(agents, dice=dice, rules=rules, seed=seed).states()
    return [state for state in states if state.turn is not None]


def menu_chances(view):
    """At [way, choice]."""
    model, out, choices = shipped_model(), np.empty((WAYS.shape[1], CHOICES)), np.arange(CHOICES)
    games = take(NotedPosition.of(view).as_batch(), 0 * choices)
    cups = np.full(CHOICES, tally_of(view.cup))
    chances_of(games, cups, choices, 0 * choices, model.manners, model.network, *scratch(), out)
    return out


@settings(max_examples=15)
@given(*tables)
def test_in_every_way_of_moving_the_legal_moves_have_all_the_chance(seats, dice, rules, seed):
    for state in turns(seats, dice, rules, seed)[:10]:
        view = state.view(state.turn)
        chances, game = menu_chances(view), NotedPosition.of(view)
        assert chances.sum(1) == pytest.approx(1)
        made = {move_of_choice(view, game, choice) for choice in np.flatnonzero(chances.sum(0))}
        assert set(view.legal.calls) <= made <= set(view.legal_moves())


def test_the_belief_is_bayes_rule_under_the_model_that_plays_the_round_out():
    state = State.new(3, dice=3, rules="perudo").deal([[4] * 3] * 3)
    opening, expected = state.view(0), Counter()
    menu = {move_of_choice(opening, NotedPosition.of(opening), n): n for n in range(4, CHOICES, 3)}
    for roll in product(FACES, repeat=3):
        view = replace(opening, cup=tuple(sorted(roll)))
        expected[view.cup] += PRIORS["unknown"] @ WAYS @ menu_chances(view)[:, menu[Bid(3, 5)]]
    found = Evaluation(state.play(Bid(3, 5)).view(1)).belief.cups(0)
    assert found == pytest.approx({cup: n / expected.total() for cup, n in expected.items()})


@pytest.mark.parametrize(
    ("rules", "move"),
    [("michigan", Bid(3, 5, (5,))), ("michigan", Pass()), ("dudo", Bid(3, 5)), (BAR, Bid(2, 1))],
)
def test_a_play_out_agrees_with_the_same_players_on_the_readable_engine(rules, move):
    state = State.new(3, dice=2, rules=rules).deal([(1, 1), (3, 5), (1, 1)]).play(Bid(2, 4))
    evaluation, rng, found = Evaluation(state.view(1)), Random(1), []
    for _ in range(600):
        kinds, cups = {}, list(state.cups)
        for seat in 0, 2:
            joint = evaluation.belief.joint(seat)
            (drawn,) = rng.choices(range(joint.size), joint.ravel().tolist())
            kinds[seat], cups[seat] = drawn // joint.shape[1], all_cups(2).dice[drawn % 21]
        now, made = replace(state, cups=tuple(cups)), [move]
        while True:
            now = now.play(made[-1], rng.choices(FACES, k=len(getattr(made[-1], "push", ()))))
            if now.turn is None:
                break
            by_way = menu_chances(view := now.view(now.turn))
            chances = by_way[-1] ** 2 if now.turn == 1 else WAYS[kinds[now.turn]] @ by_way
            (choice,) = rng.choices(range(CHOICES), chances.tolist())
            made.append(move_of_choice(view, NotedPosition.of(view), choice))
        win = Evaluation(now.view(1)).waiting()
        change = now.remaining[1] - state.remaining[1]
        found.append((win, change < 0, change, made[1] == Challenge(1)))
    outcome = evaluation.outcome(move)
    said = outcome.win, outcome.lose, outcome.dice, outcome.challenged
    assert (np.abs(np.mean(found, 0) - said) < 4 * np.std(found, 0) / len(found) ** 0.5).all()


@settings(max_examples=150)
@given(starts(), mixtures(), st.sampled_from(FACES), st.data())
def test_an_opening_just_above_the_expected_count_is_likelier_true_from_an_honest_player(
    dice, rules, face, data
):
    state = State.new(len(dice), dice=dice, rules=rules)
    state = state.deal(
        [data.draw(st.lists(st.sampled_from(FACES), min_size=n, max_size=n)) for n in dice]
    )
    expected = sum(dice) / (3 if state.wild and face != 1 else 6)
    bid = Bid(int(expected) + 1, face)
    assume(bid in state.legal.bids)
    # An honest player with nothing but ones that they may not bid has to bid something false.
    assume(state.wild or rules.open_on_ones)
    view = state.play(bid).view(1)
    assume(0 < view.odds(bid).true < 1)
    honest, bluffer = (
        Evaluation(view, opponents=k).belief.chance(bid) for k in ("honest", "bluffer")
    )
    assert honest > bluffer


@pytest.mark.parametrize(
    ("agent", "manner"),
    [
        (OddsAgent, "strict"),
        (ExpectationAgent, "stubborn"),
        (RandomAgent, "random"),
        (ChampionAgent, None),
    ],
)
def test_showdowns_tell_the_kinds_apart(agent, manner):
    agents, kinds = [ChampionAgent(), agent(), ChampionAgent()], []
    for seed in range(4):
        states = play_game(agents, rules="liars-dice", seed=seed).states()
        view = [state for state in states if all(state.dice) and state.turn is not None][-1].view(0)
        kinds.append(Evaluation(view).belief.joint(1).sum(1))
    own = CHAMPION if manner is None else 3 * [*MANNERS].index(manner)
    assert np.mean(kinds, 0)[own : own + 3].sum() > 0.6 > 2 * PRIORS["unknown"][own : own + 3].sum()
    named = Evaluation(view, opponents="champion").belief
    assert named.joint(1)[CHAMPION].sum() == pytest.approx(1)


def test_a_move_that_the_champion_never_makes_still_speaks_and_a_push_wipes_it_out():
    state = State.new().deal([(1, 5, 5, 5, 6), (2, 2, 3, 4, 4)]).play(Bid(7, 5))
    belief = Evaluation(state.view(1), opponents="champion").belief
    assert min(belief.cups(0).values()) > 0
    assert belief.expected(0)[5] > 1.5 * 5 / 6
    pushed = state.play(Bid(7, 6)).play(Bid(8, 5, (5, 5)), (2, 3, 3))
    fresh = Evaluation(pushed.view(1)).belief.expected(0)
    assert fresh == pytest.approx(dict.fromkeys(range(1, 7), 0.5))


@settings(max_examples=15)
@example(3, 2, replace(BAR, out_of_turn=True), 1)
@given(st.integers(2, 3), st.integers(1, 2), mixtures(), st.integers(0, 10**6))
def test_a_call_is_worth_the_mean_of_what_the_engine_makes_of_each_deal(seats, dice, rules, seed):
    def chance(state, seat):
        return Evaluation(state.view(seat), endgames=False).waiting()

    for state in [state for state in turns(seats, dice, rules, seed) if state.history][:2]:
        calls = [(state.turn, call) for call in state.legal.calls if call != Pass()]
        for seat, call in [*calls, *((seat, Exact(seat)) for seat in state.interrupters)]:
            evaluation = Evaluation(state.view(seat), endgames=False)
            beliefs = [evaluation.belief.cups(other).items() for other in range(seats)]
            ends = Counter()
            for deal in product(*([each for each in cups if each[1]] for cups in beliefs)):
                after = replace(state, cups=tuple(cup for cup, _ in deal)).play(call)
                ends[replace(after, showdowns=())] += np.prod([share for _, share in deal])
            expected = sum(share * chance(end, seat) for end, share in ends.items())
            assert evaluation.win_after(call) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("rules", ["michigan", "liars-dice", "dudo"])
def test_against_a_perfect_player_a_solved_round_has_the_solutions_own_chances(rules):
    state = State.new(dice=(2, 1), rules=rules, most=5).deal([[3, 5], [4]])
    for _ in range(2):
        view = state.view(state.turn)
        advice, evaluation = endgame_advice(view), Evaluation(view, opponents="perfect")
        found = {move: evaluation.win_after(move) for move in view.legal_moves()}
        assert found == pytest.approx(advice.chances, abs=1e-4)
        plain = [move for move in found if isinstance(move, Bid) and not move.push]
        state = state.play(max(plain, key=advice.probabilities.get))


def test_with_one_die_each_to_lose_the_die_is_to_lose_the_game():
    view = State.new(dice=1, rules="perudo").deal([[3], [5]]).play(Bid(1, 2)).view(1)
    for kind, move in product(OPPONENTS, view.legal_moves()):
        outcome = Evaluation(view, opponents=kind).outcome(move)
        assert (outcome.lose, -outcome.dice) == pytest.approx([1 - outcome.win] * 2, abs=1e-4)


def test_opponents_are_named_for_all_or_each_in_order_of_play():
    view = State.new(3).view(1)
    assert kinds_by_seat(" Honest ", view) == ("honest", "unknown", "honest")
    for each in "perfect, BLUFFER", ["perfect", "bluffer"], {2: "perfect", 0: "bluffer"}:
        assert kinds_by_seat(each, view) == ("bluffer", "unknown", "perfect")
    refusals = (
        ("honets", "Did you mean 'honest'"),
        ("honest " * 3, "not 3 kinds"),
        ({3: ""}, "0 to 2"),
    )
    for named, cause in refusals:
        with pytest.raises(InputError, match=cause):
            kinds_by_seat(named, view)
    assert tuple(PRIORS) == OPPONENTS
