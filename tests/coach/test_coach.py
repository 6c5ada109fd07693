import json
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

from dicewise import IllegalMoveError, coach, load_agent, pig
from dicewise.agents import ChampionAgent, play_game
from dicewise.champion import OPPONENTS
from dicewise.equilibrium import endgame_advice
from dicewise.michigan import (
    Bid,
    Challenge,
    Forfeit,
    Game,
    Pass,
    Round,
    SeededDice,
    State,
    Step,
    write_records,
)
from tests.mixtures import mixtures, starts

CUPS = (1, 2, 4, 4, 6), (3, 3, 4, 5, 5)


def one_round(*moves, cups=CUPS):
    start = Game(["Ann", "Bo"], first=0).record
    return replace(start, rounds=(Round(cups, tuple(map(Step, moves))),))


def test_a_hint_ranks_legal_moves_and_gives_the_exact_odds():
    view = State.new().deal(CUPS).play(Bid(4, 5)).view(1)
    hint = coach.hint(view, ["Ann", "Bo"])
    assert hint.bid.true == pytest.approx(Fraction(131, 243))  # Two or more of five dice.
    assert [option.win for option in hint.options] == sorted(o.win for o in hint.options)[::-1]
    assert {option.move for option in hint.options} <= set(view.legal_moves())
    assert (hint.options[0].loss, hint.options[0].exact) == (0, False)
    assert "Ann's moves suggest fives" in str(hint)


@st.composite
def turns(draw, **options):
    """At any size of table, and mostly reached by poor play."""
    dice, rng = draw(starts()), Random(draw(st.integers(0, 10**6)))
    rules = replace(draw(mixtures()), **options)
    agents = [load_agent(rng.choice(["random", "random", "odds", "expectation"])) for _ in dice]
    states = play_game(agents, dice=dice, rules=rules, seed=rng.getrandbits(32)).states()
    state = rng.choice([state for state in states if state.turn is not None])
    return state.view(state.turn), rng.choice(["unknown", *OPPONENTS]), rng


@settings(max_examples=60)
@given(turns())
def test_no_move_has_a_figure_above_the_recommended_ones_beyond_the_noise(turn):
    view, kind, rng = turn
    hint, moves = coach.hint(view, opponents=kind), view.legal_moves()
    best, listed = hint.options[0], hint.options + hint.others
    assert (best.win, best.grade) == (max(choice.win for choice in listed), "best")
    assert hint.noise <= 0.05 * best.stake
    assert set(view.legal.calls) <= {choice.move for choice in listed}
    assert not any(option.is_marked_down for option in hint.options)
    for move in moves[:6] + rng.sample(moves, min(len(moves), 6)):
        played = coach.judge(view, move, opponents=kind).played
        assert played.win <= best.win + hint.noise
        assert (played.grade == "best") == (played.win >= best.win - hint.noise)


@settings(max_examples=60)
@given(turns(penalty="one"))
def test_a_move_that_must_lose_a_die_is_never_recommended_where_another_would_save_it(turn):
    view, kind, _ = turn
    hint = coach.hint(view, opponents=kind)
    safest = min(choice.lose for choice in hint.options + hint.others)
    assert [o.text for o in hint.options if o.lose > 0.95 and safest < 0.7] == []


@pytest.mark.parametrize(
    ("rules", "told", "bad"),
    [
        ("perudo", {"cup": "5", "dice": [1, 1], "moves": "2x5"}, "2x6"),
        ("perudo", {"cup": "44556", "dice": [5, 1, 5], "moves": "1x2, 2x4"}, "dudo"),
        ("dudo", {"cup": "6", "dice": [1, 1], "moves": "1x1"}, "2x2"),
    ],
)
def test_a_move_that_ones_own_dice_doom_is_marked_down(rules, told, bad):
    judged = coach.judge(coach.read_position(rules, **told), bad)
    assert judged.played.is_marked_down
    assert judged.played.lose > judged.best.lose + 0.15


def test_a_position_gets_the_same_figures_whatever_is_asked_first_and_from_the_champion():
    view, move = State.new(3).deal([*CUPS, CUPS[0]]).play(Bid(4, 5)).view(1), Bid(7, 2, (3,))
    hint, judged = coach.hint(view), coach.judge(view, move)
    coach._michigan._analysis.cache_clear()
    assert (coach.judge(view, move), coach.hint(view)) == (judged, hint)
    champion, best = ChampionAgent(), hint.options[0]
    assert (champion.win_after(view, move), load_agent("coach").act(view)) == (
        judged.played.win,
        best.move,
    )
    for option in champion.assess(view).options:
        assert option.win == coach.judge(view, option.move).played.win


