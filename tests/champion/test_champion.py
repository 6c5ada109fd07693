import json
import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from dicewise import IllegalMoveError, InputError, load_agent
from dicewise.agents import ChampionAgent, RandomAgent, play_game
from dicewise.arena import match
from dicewise.champion._weights import SHIPPED, load_weights
from dicewise.equilibrium import endgame_advice, shipped_solution
from dicewise.equilibrium._start import endgame_at
from dicewise.michigan import RULE_SETS, Bid, Challenge, State

CUPS = [(1, 2, 4, 4, 6), (3, 3, 4, 5, 5)]


@pytest.fixture(scope="module")
def champion():
    return ChampionAgent(1)


@pytest.mark.parametrize(("seats", "rules"), [(2, "michigan"), (4, "michigan-full")])
def test_it_weighs_every_moment_of_a_game_from_every_seat(champion, seats, rules):
    agents = [ChampionAgent(), *(RandomAgent() for _ in range(seats - 1))]
    for state in play_game(agents, dice=3, rules=rules, seed=2).states():
        for view in map(state.view, range(seats)):
            assessment = champion.assess(view)
            assert 0 <= assessment.win <= 1 + 1e-9
            assert {option.move for option in assessment.options} <= set(view.legal_moves())
            shares = sum(option.probability for option in assessment.options)
            assert shares == pytest.approx(int(view.turn == view.seat))
            if not view.hand and state.turn is not None:
                assert assessment.win == 0
    assert champion.assess(state.view(state.winner)).win == 1


def test_it_mixes_its_moves_as_it_says(champion):
    view = State.new().deal(CUPS).view(0)
    options = champion.assess(view).options
    made = [champion.act(view) for _ in range(1000)]
    assert options[0].probability < 0.9
    for option in options:
        assert made.count(option.move) / 1000 == pytest.approx(option.probability, abs=0.06)


def test_it_challenges_a_bid_that_its_own_dice_disprove(champion):
    view = State.new().deal(CUPS).play(Bid(8, 6)).view(1)
    best = champion.assess(view).options[0]
    assert (best.move, best.probability > 0.95) == (Challenge(0), True)
    # The challenge is sure, so its chance is that of the table that follows.
    after = State.new().deal(CUPS).play(Bid(8, 6)).play(Challenge(0))
    assert best.win == pytest.approx(champion.assess(after.view(1)).win)
    assert champion.win_after(view, Bid(9, 6)) < best.win - 0.1


def test_it_plays_the_last_dice_from_the_solution(champion):
    view = State.new(dice=1).deal([[4], [2]]).play(Bid(1, 3)).view(1)
    solved = {move: share for move, share in endgame_advice(view).probabilities.items() if share}
    assert {o.move: o.probability for o in champion.assess(view).options if o.solved} == solved
    assert not any(o.solved for o in ChampionAgent(endgames=False).assess(view).options)


@pytest.mark.parametrize("dice", [(1, 1), (2, 1)])
def test_in_a_solved_round_the_two_seats_chances_add_up(champion, dice):
    table = replace(State.new(), dice=dice)
    deals = [table.deal([cup, [die]]) for *cup, die in product(range(1, 7), repeat=sum(dice))]
    assess = partial(ChampionAgent(daring=0).assess, opponents="perfect")
    means = [np.mean([assess(deal.view(seat)).win for deal in deals]) for seat in (0, 1)]
    assert means == pytest.approx([champion.assess(table.view(seat)).win for seat in (0, 1)])
    assert sum(means) == pytest.approx(1)


def test_it_refuses_to_weigh_an_illegal_move_or_to_move_out_of_turn(champion):
    state = State.new().deal(CUPS)
    with pytest.raises(IllegalMoveError):
        champion.win_after(state.view(0), Challenge(1))
    with pytest.raises(InputError, match="out of turn"):
        champion.act(state.view(1))


def test_the_shipped_weights_are_trained():
    assert match(["champion", "odds"], games=60, seed=1).agents[0].interval[0] > 0.5


