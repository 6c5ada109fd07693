"""Work each solved game's cheat sheet out anew, seat its agent, and save both in the package.

    python benchmarks/cheat_sheets.py [GAME ...] [--games N] [--jobs N]

Run it whenever a solution or `reader` changes, and then benchmarks/perfect_play.py.
"""

import argparse
from dataclasses import replace

from dicewise.arena import match
from dicewise.equilibrium import (
    CheatSheet,
    CheatSheetAgent,
    Score,
    cheat_sheets,
    fit_cheat_sheet,
    shipped_rules,
    write_cheat_sheets,
)

SOLVED_WHOLE = shipped_rules(whole=True)
SEED = 30


def score(sheet: CheatSheet, against: str, games: int, jobs: int) -> Score:
    agents = {"cheat-sheet": CheatSheetAgent(sheet=sheet), against: against}
    own, other = match(agents, rules=sheet.rules, games=games, seed=SEED, jobs=jobs).agents
    assert own.forfeits == other.forfeits == 0
    low, high = (round(end, 4) for end in own.interval)
    return Score(against, games, own.wins, (low, high))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", metavar="GAME", nargs="*", help="by default, every one")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if options.names - SOLVED_WHOLE.keys():
        parser.error(f"Choose from {', '.join(SOLVED_WHOLE)}.")
    for name in options.names or SOLVED_WHOLE:
        sheet = fit_cheat_sheet(SOLVED_WHOLE[name])
        opponents = "reader", "equilibrium"
        scores = (score(sheet, other, options.games, options.jobs) for other in opponents)
        sheet = replace(sheet, scores=tuple(scores))
        write_cheat_sheets((cheat_sheets() | {name: sheet}).values())
        print(sheet, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
