import pickle
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.pig_precision import Reference, compare
from dicewise import DicewiseError, InputError, pig
from dicewise.pig import Outcome, Rules
from dicewise.pig._solver import Solver

solve = cache(pig.solve)
both_equations = pytest.mark.parametrize("equations", ["standard", "same-player"])

# Published with Todd Neller's Piglet assignment (Gettysburg College, CS 391).
PUBLISHED = {
    3: "133 222 111",
    6: "222226 122225 112224 111133 111222 111111",
    9: "222222339 122222238 112222237 111222226 111122225 111112224 111111133 111111222 111111111",
}


def game(goal, bust=0, wipe=0, **gains):
    """`p3=2` is an outcome of 3 points with a weight of 2."""
    outcomes = [Outcome(weight, "points", int(name[1:])) for name, weight in gains.items()]
    outcomes += [Outcome(w, effect) for effect, w in (("bust", bust), ("wipe", wipe)) if w]
    return Rules("custom", goal, tuple(outcomes))


def games(goals, wipes=(0,), weights=(1, 2, 3, 10, 1000)):
    weight = st.sampled_from(weights)
    gains = st.dictionaries(st.integers(1, 9).map("p{}".format), weight, min_size=1, max_size=3)
    failures = st.tuples(st.integers(1, goals), weight | st.just(0), st.sampled_from(wipes))
    return st.builds(lambda first, rest: game(*first, **rest), failures, gains)


def check_equations_exactly(solution):
    """The equations have one solution, so meeting them is proof."""
    rules, value = solution.rules, cache(solution.exact_value)
    for i, j in product(range(rules.goal), repeat=2):
        fails = rules.bust * (1 - value(j, i)) + rules.wipe * (1 - value(j, 0))
        ahead, holds = {}, [rules.goal - i]
        for k in reversed(range(rules.goal - i)):
            roll = fails + sum(p * ahead.get(k + points, 1) for points, p in rules.gains)
            hold = 1 - value(j, i + k) if k else -1
            ahead[k] = max(roll, hold)
            holds += [k] * (hold >= roll)
        assert value(i, j) == ahead[0]
        assert solution.hold[i, j] == min(holds)
        assert solution.rolls_again[i, j] == (len(holds) <= rules.goal - i - min(holds))
    assert solution.too_close == 0


@both_equations
@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("goal", PUBLISHED)
def test_piglet_gives_the_published_tables(goal, exact, equations):
    table = solve("piglet", goal, exact=exact, equations=equations).hold
    assert table.tolist() == [list(map(int, row)) for row in PUBLISHED[goal].split()]


@both_equations
def test_piglet_gives_the_known_fractions(equations):
    known = ["2/3", "4/7", "6/11", "2236/4165", "1026/1925", "275848876/521145625"]
    solutions = [solve("piglet", goal, exact=True, equations=equations) for goal in range(1, 7)]
    assert [str(solution.first_player_wins_exact) for solution in solutions] == known
    states = {
        (0, 0, 1): "5/7",
        (0, 1, 0): "2/5",
        (0, 1, 1): "3/5",
        (1, 0, 0): "4/5",
        (1, 1, 1): "1",
    }
    assert {state: str(solutions[1].exact_value(*state)) for state in states} == states


@pytest.mark.parametrize(
    ("name", "goal", "chance"),
    [
        ("piglet", 10, 0.5224794079488323),
        ("piglet", 60, 0.5091117848289616),
        ("piglet", 1000, 0.5022302417665236),
        ("pig", 100, 0.5305927252737469),
        ("pig", 200, 0.5215293242436798),
        ("pig", 500, 0.513619660288764),
    ],
)
def test_the_first_player_has_the_known_chance(name, goal, chance):
    assert solve(name, goal).first_player_wins == pytest.approx(chance, rel=0, abs=1e-14)


def test_tiny_chances_keep_their_relative_precision():
    assert solve("piglet", 60).value(0, 59) == pytest.approx(1.734723475976807e-18, 1e-14, abs=0)
    assert solve("pig", 100).value(0, 99) == pytest.approx(0.012211475200229863, 1e-14, abs=0)
    assert solve("piglet", 60).losses[59, 0] == pytest.approx(2**-60, 1e-14, abs=0)


def test_best_play_in_pig_can_hold_and_then_roll_again():
    solution = solve("pig", 100)
    assert [k for k in range(28) if not solution.should_roll(41, 49, k)] == [22, 23, 24, 25, 26]
    assert solution.rolls_again.sum() == 2503


