"""The bounds, held to a best response written over the readable engine."""

from dataclasses import replace

import numpy as np
import pytest

from dicewise import InputError
from dicewise.agents import EquilibriumAgent, OddsAgent
from dicewise.equilibrium import Endgame, best_response, policy_at, shipped, solve
from dicewise.equilibrium._games import graph_of
from dicewise.equilibrium._measure import Walker, player_of
from dicewise.equilibrium._recall import least_recall
from dicewise.equilibrium._round import Round
from dicewise.equilibrium._start import before_the_deal
from dicewise.equilibrium._strategy import Strategy
from dicewise.michigan import RULE_SETS, Bid, Challenge, State, all_cups
from tests.equilibrium import engine


def high_bidder(graph, side, lowest):
    """Random moves near the top, which keep the tree small enough for plain Python."""
    high = np.array([not isinstance(m, Bid) or m.rank() >= lowest.rank() for m in graph.moves])
    recall = least_recall(graph, side, high[graph.move])
    allowed = graph.may_take(recall.edge, side)
    weights = np.random.default_rng(side).integers(1, 9, allowed.shape) ** 3 * allowed
    return Strategy(graph, side, recall, weights.astype(np.uint16))


@pytest.mark.parametrize(
    ("game", "lowest"),
    [
        (Endgame(dice=(1, 2), rules="michigan-full"), Bid(2, 1)),
        (Endgame(dice=(2, 2), rules="dudo"), Bid(4, 5)),
        (Endgame(dice=(2, 1), rules="liars-dice"), Bid(3, 5)),
    ],
    ids=str,
)
def test_the_compiled_best_response_is_exact(game, lowest):
    graph, outcomes = graph_of(game)
    # Payoffs in no order, so that no short cut may count on more dice being better.
    worth = np.random.default_rng(1).random(len(outcomes))
    strategies = tuple(high_bidder(graph, side, lowest) for side in (0, 1))
    solved = Round(None, strategies, worth)

    def chance_after(state, seat):
        later = None if state.winner is not None else engine_game(state)
        chance = worth[outcomes.index((later, state.opener if later else state.winner))]
        return 1 - chance if seat else chance

    for side in 0, 1:
        expected = engine.best_response(
            before_the_deal(game), side, lambda view: policy_at(view, [(solved, 1)]), chance_after
        )
        walker = Walker(graph, side, 1 - worth if side else worth)
        found = walker.best_response(player_of(strategies[1 - side]), 0.0, concede=False)
        assert found == pytest.approx(expected, abs=1e-6)


def engine_game(state):
    first, second = state.opener, 1 - state.opener
    return Endgame(
        dice=(state.dice[first], state.dice[second]),
        exact=(first not in state.exact_used, second not in state.exact_used),
        rules=state.rules,
    )


@pytest.mark.parametrize("rules", ["perudo", "liars-dice", "dudo"])
def test_the_cut_bounds_close_in_on_the_uncut_best_response_from_both_sides(rules):
    solved = shipped().read(Endgame(dice=(2, 2), rules=rules))
    walker, other = Walker(solved.graph, 1, 1 - solved.worth), player_of(solved.strategies[0])
    uncut = walker.best_response(other, 0.0, concede=False)
    lows, highs = (
        [walker.best_response(other, cut, concede=concede) for cut in (3e-2, 1e-3, 1e-5)]
        for concede in (False, True)
    )
    assert lows[0] < lows[1] <= lows[2] <= uncut <= highs[2] <= highs[1] < highs[0]
    assert highs[2] - lows[2] < 1e-4


def test_the_stated_bound_is_that_of_the_stored_strategy_and_rises_when_a_hole_is_planted():
    solved = shipped().read(Endgame(dice=(3, 3), rules="perudo"))
    opener, other = solved.strategies

    def bound(strategy):
        walker = Walker(solved.graph, 1 - strategy.side, abs(1 - strategy.side - solved.worth))
        return walker.bounds(player_of(strategy), 2e-5)

    (low, high), (their_low, _) = bound(opener), bound(other)
    assert 0.9 < (low + their_low - 1) / 2 / solved.summary.exploitability <= 1
    # Whatever it holds, it now challenges any bid on fives.
    graph, recall = solved.graph, opener.recall
    is_five = [isinstance(move, Bid) and move.face == 5 for move in graph.moves]
    after_fives = graph.target[np.array(is_five)[graph.move]]
    is_hit = np.isin(graph.source[recall.edge], after_fives) & (
        graph.move[recall.edge[recall.first[recall.state]]] == graph.numbers[Challenge(1)]
    )
    weights = opener.filled_in()
    weights[is_hit] = (graph.target[recall.edge[is_hit]] >= graph.first_end)[:, np.newaxis]
    assert bound(replace(opener, weights=weights))[0] > high + 0.01


@pytest.fixture(scope="module")
def one_die(tmp_path_factory):
    """A rough solution of a game in which a correct exact leads on to another round."""
    path = tmp_path_factory.mktemp("solved") / "mine.npz"
    return path, solve(Endgame(starting_dice=1), target=0.03, out=path)


def test_the_bound_for_the_whole_game_holds_against_the_agent_that_plays_it(one_die):
    path, solution = one_die
    low, high = best_response(f"equilibrium:{path}").bounds
    bound = 0.5 + solution.game_exploitability
    assert solution.exploitability < solution.game_exploitability
    assert 0.505 < low <= bound + 1e-6
    assert bound - 0.002 < low == high


