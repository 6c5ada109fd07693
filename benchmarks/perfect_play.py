"""Renew the tables of docs/perfect-play.md from the shipped solutions and cheat sheets.

python benchmarks/perfect_play.py [--games N]
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dicewise.agents import play_game
from dicewise.equilibrium import (
    Endgame,
    EquilibriumAgent,
    cheat_sheets,
    shipped_rules,
    shipped_solution,
)
from dicewise.michigan import USUAL_DICE, Bid, Challenge, Record, Rules, count_matching

SOLVED_WHOLE = shipped_rules(whole=True)
PAGE = Path(__file__).parent.parent / "docs" / "perfect-play.md"

LEADS = (5, 4), (4, 3), (3, 2), (2, 1), (3, 1), (5, 1)


def table(rows: Sequence[Sequence[str]]) -> str:
    head, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))


def label(rules: Rules) -> str:
    return f"{rules.name}, in lives" if rules.lives else rules.name


def opener(rules: Rules, left: tuple[int, int]) -> tuple[float, float, float] | None:
    """The opener's chance with so many dice or lives left, and bounds on the true one."""
    if max(left) > (rules.lives or USUAL_DICE):
        return None
    dice, lives = ((USUAL_DICE, USUAL_DICE), left) if rules.lives else (left, None)
    solution = shipped_solution(Endgame(dice=dice, lives=lives, rules=rules))
    assert solution.best_responses
    return solution.value, 1 - solution.best_responses[1], solution.best_responses[0]


def opening() -> str:
    def cell(chances: tuple[float, float, float] | None) -> str:
        if chances is None:
            return ""
        value, low, high = 1000 * np.array(chances)
        return f"{value / 10:.1f}% ({np.floor(low) / 10:.1f}–{np.ceil(high) / 10:.1f})"

    counts = range(USUAL_DICE, 0, -1)
    rows = [["the opener wins", *(f"{count} each" for count in counts)]]
    for rules in SOLVED_WHOLE.values():
        rows.append([label(rules), *(cell(opener(rules, (count, count))) for count in counts)])
    return table(rows)


def leads() -> str:
    rows = [["the leader wins", *(f"{more} against {fewer}" for more, fewer in LEADS), "within"]]
    for rules in SOLVED_WHOLE.values():
        cells, errors = [], []
        for lead in LEADS:
            first, second = opener(rules, lead), opener(rules, lead[::-1])
            if first and second:
                value, low, high = (np.array(first) + 1 - np.take(second, [0, 2, 1])) / 2
                errors += [value - low, high - value]
            cells.append(f"{value:.1%}" if first and second else "")
        rows.append([label(rules), *cells, f"{np.ceil(1000 * max(errors)) / 10:.1f}"])
    return table(rows)


HABITS = (
    "openings with none",
    "raises with none",
    "bids against the odds",
    "bids that are false",
    "challenges that are right",
)


def habits_in(record: Record) -> Iterator[tuple[int, bool]]:
    """Each chance to show one of `HABITS`, and whether it was taken."""
    for showdown in record.replay().showdowns:
        if isinstance(showdown.call.move, Challenge):
            yield 4, showdown.caller_was_right
    for state in record.states():
        if state.turn is not None and state.history:
            last = state.history[-1]
            bid, view = last.move, state.view(last.seat)
            assert isinstance(bid, Bid)
            yield int(len(state.history) > 1), not count_matching(view.cup, bid.face, view.wild)
            yield 2, view.is_bluff(bid)
            yield 3, count_matching(sum(state.cups, ()), bid.face, view.wild) < bid.count


def bluffing(games: int) -> str:
    rows = [["game", *HABITS, "within"]]
    for rules in SOLVED_WHOLE.values():
        taken, chances = np.zeros((2, games, len(HABITS)))
        for seed in range(games):
            record = play_game([EquilibriumAgent(), EquilibriumAgent()], rules=rules, seed=seed)
            for habit, is_taken in habits_in(record):
                taken[seed, habit] += is_taken
                chances[seed, habit] += 1
        shares = taken.sum(axis=0) / chances.sum(axis=0)
        # The bids of one game go together, so the interval is that of a ratio over whole games.
        errors = np.linalg.norm(taken - shares * chances, axis=0) / chances.sum(axis=0)
        rows.append([rules.name, *(f"{s:.0%}" for s in shares), f"{196 * errors.max():.1f}"])
    return table(rows)


def sheets() -> str:
    rows = [
        [
            "the cheat sheet wins",
            "against `reader`",
            "against `equilibrium`",
            "games",
            "a best response wins at least",
        ]
    ]
    for name, sheet in cheat_sheets().items():
        rates = (score.rate for score in sheet.scores)
        rows.append([name, *rates, f"{sheet.scores[0].games:,}", f"{sheet.beaten:.0%}"])
    return table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1000, help="of each game, to count bluffs in")
    text = PAGE.read_text(encoding="utf-8")
    for new in opening(), leads(), bluffing(parser.parse_args().games), sheets():
        print(new)
        corner = re.escape(new[: new.index(" |") + 2])
        text, found = re.subn(rf"^{corner}.*\n(\|.*\n)*", new, text, flags=re.MULTILINE)
        assert found == 1, "The page has lost a table."
    PAGE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
