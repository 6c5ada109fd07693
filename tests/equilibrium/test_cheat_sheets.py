"""The cheat sheets come from the solutions, and their agent does what the printed words say."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks import perfect_play
from dicewise import InputError, load_agent
from dicewise.agents import RandomAgent, play_game
from dicewise.equilibrium import Endgame, cheat_sheet, cheat_sheets, shipped_rules
from dicewise.equilibrium._cheat_sheet_fit import fit_entry, usual_openings
from dicewise.michigan import PERUDO, Bid, Challenge, Exact, count_matching, load_rules

SOLVED_WHOLE = shipped_rules(whole=True)
every_game = pytest.mark.parametrize("rules", SOLVED_WHOLE.values(), ids=SOLVED_WHOLE)


def as_a_person_reads_it(sheet, view):
    """From the printed cells alone, one cup at a time."""
    row, column = (sheet.dice.index(view.dice[seat]) for seat in (view.seat, 1 - view.seat))
    lowest, bluff, limits, stop = (step.cells[row][column] for step in sheet.steps)
    standing, challenge = view.bid, Challenge(1 - view.seat)

    def holds(bid):
        return count_matching(view.cup, bid.face, view.wild)

    def needs(bid):
        return max(0, bid.count - holds(bid))

    def is_as_ones(bid):
        return "(" in limits and (bid.face == 1 or not view.wild)

    def risk(bid):
        is_theirs = standing and bid.face == standing.face
        return needs(bid) * (2 if is_as_ones(bid) else 1), not is_theirs, bid.rank(view.order)

    bids = [bid for bid in view.legal.bids if bid.rank(view.order) >= lowest.rank(view.order)]
    safest = min(bids, key=risk, default=None)
    if standing is None:
        lacking = min((bid for bid in bids if not holds(bid)), key=risk, default=None)
        share = {"never": 0, "always": 1}[bluff] if bluff.isalpha() else int(bluff[0]) / 6
        share *= bool(lacking and needs(safest))
        return dict(Counter({safest: 1 - share}) + Counter({lacking: share}))
    limit = int(re.findall(r"\d", limits)[is_as_ones(standing)])
    if safest is None or needs(standing) >= limit:
        return {challenge: 1}
    if risk(safest)[0] >= int(stop):
        if "spot on" in sheet.steps[3].text:
            return {safest if holds(standing) > standing.count else Exact(): 1}
        return {challenge if needs(standing) else safest: 1}
    return {safest: 1}


@every_game
def test_the_agent_does_what_the_page_says(rules):
    sheet, agent, kinds = cheat_sheet(rules), load_agent("cheat-sheet"), set()
    for seed in range(16):
        other = load_agent("cheat-sheet") if seed % 2 else RandomAgent()
        for state in play_game([agent, other], rules=rules, seed=seed).states():
            if state.turn is not None:
                view = state.view(state.turn)
                policy = agent.policy(view)
                assert policy == pytest.approx(as_a_person_reads_it(sheet, view))
                kinds |= set(map(type, policy))
    assert kinds == {Bid, Challenge, *[Exact] * (rules.exact == "spot-on")}


@pytest.mark.parametrize(
    ("name", "dice"),
    [(name, (2, 1)) for name, rules in SOLVED_WHOLE.items() if not rules.lives]
    + [("perudo", (3, 2))],
)
def test_a_shipped_entry_is_what_the_solution_gives(name, dice):
    assert cheat_sheets()[name].entries[dice] == fit_entry(SOLVED_WHOLE[name], *dice)


@every_game
def test_every_entry_opens_and_bluffs_as_the_solution_does(rules):
    sheet = cheat_sheet(rules)
    assert len(sheet.entries) == (1 if rules.lives else 25)
    for dice, entry in sheet.entries.items():
        assert (entry.lowest, entry.bluff) in usual_openings(
            Endgame(dice=dice, rules=rules)
        ).items()


@every_game
def test_the_page_gives_its_agents_results(rules):
    sheet = cheat_sheet(rules)
    assert [score.against for score in sheet.scores] == ["reader", "equilibrium"]
    text = " ".join(str(sheet).split())
    for score in sheet.scores:
        assert score.interval[0] < score.wins / score.games < score.interval[1]
        assert f"{score.wins / score.games:.1%} ({score.interval[0]:.1%} to " in text
    assert max(map(len, str(sheet).splitlines())) <= 80


def test_a_sheet_serves_any_rules_with_the_same_heads_up_game():
    assert cheat_sheet(replace(PERUDO, exact="never")).entries == cheat_sheet("perudo").entries
    with pytest.raises(InputError, match="no cheat sheet"):
        cheat_sheet(replace(PERUDO, open_on_ones=True))


@pytest.mark.parametrize(
    ("rules", "dice", "cause"),
    [
        ("perudo", (5, 5, 5), "only heads-up"),
        ("perudo", (6, 5), "6 against 5"),
        ("michigan", (5, 5), "no cheat sheet for michigan"),
    ],
)
def test_the_agent_refuses_a_table_that_the_page_does_not_cover(rules, dice, cause):
    with pytest.raises(InputError, match=cause):
        load_agent("cheat-sheet").check_table(load_rules(rules), dice)


@pytest.mark.parametrize("table", [perfect_play.opening, perfect_play.leads, perfect_play.sheets])
def test_the_doc_has_todays_figures(table):
    assert table() in perfect_play.PAGE.read_text(encoding="utf-8")
