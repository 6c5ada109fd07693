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


@pytest.mark.parametrize("lives", [0, 1])
@pytest.mark.parametrize(("die", "calls"), [(3, True), (4, False)])
def test_it_calls_out_of_turn_when_that_pays(lives, die, calls):
    """With a die each, a right spot on wins the game, and a wrong one loses it.

    The bidder of one four probably holds it, so that is exact unless the champion has another.
    """
    rules = replace(RULE_SETS["liars-dice"], name="house", out_of_turn=True, lives=lives)
    view = State.new(3, dice=1, rules=rules).deal([[4], [2], [die]]).play(Bid(1, 4)).view(2)
    evaluation = Evaluation(view)
    call, wait = evaluation.outcome(Exact(2)), evaluation.outcome(None)
    assert call.win == pytest.approx(evaluation.belief.chance_exact(Bid(1, 4)))
    assert (wait.win, wait.challenged) == (evaluation.waiting(), None)
    assert ChampionAgent().interrupt(view) is (call.win > wait.win) is calls
    assert not ChampionAgent().interrupt(replace(view, rules=replace(rules, out_of_turn=False)))


def test_a_call_out_of_turn_is_not_read_as_a_move_of_the_player_on_turn():
    state = State.new(3, dice=2, rules=CALZA).deal([(1, 4), (2, 3), (4, 5)]).play(Bid(2, 4))
    view = state.play(Exact(2)).deal([(1, 4), (2, 3), (4,)]).view(0)
    belief, fresh = Evaluation(view).belief, Evaluation(replace(view, showdowns=())).belief
    for seat in 1, 2:
        assert belief.joint(seat) == pytest.approx(fresh.joint(seat))


def test_it_beats_random_players_at_chui_niu_and_never_forfeits():
    agents, rules = [ChampionAgent(), RandomAgent(), RandomAgent()], RULE_SETS["chui-niu"]
    ends = [[*play_game(agents, rules=rules, seed=seed).states()][-1] for seed in range(10)]
    assert sum(end.winner == 0 for end in ends) >= 9
    assert all(showdown.claim for end in ends for showdown in end.showdowns)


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
