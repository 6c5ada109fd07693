"""Games for lives, held to a best response that plays them out over the readable engine."""

from dataclasses import replace

import pytest

from dicewise import InputError
from dicewise.agents import EquilibriumAgent
from dicewise.equilibrium import Endgame, endgame_advice, load_solution, shipped, solve
from dicewise.michigan import CHUI_NIU, DUDO, LIARS_DICE, State
from tests.equilibrium import engine

TWO_LIVES = replace(CHUI_NIU, name="two", lives=2)


@pytest.mark.parametrize(
    ("changes", "stored"), [({}, 1), ({"opener": "winner"}, 1), ({"exact": "spot-on"}, 4)]
)
def test_the_bounds_at_each_score_are_those_of_a_best_response(tmp_path, changes, stored):
    path, rules, dice = tmp_path / "mine.npz", replace(TWO_LIVES, **changes), (1, 1)
    solution = solve(Endgame(dice=dice, rules=rules), target=0.02, out=path)
    agent = EquilibriumAgent(solution=path)
    agent.check_table(rules, dice)
    chance = engine.whole_game(agent.policy)
    for lives in (2, 2), (1, 2):
        found = load_solution(path, lives=lives)
        table = State.new(dice=dice, rules=rules, lives=lives)
        first, second = (chance(table, seat) for seat in (0, 1))
        assert found.best_responses == pytest.approx((first, second), abs=0.002)
        assert min(found.best_responses[0] - first, found.best_responses[1] - second) > -1e-6
        assert 1 - second - 1e-6 <= found.value <= first + 1e-6
    assert solution.game_exploitability > solution.exploitability > 1e-4
    assert len(agent._rounds.summaries) == stored


def test_a_repeated_round_is_worth_what_the_score_makes_it(tmp_path):
    solve(Endgame(dice=(2, 1), rules=TWO_LIVES), target=0.01, out=tmp_path / "mine.npz")

    def value(dice, lives):
        return load_solution(tmp_path / "mine.npz", dice, lives).value

    # The loser opens, so whoever leads 2-1 is beaten only by losing twice as the opener.
    larger, smaller = value((2, 1), (1, 1)), value((1, 2), (1, 1))
    assert abs(larger - smaller) > 0.01
    assert value((2, 1), (2, 1)) == pytest.approx(1 - (1 - larger) ** 2)
    assert value((2, 1), (1, 2)) == pytest.approx(larger * (1 - smaller))


def test_one_stored_round_serves_chui_niu_at_any_score():
    for lives in (3, 3), (1, 3), (9, 4):
        rules = replace(CHUI_NIU, name="ours", lives=max(lives), out_of_turn=True)
        start = State.new(rules=rules, lives=lives)
        views = [start.deal([cup, cup]).view(0) for cup in ((1, 1, 6, 6, 6), (2, 3, 4, 5, 6))]
        good, poor = (endgame_advice(view).win for view in views)
        assert (
            good > shipped().summaries[Endgame(dice=(5, 5), rules=rules, lives=lives)].value > poor
        )


@pytest.mark.parametrize(
    "changes", [{"exact": "spot-on"}, {"penalty": "difference"}, {"least_opening": "any"}]
)
def test_another_game_for_lives_does_not_borrow_it(changes):
    assert Endgame(dice=(5, 5), rules=replace(CHUI_NIU, **changes)) not in shipped().summaries


def test_lives_are_refused_where_the_game_or_the_file_has_none(tmp_path):
    assert Endgame(rules=replace(LIARS_DICE, lives=1), dice=(2, 2)) not in shipped().summaries
    with pytest.raises(InputError, match="has no lives"):
        Endgame(rules=DUDO, lives=(1, 1))
    solve(Endgame(rules=TWO_LIVES), target=0.02, out=tmp_path / "mine.npz")
    with pytest.raises(InputError, match="holds no solution for 2 dice against 2"):
        load_solution(tmp_path / "mine.npz", dice=(2, 2))
