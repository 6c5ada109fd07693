from collections import Counter
from itertools import combinations
from math import log, log10
from random import Random

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.optimize import minimize
from scipy.special import log_expit, logsumexp
from scipy.stats import binom, multinomial

from dicewise import InputError
from dicewise.arena import Sprt, _ratings
from dicewise.arena._intervals import share
from dicewise.arena._sprt import Evidence


def heads_up(lost, split, won):
    return Counter({(0, 2): lost, (1, 2): split, (2, 2): won})


def rate(splits, entrants):
    """From how many deals at each table split their wins in each way."""
    wins = {table: np.repeat([*s], [*s.values()], axis=0) for table, s in splits.items()}
    return _ratings.rate(wins, entrants)


def test_independent_games_get_the_textbook_interval():
    # 81 of 263, from Newcombe (1998), whose score interval Agresti and Coull's closely wraps.
    low, high = share(Counter({(1, 1): 81, (0, 1): 182})).interval
    assert (low, high) == pytest.approx((0.2553, 0.3662), abs=6e-4)


def test_pairing_narrows_the_interval_when_it_cancels_luck_and_widens_it_when_not():
    # With a share d of deals decisive, evenly, the standard error is sqrt(d / deals) / 2.
    for decisive in (0.1, 0.5, 1.0):
        sample = heads_up(int(5000 * decisive), int(10_000 * (1 - decisive)), int(5000 * decisive))
        low, high = share(sample).interval
        assert (high - low) / 2 == pytest.approx(1.96 * (decisive / 10_000) ** 0.5 / 2, rel=0.01)


@pytest.mark.parametrize("deals", [1, 5, 50, 5000])
def test_a_clean_sweep_or_all_splits_still_leave_doubt(deals):
    low, high = share(heads_up(0, 0, deals)).interval
    assert high == 1
    assert binom.pmf(2 * deals, 2 * deals, low) < 0.05
    assert share(heads_up(deals, 0, 0)).interval == pytest.approx((0, 1 - low))
    low, high = share(heads_up(0, deals, 0)).interval
    assert (1 - 2 * (high - 0.5)) ** deals < 0.05


def test_tables_that_go_alike_are_worth_no_more_than_one():
    tenfold = Counter(
        {(10 * wins, 10 * games): n for (wins, games), n in heads_up(9, 20, 11).items()}
    )
    assert share(tenfold, tables=10).interval == pytest.approx(share(heads_up(9, 20, 11)).interval)


@given(st.lists(st.lists(st.booleans(), max_size=10), max_size=30), st.integers(1, 5))
def test_an_interval_holds_the_rate_and_is_never_a_point(deals, tables):
    found = share(Counter((sum(deal), len(deal)) for deal in deals), tables)
    low, high = found.interval
    assert 0 <= low < high <= 1
    assert found.rate is None or low <= found.rate <= high


@pytest.mark.parametrize("deals", [2, 10, 60])
@pytest.mark.parametrize(
    "chances", [(0.25, 0.5, 0.25), (0.01, 0.9, 0.09), (0.001, 0.059, 0.94), (0.3, 0.3, 0.4)]
)
def test_intervals_cover_the_true_rate_over_every_possible_outcome(deals, chances):
    truth = chances[1] / 2 + chances[2]
    outcomes = [(a, b, deals - a - b) for a in range(deals + 1) for b in range(deals + 1 - a)]
    intervals = np.array([share(heads_up(*outcome)).interval for outcome in outcomes])
    covers = (intervals[:, 0] <= truth) & (truth <= intervals[:, 1])
    assert multinomial.pmf(outcomes, deals, chances)[covers].sum() > 0.925


def test_two_ratings_differ_by_the_elo_of_the_win_rate():
    splits = Counter({(2, 0): 90_000, (1, 1): 60_000, (0, 2): 10_000})
    (first, low, high), (second, *_) = rate({(0, 1): splits}, 2)
    assert first == -second == pytest.approx(200 * log10(3), abs=0.01)
    ends = share(heads_up(10_000, 60_000, 90_000)).interval
    assert (low, high) == pytest.approx([200 * log10(p / (1 - p)) for p in ends], abs=0.01)