def test_a_reason_sets_a_move_beside_its_nearest_rival_or_the_best():
    position = coach.read_position("perudo", cup="23346", dice=[5, 5, 5], moves="3x5, 4x5")
    hint = coach.hint(position)
    best, second = sorted(hint.options + hint.others, key=lambda choice: -choice.win)[:2]
    assert f"If you {second.text}" in best.reason
    bluff = coach.judge(position, "7x5").played
    assert bluff.reason.startswith("This is a bluff: it is true only ~")
    assert f"calls dudo on it ~{bluff.challenged:.0%} of the time" in bluff.reason
    assert f"you lose a die ~{bluff.lose:.0%} of the time. If you {best.text}" in bluff.reason
    assert f"you lose one ~{best.lose:.0%} of the time" in bluff.reason
    assert f"(lose a die ~{bluff.lose:.0%}, win the game ~" in str(coach.judge(position, "7x5"))


def test_a_seat_with_the_champions_name_is_the_champion_unless_it_is_named_otherwise():
    view = State.new(3).deal([*CUPS, CUPS[0]]).play(Bid(4, 5)).view(1)
    names = ["champion 2", "You", "Cy"]
    assert coach.hint(view, names) == coach.hint(view, names, opponents=["unknown", "champion"])
    assert coach.hint(view, names).bid != coach.hint(view, names, opponents="unknown").bid


def test_a_bid_that_the_solution_never_makes_leaves_the_belief_and_the_coach_says_so():
    opening = State.new(dice=1, rules="perudo").deal([[2], [5]])
    plays = [endgame_advice(replace(opening.view(0), cup=(n,))).probabilities for n in range(1, 7)]
    never = next(b for b in opening.legal.bids[::-1] if not any(play[b] for play in plays))
    hint = coach.hint(view := opening.play(never).view(1), opponents="perfect")
    assert hint.reads[0].expected == pytest.approx([1 / 6] * 6)
    assert "The solution would never bid" in hint.reads[0].text
    for choice in hint.options + hint.others:
        assert choice.exact
        assert choice.probability == endgame_advice(view).probabilities[choice.move]


def test_a_review_stops_at_a_resignation_and_may_start_after_some_moves():
    game = Game(["Ann", "Bo", "Cy"], first=0, source=SeededDice(1))
    for move in Bid(2, 4), Bid(3, 4), Bid(4, 4), Bid(5, 4), Bid(6, 4), Bid(7, 4):
        game.play(move)
    assert coach.review(game.record, 0).summary.count("where the record stops") == 1
    for _ in range(5):
        game.play(Forfeit("resigned"))
    review = coach.review(game.record, 0)
    assert (review.ending, review.curve[-1].move, review.end > 0.1) == ("resignation", 6, True)
    later = coach.review(game.record, 0, after=2)
    assert (later.moves, later.curve) == (review.moves[1:], review.curve[2:])
    assert later.start == review.curve[2].win


@pytest.mark.parametrize(
    "dice", [(1, 5, 5, 5, 5, 5), (5,) * 10, (1, 5), (5, 1)], ids=lambda d: "".join(map(str, d))
)
def test_a_thrown_die_is_a_blunder_however_little_is_left_to_win(dice):
    position = coach.read_position(cup="23456"[: dice[0]], dice=dice)
    assert coach.judge(position, Bid(sum(dice), 6)).grade == "blunder"


def test_the_reason_and_the_worth_of_a_challenge_come_from_one_belief():
    state = State.new().deal(CUPS).play(Bid(3, 3)).play(Bid(3, 5)).play(Bid(4, 4))
    hint, judged = coach.hint(state.view(1)), coach.judge(state.view(1), Challenge(0))
    lost, won = (
        coach.hint(replace(state, cups=((face,) * 5, CUPS[1])).play(Challenge(0)).view(1)).win
        for face in (4, 2)
    )
    assert judged.played.win == pytest.approx(hint.bid.read * lost + (1 - hint.bid.read) * won)
    assert f"needs 3 of the 5 dice that you cannot see: {51 / 243:.1%} by" in judged.played.reason
    assert f"you lose a die ~{hint.bid.read:.0%}" in judged.played.reason