@both_equations
@pytest.mark.parametrize(("name", "goal"), [("piglet", 75), ("pig", 100), ("big-pig", 50)])
def test_every_cell_matches_an_independent_solver(name, goal, equations):
    solution = solve(name, goal, equations=equations)
    result = compare(solution, reference(solution.rules))
    assert (result.wrong, solution.too_close) == (0, 0)
    assert result.relative_error < 1e-13


@cache
def reference(rules):
    return Reference(rules)


def test_no_cell_of_pig_to_500_is_too_close_to_call():
    assert solve("pig", 200).too_close == solve("pig", 500).too_close == 0
    assert solve("pig", 500).hold.min() > 0


def test_close_calls_are_settled():
    solution = solve("piglet", 113)
    result = compare(solution, Reference(solution.rules, bits=450))
    assert (result.wrong, solution.too_close) == (0, 0)
    assert result.relative_error <= solution.error_bound


@pytest.mark.parametrize("goal", [200, 500])
def test_a_big_piglet_table_has_no_open_cell_and_flips_on_against_one_to_go(goal):
    # Against one point to go, each turn is the last with chance 1/2. With n to go, flipping on is
    # worth w(n) = 2 / (2^n + 1), and holding k heads is worth w(n - k) / 2, which is less.
    solution = solve("piglet", goal)
    assert solution.too_close == 0
    assert solution.hold[:, -1].tolist() == list(range(goal, 0, -1))
    assert solution.advise(0, goal - 1, goal // 2).action == "roll"


def test_a_coin_that_wipes_is_solved_or_refused():
    assert pig.solve(game(30, wipe=1, p1=1)).first_player_wins == pytest.approx(
        1 / (2 - 2**-30), rel=0, abs=1e-12
    )
    for goal in 48, 50, 1000:
        with pytest.raises(InputError, match="wipes make the game last too long"):
            pig.solve(game(goal, wipe=1, p1=1))


@settings(max_examples=60)
@given(games(20, weights=(1, 2, 3, 10, 1000, 10**8)), st.sampled_from(["standard", "same-player"]))
def test_the_error_bound_holds_under_any_rules(rules, equations):
    solution = pig.solve(rules, equations=equations)
    result = compare(solution, Reference(rules, bits=1500))
    assert result.wrong == 0
    assert result.relative_error <= solution.error_bound


@settings(max_examples=40)
@given(games(10))
def test_fractions_meet_the_equations_under_any_rules(rules):
    check_equations_exactly(pig.solve(rules, exact=True))


@pytest.mark.parametrize("exact", [False, True])
def test_an_exact_tie_holds(exact):
    solution = pig.solve(game(3, bust=2, p1=1), exact=exact)
    advice = solution.advise(0, 2, 1)
    assert advice.roll == pytest.approx(advice.hold, abs=1e-15)
    assert (advice.action, advice.too_close) == ("hold", False)


@pytest.mark.parametrize(
    "rules",
    [pig.load_rules(*args) for args in (("piglet", 30), ("pig", 25), ("two-dice-pig", 6))],
    ids=str,
)
def test_both_formulations_give_the_same_fractions_and_tables(rules):
    standard, same = (solve(rules, exact=True, equations=e) for e in ("standard", "same-player"))
    for scores in product(range(rules.goal), repeat=2):
        assert standard.exact_value(*scores) == same.exact_value(*scores)
    assert (standard.hold == same.hold).all()
    assert standard.hold.all()


def test_symmetry_follows_from_the_same_player_equations():
    solver = Solver(pig.load_rules("piglet", 12), "exact")
    solver.run(symmetric=False)
    losses, wins = solver.chances()
    assert (wins + losses == 1).all()


@both_equations
def test_two_dice_pig_has_the_known_chance(equations):
    solution = solve("two-dice-pig", equations=equations)
    assert solution.first_player_wins == pytest.approx(0.5195588939, rel=0, abs=1e-10)
    assert solution.error_bound <= 1e-10
    assert solution.too_close == 0


@settings(max_examples=15)
@given(games(5, wipes=(1, 3), weights=(1, 2, 10)))
def test_wipes_are_solved_to_within_the_proven_bound(rules):
    exact, rounded = pig.solve(rules, exact=True), pig.solve(rules)
    check_equations_exactly(exact)
    assert np.abs(exact.wins - rounded.wins).max() <= rounded.error_bound <= 1e-10
    assert exact.hold.tolist() == rounded.hold.tolist()


def test_wipes_that_cannot_be_proven_fail_loudly():
    with pytest.raises(DicewiseError, match=r"Could not prove .* 1e-10"):
        pig.solve(game(8, wipe=1000, p1=1))


def test_a_die_that_wipes_is_refused_after_part_of_one_pass(monkeypatch):
    solvers, run = [], Solver.run
    monkeypatch.setattr(Solver, "run", lambda s, *rest: solvers.append(s) or run(s, *rest))
    with pytest.raises(InputError, match="wipes make the game last too long"):
        pig.solve(game(700, wipe=1, p2=1, p3=1, p4=1, p5=1, p6=1))
    assert (len(solvers), solvers[0].work < 3e9) == (1, True)


def test_an_unsettled_solution_is_not_proven(monkeypatch):
    monkeypatch.setattr("dicewise.pig._wipes._SETTLED", 1e-4)
    with pytest.raises(DicewiseError, match="Could not prove"):
        pig.solve("two-dice-pig", 40)


@pytest.mark.parametrize("name", pig.GAMES)
def test_the_compiled_kernel_matches_the_interpreted_one_to_the_last_bit(name):
    solvers = [Solver(pig.load_rules(name, 50), how) for how in ("compiled", "interpreted")]
    for solver in solvers:
        solver.run(symmetric=True)
    assert np.array_equal(*(solver.chances() for solver in solvers))
    assert np.array_equal(*(solver.cells() for solver in solvers))
    assert solvers[0].cells().hold.all()


@pytest.mark.parametrize(("name", "goal"), [("piglet", 75), ("pig", 100)])
def test_every_turn_total_matches_an_independent_solver(name, goal):
    solution = solve(name, goal)
    truth, choices = reference(solution.rules), solution.choices()
    assert not choices.too_close.any()
    for i, j in product(range(goal), repeat=2):
        values, advantages = ([n / truth.one for n in numbers] for numbers in truth.turn(i, j))
        size = goal - i
        assert choices.rolls[i, j].tolist() == [gain > 0 for gain in advantages] + [False] * i
        assert np.abs(choices.win[i, j] / (values + [1] * i) - 1).max() < 1e-13
        assert (np.abs(choices.advantage[i, j, 1:size] / advantages[1:] - 1) < 1e-3).all()


def test_slices_and_single_states_agree_with_the_whole():
    solution = pickle.loads(pickle.dumps(solve("two-dice-pig", 40)))
    whole = solution.choices()
    np.testing.assert_allclose(solution.choices(3).roll, whole.roll[3])
    np.testing.assert_allclose(solution.choices(opponent=7).hold, whole.hold[:, 7])
    np.testing.assert_allclose(solution.choices(3, 7).win, whole.win[3, 7])
    for state in product(range(40), (0, 17, 39), range(40)):
        advice = solution.advise(*state)
        assert solution.should_roll(*state) == (advice.action == "roll") == whole.rolls[state]
        assert solution.value(*state) == advice.win == getattr(advice, advice.action)
        assert abs(advice.win - whole.win[state]) < 1e-15
        assert (advice.roll is None) == np.isnan(whole.roll[state])
        assert (advice.hold is None) == np.isnan(whole.hold[state])


def test_progress_rises_to_the_total():
    reports = []
    pig.solve("piglet", 500, progress=lambda done, total: reports.append(done / total))
    assert len(reports) > 1
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_a_fraction_of_any_length_prints():
    solution = pig.solve(game(15, bust=10**29 + 7, p1=10**29), exact=True)
    assert len(solution.to_json()["first_player_wins_exact"]) > 2 * 4300


@pytest.mark.parametrize(
    ("job", "message"),
    [
        (lambda: pig.solve("piglet", 101, exact=True), "up to a goal of 100"),
        (lambda: pig.solve("pig", exact=True), "up to a goal of 60"),
        (lambda: pig.solve("two-dice-pig", exact=True), "up to a goal of 20"),
        (lambda: pig.solve("two-dice-pig", 3000), "Wipes make long games"),
        (lambda: pig.solve(game(99, bust=10**200 + 1, p1=10**200), exact=True), "10,000 digits"),
        (lambda: pig.solve(game(30, bust=10**29 + 7, p1=10**29), exact=True), "10,000 digits"),
        (lambda: pig.solve("pig", equations="sameplayer"), "Did you mean 'same-player'"),
        (lambda: solve("piglet").exact_value(0, 0), "exact=True"),
        (lambda: solve("piglet").value(-1, 0), "The score runs from 0 to 9"),
        (lambda: solve("piglet").choices(opponent=10), "opponent's score"),
        (lambda: solve("pig", 500).choices(), "too many states"),
    ],
)
def test_what_cannot_be_done_is_refused(job, message):
    with pytest.raises(InputError, match=message):
        job()