def test_daring_shares_a_heads_up_move_between_the_table_and_the_network():
    def logs(view, daring):
        options = ChampionAgent(daring=daring).assess(view).options
        return {option.move: np.log(option.probability) for option in options}

    view = State.new().deal(CUPS).view(0)
    table, both, network = (logs(view, daring) for daring in (0, 0.25, 1))
    shared = table.keys() & both.keys() & network.keys()
    gaps = [both[move] - 3 / 4 * 9 / 4 * table[move] - network[move] / 4 for move in shared]
    assert (len(gaps) > 2, table != network) == (True, True)
    assert np.ptp(gaps) == pytest.approx(0, abs=1e-4)
    crowded = State.new(3).deal([*CUPS, CUPS[0]]).view(0)
    assert logs(crowded, 0) == logs(crowded, 1)


@pytest.mark.parametrize("daring", [-0.1, 1.5, float("nan")])
def test_daring_is_a_share(daring):
    with pytest.raises(InputError, match="daring is 0 to 1"):
        ChampionAgent(daring=daring)


def test_a_daring_is_named_with_or_without_a_file():
    view = State.new().deal(CUPS).view(0)
    expected = ChampionAgent(daring=0.3).assess(view)
    assert expected != ChampionAgent().assess(view)
    for spec in "champion:daring=0.3", f"champion:{SHIPPED}, Daring = .3", f"{SHIPPED},daring=0.3":
        assert load_agent(spec).assess(view) == expected
    for spec in "champion:daring=bold", "champion:daring=2", "champion:daring=":
        with pytest.raises(InputError, match="daring is 0 to 1"):
            load_agent(spec)


@pytest.fixture(scope="module")
def with_perudo(tmp_path_factory):
    """Weights with a heads-up policy for Perudo, as a release stored them."""
    weights, path = load_weights(), tmp_path_factory.mktemp("weights") / "with_perudo.npz"
    replace(weights, heads_up={**weights.heads_up, "perudo": weights.heads_up["michigan"]}).save(
        path
    )
    return path


@pytest.mark.parametrize(
    ("rules", "table"),
    [
        (RULE_SETS["michigan-full"], "michigan"),
        (replace(RULE_SETS["perudo"], name="house", last_die="plain", exact="never"), "perudo"),
        (replace(RULE_SETS["perudo"], name="house", push=True), None),
        (RULE_SETS["dudo"], None),
        (replace(RULE_SETS["perudo"], name="house", out_of_turn=True), "perudo"),
        (replace(RULE_SETS["perudo"], name="house", lives=2), None),
    ],
)
def test_heads_up_play_goes_to_the_table_that_learned_those_moves(with_perudo, rules, table):
    weights = load_weights(with_perudo)
    assert weights.heads_up_for(rules) is weights.heads_up.get(table)


def test_stored_weights_keep_their_table_but_for_the_last_four_dice(with_perudo):
    large = State.new(rules="perudo").deal(CUPS).view(0)
    small = State.new(dice=2, rules="perudo").deal([(1, 4), (2, 2)]).view(0)
    stored, unsolved = (ChampionAgent(weights=with_perudo, endgames=on) for on in (True, False))
    assert stored.policy(large) == unsolved.policy(large) != ChampionAgent().policy(large)
    assert stored.policy(small) == ChampionAgent(daring=0).policy(small) != unsolved.policy(small)


def chance_of_its_moves(policy, start, moves):
    """How often the opener makes its part of a line."""
    chance, state = 1.0, start
    for move in moves:
        chance *= policy(state.view(0)).get(move, 0) if state.turn == 0 else 1
        state = state.play(move)
    return chance


@pytest.mark.parametrize("rules", ["perudo", "liars-dice", "dudo", "chui-niu"])
def test_daring_draws_one_solution_for_a_whole_round(rules):
    start = State.new(rules=rules).deal(CUPS)
    safe, between, bold, default = (ChampionAgent(daring=d).policy for d in (0, 0.15, 0.6, None))
    for policy, restricted in (safe, False), (bold, True), (default, True):
        grid = shipped_solution(endgame_at(start), restricted=restricted).grid()
        stated = zip(grid.moves, grid.probabilities[:, grid.cups.index(CUPS[0])], strict=True)
        assert policy(start.view(0)) == {move: share for move, share in stated if share}
    for first in between(start.view(0)):
        answer = start.play(first).legal.bids[0]
        for last in between(start.play(first).play(answer).view(0)):
            a, b, mixed = (
                chance_of_its_moves(policy, start, (first, answer, last))
                for policy in (safe, bold, between)
            )
            assert mixed == pytest.approx(0.75 * a + 0.25 * b, abs=1e-8)