def test_a_review_shows_everyones_bluffs_and_whether_they_worked():
    moves = Bid(2, 4), Pass(), Bid(5, 3), Bid(5, 6), Challenge(1)
    found = [(b.move, b.seat, b.result) for b in coach.review(one_round(*moves), 0).bluffs]
    assert found == [(2, 1, "passed"), (3, 0, "passed"), (4, 1, "caught")]
    (lucky,) = coach.review(one_round(Bid(4, 4), Challenge(0), cups=CUPS[::-1]), 0).bluffs
    assert (lucky.result, lucky.worked) == ("came true", True)


def test_challenging_what_ones_own_dice_prove_is_a_blunder():
    (graded,) = coach.review(one_round(Bid(2, 5), Challenge(0)), 1).moves
    assert graded.judgement.grade == "blunder"


def test_a_move_is_graded_on_what_the_player_knew_and_the_rest_is_luck():
    moves = Bid(4, 5), Challenge(0)
    lucky = coach.review(one_round(*moves), 1)
    unlucky = coach.review(one_round(*moves, cups=((1, 5, 5, 5, 6), CUPS[1])), 1)
    assert lucky.moves == unlucky.moves
    assert lucky.luck - unlucky.luck == pytest.approx(lucky.end - unlucky.end)
    assert lucky.end > 0.5 > unlucky.end


def test_the_luck_of_the_deal_is_nothing_on_average():
    start = Game(["Ann", "Bo"], dice=(1, 3), rules="liars-dice", first=0).record
    deals = [replace(start, rounds=(Round(((face,), (2, 3, 4)), ()),)) for face in range(1, 7)]
    lucks = [coach.review(deal, 0).luck for deal in deals]
    assert abs(sum(lucks) / 6) < 0.01 < (lucks[5] - lucks[0]) / 4


@pytest.mark.parametrize("seat", range(3))
def test_a_review_grades_each_of_the_seats_moves_and_ends_on_the_result(seat):
    agents = [load_agent(name) for name in ("random", "odds", "champion")]
    record = play_game(agents, dice=2, rules="michigan-full", seed=3)
    review = coach.review(record, seat)
    assert len(review.moves) == sum(state.turn == seat for state in record.states())
    assert review.end == (record.replay().winner == seat)


def test_a_pig_review_is_exact():
    # Piglet to 2. After heads, flipping on wins 5/7, and holding 3/5.
    rules = pig.load_rules("piglet", 2)
    heads = next(outcome for outcome in rules.outcomes if outcome.points)
    review = coach.review(pig.Record(rules, ("Ann", "Bo")).then(heads).then(None), 0)
    assert [point.win for point in review.curve] == pytest.approx([4 / 7, 5 / 7, 3 / 5])
    assert (review.luck, review.error) == pytest.approx((1 / 7, 5 / 7 - 3 / 5))
    assert review.others == pytest.approx(0)
    assert [move.judgement.grade for move in review.moves] == ["forced", "blunder"]
    assert review.moves[1].situation == "Score 0 to 0, turn total 1."
    assert review.headline == "In 1 choice you made 1 blunder, and gave up 11.4 points."
    assert "your errors -11.4" in review.summary
    assert [option.move for option in coach.hint(review.moves[1].position).options] == [True]


def test_a_move_of_the_other_game_is_refused():
    with pytest.raises(IllegalMoveError):
        coach.judge(State.new().deal(CUPS).view(0), True)


def test_the_command_gives_the_librarys_review_of_any_seat(cli, tmp_path):
    record = one_round(Bid(2, 5), Challenge(0))
    write_records(path := tmp_path / "game.jsonl", [record])
    told = cli("review", path, "--seat", "bo").stdout
    for words in "blunder", "better:", "~ marks an estimate", "luck", "Cup 3 3 4 5 5":
        assert words in told
    found = json.loads(cli("review", path, "--seat", 1, "--json").stdout)
    assert found["error"] == coach.review(record, 1).error
    again = json.loads(cli("review", path, "--at", "1.2", "--move", "liar", "--json").stdout)
    assert again["judged"]["played"] == found["moves"][0]["played"]
    refusals = ("--seat=Cy", "Ann or Bo"), ("--game=2", "holds 1 game"), ("--at=1.3", "ended")
    for option, cause in refusals:
        refused = cli("review", path, option)
        assert refused.returncode == 2
        assert cause in refused.stderr
