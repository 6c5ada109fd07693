"""The champion under every option: none is missed, and lives and calls out of turn are valued."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import grimp
import numpy as np
import pytest

import dicewise.champion
from dicewise.agents import ChampionAgent, RandomAgent, play_game
from dicewise.champion import Evaluation, load_weights, match_equity
from dicewise.champion.network import NotedPosition, features_of, heads_up_kind, move_of_choice
from dicewise.champion.network._options import SHOWN_AS
from dicewise.michigan import FACES, MICHIGAN, OPTIONS, PERUDO, RULE_SETS, Bid, Exact, State
from dicewise.michigan.batch.position import options_of

CALZA = replace(PERUDO, name="calza", out_of_turn=True)
CHOICES = [(option.field, choice) for option in OPTIONS for choice in [*option.choices][1:]]


def opening(field, choice):
    """What the network is told of the table, as the first bid is answered."""
    state = State.new(rules=replace(MICHIGAN, name="house", **{field: choice}))
    view = state.deal([(2, 3, 4, 5, 6)] * 2).play(Bid(3, 2)).view(1)
    return features_of(NotedPosition.of(view).as_batch()).table.tobytes()


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_the_network_tells_each_choice_apart_or_is_shown_a_named_one_in_its_place(option):
    seen = {choice: opening(option.field, choice) for choice in option.choices}
    for choice in option.choices:
        if (option.field, choice) in SHOWN_AS:
            assert seen.pop(choice) == seen[SHOWN_AS[option.field, choice]]
    assert len(set(seen.values())) == len(seen)
    assert len(seen) > 1 or option.field in ("least_opening", "lives", "out_of_turn")


def test_only_choices_that_leave_the_heads_up_round_alone_share_michigans_policy():
    def kind(**choice):
        return heads_up_kind(options_of(replace(MICHIGAN, **choice)))

    alike = {choice for field, choice in CHOICES if kind(**{field: choice}) == kind()}
    assert alike == {"again", "special", "palifico", "winner", True}
    assert kind(lives=1) != kind() == kind(out_of_turn=True)


@pytest.mark.parametrize(("players", "dice"), [(2, 5), (4, 5), (3, 1)])
def test_the_menu_opens_on_the_least_bids_that_the_rules_allow(players, dice):
    view = State.new(players, dice=dice, rules="chui-niu").deal([[2] * dice] * players).view(0)
    game = NotedPosition.of(view)
    legal = np.flatnonzero(features_of(game.as_batch()).legal[0]).tolist()
    menu = {move_of_choice(view, game, choice) for choice in legal}
    assert {Bid(view.least_opening(face), face) for face in FACES} <= menu <= set(view.legal.bids)


@pytest.mark.parametrize("lives", [(3, 3, 3), (1, 2), (3, 1, 2, 2), (9, 1, 4), (1,) * 9 + (2,)])
def test_with_lives_each_round_is_as_likely_to_cost_anyone_one(lives):
    @cache
    def chance(own, others):
        if not (own and others):
            return Fraction(own > 0)
        ends = [chance(own - 1, others)]
        for n, count in enumerate(others):
            ends.append(
                chance(
                    own, tuple(sorted([*others[:n], *others[n + 1 :], *[count - 1] * (count > 1)]))
                )
            )
        return sum(ends) / len(ends)

    state = State.new(len(lives), rules=replace(PERUDO, name="nine", lives=9), lives=lives)
    found = match_equity(state.view(0), load_weights(), False).before
    assert found == pytest.approx(chance(lives[0], lives[1:]), abs=1e-5)


@pytest.mark.parametrize("lives", [0, 3])
@pytest.mark.parametrize(("cup", "calls"), [((4, 4, 4, 4), True), ((4, 2, 3, 5), False)])
def test_it_calls_out_of_turn_when_the_play_outs_say_that_it_pays(lives, cup, calls):
    """Against two single dice, with nothing wild, four fours in hand make the bid exact in 69%."""
    rules = replace(CALZA, wild_ones=False, last_die="plain", lives=lives)
    state = State.new(3, dice=(1, 1, 4), most=5, rules=rules, lives=[2] * lives)
    state = state.deal([[2], [3], cup]).play(Bid(1, 3)).play(Bid(1, 5)).play(Bid(1, 6))
    view = state.play(Bid(4, 4)).view(2)
    evaluation = Evaluation(view)
    assert evaluation.outcome(None).win == evaluation.waiting()
    assert ChampionAgent().interrupt(view) is calls
    assert (evaluation.outcome(Exact(2)).win > evaluation.waiting()) is calls
    assert not ChampionAgent().interrupt(replace(view, rules=replace(rules, out_of_turn=False)))


def test_a_call_out_of_turn_is_not_read_as_a_move_of_the_player_on_turn():
    state = State.new(3, dice=2, rules=CALZA).deal([(1, 4), (2, 3), (4, 5)]).play(Bid(2, 4))
    view = state.play(Exact(2)).deal([(1, 4), (2, 3), (4,)]).view(0)
    belief, fresh = Evaluation(view).belief, Evaluation(replace(view, showdowns=())).belief
    for seat in 1, 2:
        assert belief.joint(seat) == pytest.approx(fresh.joint(seat))


def test_it_beats_random_players_at_chui_niu_and_never_forfeits():
    agents, rules = [ChampionAgent(), RandomAgent(), RandomAgent()], RULE_SETS["chui-niu"]
    records = [play_game(agents, rules=rules, seed=seed) for seed in range(10)]
    assert sum(record.winner == 0 for record in records) >= 9
    assert all(s.claim for record in records for s in [*record.states()][-1].showdowns)


def test_the_champions_parts_meet_at_their_exports():
    graph, folder = (
        grimp.build_graph("dicewise", cache_dir=None),
        Path(dicewise.champion.__file__).parent,
    )
    parts = [f"dicewise.champion.{stub.parent.name}" for stub in folder.glob("*/__init__.pyi")]

    def part_of(module):
        return next((part for part in parts if module.startswith(part)), "dicewise.champion")

    reaching = [
        (importer, imported)
        for importer in graph.find_descendants("dicewise.champion")
        for imported in graph.find_modules_directly_imported_by(importer)
        if imported.startswith("dicewise.champion")
        and "._" in imported
        and part_of(imported) != part_of(importer)
    ]
    assert (len(parts), reaching) == (3, [])