def test_the_network_plays_at_a_daring_of_1_and_with_six_dice():
    five = State.new(rules="perudo").deal(CUPS).view(0)
    six = State.new(dice=(6, 5), rules="perudo").deal([(*CUPS[0], 6), CUPS[1]]).view(0)
    network = ChampionAgent(endgames=False)
    assert ChampionAgent(daring=1).policy(five) == network.policy(five)
    assert ChampionAgent().policy(six) == network.policy(six)


def test_the_last_two_of_a_larger_table_play_the_solution():
    table = replace(State.new(4, rules="perudo", first=3), dice=(0, 5, 0, 5))
    view = table.deal([(), CUPS[1], (), CUPS[0]]).play(Bid(3, 4)).play(Bid(4, 5)).view(3)
    heads_up = State.new(rules="perudo").deal(CUPS).play(Bid(3, 4)).play(Bid(4, 5)).view(0)
    shares = [sorted(ChampionAgent().policy(own).values()) for own in (view, heads_up)]
    assert shares[0] == shares[1]
    assert Challenge(1) in ChampionAgent().policy(view)


def test_weights_of_format_1_play_by_their_network(tmp_path):
    with np.load(SHIPPED) as archive:
        older = {name: array for name, array in archive.items() if not name.startswith("guard")}
    np.savez(tmp_path / "older.npz", **older | {"format": np.array(1)})
    view = State.new().deal(CUPS).play(Bid(3, 4)).view(1)
    played, expected = (
        agent.assess(view).options[0].move
        for agent in (ChampionAgent(weights=tmp_path / "older.npz"), ChampionAgent(daring=1))
    )
    assert played == expected


def test_all_that_it_ships_is_under_45_mb_and_holds_no_pickle():
    files = list(SHIPPED.parent.parent.rglob("*.npz"))
    assert len(files) == 13
    assert sum(file.stat().st_size for file in files) < 45e6
    for file in files:
        with np.load(file, allow_pickle=False) as archive:
            assert dict(archive)["format"] in (1, 2, 3)


def test_it_plays_with_neither_numba_nor_jax():
    code = (
        "import sys; from dicewise.agents import ChampionAgent, EquilibriumAgent, play_game;"
        "play_game([ChampionAgent(), ChampionAgent()], dice=2, seed=1);"
        "play_game([ChampionAgent(), EquilibriumAgent()], rules='perudo', seed=1);"
        "assert not {'numba', 'jax', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_file_of_weights_takes_a_seat_by_name(cli):
    options = "odds", "--games=4", "--seed=1", "--json"
    named, built_in = (cli("match", name, *options) for name in (f"champion:{SHIPPED}", "champion"))
    first, second = (json.loads(result.stdout)["agents"][0] for result in (named, built_in))
    assert first["counts"] == second["counts"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": np.array(4)}, "from a newer dicewise"),
        ({"player/face0": np.zeros((2, 2), np.float32)}, "does not hold weights"),
        ({"guard/rows": np.zeros((2, 15), np.int8)}, "does not hold weights"),
        ({"guard-dudo/rows": np.zeros((2, 15), np.int8)}, "does not hold weights"),
        ({"exploiter/rows": np.zeros((2, 15), np.int8)}, "does not hold weights"),
        ({"guard/daring": np.array([0, np.nan])}, "does not hold weights"),
        ({"player/calls_bias": np.array([print], object)}, "does not hold weights"),
    ],
)
def test_a_foreign_file_of_weights_is_refused(tmp_path, change, cause):
    with np.load(SHIPPED) as archive:
        np.savez(tmp_path / "other.npz", **dict(archive) | change)
    with pytest.raises(InputError, match=cause):
        load_agent(f"champion:{tmp_path / 'other.npz'}")


@pytest.mark.parametrize("spec", ["champion:~nobody-at-all/a.npz", "~nobody-at-all/a.py:A"])
def test_a_path_in_an_unknown_home_is_only_a_missing_file(spec):
    with pytest.raises(InputError, match="nobody-at-all"):
        load_agent(spec)