class Timid:
    """Challenges any bid that its own dice do not make true, and mixes two bids at the top."""

    def policy(self, view):
        bids = view.legal.bids
        if view.bid and (view.odds(view.bid).true < 0.5 or not bids):
            return {Challenge(1 - view.seat): 1.0}
        best = max(bids, key=lambda bid: (view.odds(bid).true, bid.rank()))
        return {best: 0.75, bids[-1]: 0.25} if best != bids[-1] else {best: 1.0}

    def act(self, view):
        return next(iter(self.policy(view)))


class TimidAtOnce:
    def policy_for_cups(self, view):
        cups = all_cups(len(view.cup)).dice
        policies = [Timid().policy(replace(view, cup=cup)) for cup in cups]
        return {move: [p.get(move, 0) for p in policies] for move in set().union(*policies)}


@pytest.mark.parametrize(("rules", "dice"), [("michigan", 1), ("dudo", 1), ("liars-dice", 2)])
def test_the_exact_result_against_an_agent_is_the_engines_over_the_whole_game(rules, dice):
    chance = engine.whole_game(Timid().policy)
    expected = (
        sum(chance(State.new(dice=dice, rules=rules, first=first), 0) for first in (0, 1)) / 2
    )
    for agent in (Timid(), TimidAtOnce())[: 3 - dice]:
        found = best_response(agent, rules=rules, dice=dice)
        assert found.bounds == pytest.approx((expected, expected), abs=1e-6)


def test_with_too_many_lines_to_ask_about_the_bounds_part(monkeypatch):
    exact = best_response(OddsAgent(), rules="dudo").win_rate
    monkeypatch.setattr("dicewise.equilibrium._exact.MOST_TURNS", 60)
    found = best_response(OddsAgent(), rules="dudo")
    assert found.bounds[0] <= exact < found.bounds[1] == found.win_rate
    assert "were cut" in str(found)


AGENT = """
from dicewise.michigan import Bid
class A:
    def act(self, view): return view.legal_moves()[0]
    def policy(self, view):
        assert not view.showdowns
        return {}
"""


def test_the_command_measures_a_users_file(cli, tmp_path):
    (tmp_path / "a.py").write_text(AGENT.replace("{}", "{view.legal_moves()[-1]: 1}"))
    done = cli("exploit", f"{tmp_path / 'a.py'}:A", "--exact", "--rules", "dudo")
    # It challenges any bid, so a true one wins. It opens with two ones, true 1 time in 36.
    assert f"{(1 + 35 / 36) / 2:.3%}" in done.stdout
    assert "no earlier showdowns" in done.stdout


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ("{Bid(9, 2): 1}", "illegal move after one two"),
        ("{view.legal_moves()[0]: 0.5}", "add up to 1"),
        ("{view.legal_moves()[0]: float('nan')}", "add up to 1"),
        ("[1]", "a policy is a dict"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_faulty_policy_gets_one_message(policy, cause):
    exec(AGENT.replace("{}", policy), space := {})
    with pytest.raises(InputError, match=cause):
        best_response(space["A"](), rules="dudo")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["odds", "--dice", 2], "too large to walk"),
        (["odds", "--rules", "perudo", "--dice", 3], "too large to walk"),
        (["reader"], "has no method policy"),
        (["odds", "--steps", 5], "no effect with --exact"),
    ],
)
def test_what_cannot_be_walked_is_refused(cli, arguments, cause):
    done = cli("exploit", "--exact", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "too large to solve whole"),
        (["odds", "--rules", "perudo"], "only heads-up"),
        (["--rules", "perudo", "--dice", 6], "equilibrium perudo --dice 6 6 --out"),
    ],
)
def test_the_agent_refuses_a_table_that_it_has_no_solution_for(cli, arguments, cause):
    done = cli("match", "equilibrium", "odds", *arguments, "--games", 2)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_a_users_own_solution_plays_only_its_own_game(one_die):
    agent = EquilibriumAgent(solution=one_die[0])
    agent.check_table(RULE_SETS["michigan-full"], (1, 1))
    for rules, dice in ("michigan", (2, 2)), ("dudo", (1, 1)):
        with pytest.raises(InputError, match="has no solution"):
            agent.check_table(RULE_SETS[rules], dice)


def test_a_restricted_response_wins_more_from_a_plain_player_and_risks_more(tmp_path):
    game, found = Endgame(dice=(1, 1), rules="liars-dice"), {}
    for plain in 0, 0.6:
        solution = solve(game, plain=plain, iterations=100, target=1e-3, out=tmp_path / "s.npz")
        mine, odds = EquilibriumAgent(solution=tmp_path / "s.npz").policy, OddsAgent().policy
        start = State.new(dice=1, rules="liars-dice")
        deals = [start.deal([[a], [b]]) for a in engine.FACES for b in engine.FACES]
        found[plain] = solution.exploitability, np.mean([won(s, (mine, odds)) for s in deals])
    assert found[0.6][0] > found[0][0] + 0.01
    assert found[0.6][1] > found[0][1] + 0.02


def won(state, policies):
    if state.turn is None:
        return float(state.winner == 0)
    shares = policies[state.turn](state.view(state.turn))
    return sum(share * won(state.play(move), policies) for move, share in shares.items())