def test_ratings_are_the_likeliest_strengths_as_an_optimiser_finds_them():
    wins = {(0, 1, 2): (50, 20, 5), (0, 1, 3): (30, 30, 0), (1, 2, 3): (9, 4, 2)}

    def surprise(s):
        real = sum(np.dot(w, s[list(t)] - logsumexp(s[list(t)])) for t, w in wins.items())
        return -real - (log_expit(s) + log_expit(-s)).sum() / 2

    best = minimize(surprise, np.zeros(4)).x * 400 / log(10)
    ratings = np.array(rate({t: Counter({w: 1}) for t, w in wins.items()}, 4))[:, 0]
    assert ratings - ratings[0] == pytest.approx(best - best[0], abs=0.1)


def test_an_agent_that_never_wins_has_a_finite_rating_and_blurs_no_other():
    even, sweep = Counter({(2, 0): 100, (1, 1): 200, (0, 2): 100}), Counter({(2, 0): 400})
    ratings = rate({(0, 1): even, (0, 2): sweep, (1, 2): sweep}, 3)
    assert ratings[0] == pytest.approx(rate({(0, 1): even}, 2)[0], abs=6)
    for rating, low, high in (ratings[2], rate({(0, 1): Counter({(2, 0): 10**5})}, 2)[1]):
        assert -10_000 < low < rating < high < -400


@given(st.lists(st.sampled_from([0, 1, 7, 10**4, 10**8]), min_size=12, max_size=12))
def test_any_results_have_finite_ratings(counts):
    pairs = zip(combinations(range(4), 2), counts[:6], counts[6:], strict=True)
    splits = {table: Counter({(won, lost): 1, (1, 0): 1}) for table, won, lost in pairs}
    assert all(-1e5 < low <= rating <= high < 1e5 for rating, low, high in rate(splits, 4))


def test_the_ratio_is_near_walds_when_games_are_independent():
    evidence = Evidence(Sprt(margin=0.01), seats=2)
    deals = np.random.default_rng(1).binomial(2, 0.52, 5000)
    for wins in deals.tolist():
        evidence.add(wins)
    wald = binom.logpmf(deals.sum(), 10_000, 0.51) - binom.logpmf(deals.sum(), 10_000, 0.5)
    assert evidence.verdict.llr == pytest.approx(wald, rel=0.05)


@pytest.mark.parametrize(
    ("test", "chances", "wrong", "runs"),
    [
        (Sprt(margin=0.1), (0.1, 0.8, 0.1), "better", 1000),
        (Sprt(margin=0.1), (0.05, 0.7, 0.25), "not better", 1000),
        (Sprt(beta=0.001), (0, 0.96, 0.04), "not better", 4000),
        (Sprt(margin=0.1, alpha=0.001), (0.1, 0.8, 0.1), "better", 4000),
    ],
)
def test_the_sequential_test_errs_no_more_often_than_it_says(test, chances, wrong, runs):
    generator, answers = Random(1), Counter()
    for _ in range(runs):
        evidence = Evidence(test, seats=2)
        while (answer := evidence.verdict.answer) == "undecided":
            evidence.add(generator.choices(range(3), chances)[0])
        answers[answer] += 1
    allowed = test.alpha if wrong == "better" else test.beta
    assert answers[wrong] <= binom.ppf(0.995, runs, allowed)
    assert answers[wrong] > 0 or allowed < 0.01


def test_the_tiniest_risks_have_finite_bounds():
    assert Sprt(alpha=1e-320, beta=0.2).bounds == pytest.approx((log(0.2), 320 * log(10)))


@pytest.mark.parametrize("options", [{"margin": 0}, {"margin": 2}, {"alpha": float("nan")}])
def test_a_test_with_impossible_rates_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        Sprt(**options)
