"""Do the Soar group's own agents run unmodified?

python benchmarks/soar_originals.py FOLDER [--heads-up N] [--four-player N] [--seed N]

FOLDER is a copy of the SoarGroup/Domains-Dice repository. Each agent plays the bundled one, and
then the four share a table. Half of the games are under each rule set.
"""

import argparse
import logging
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

from dicewise.arena import match

NAMES = ("dice-p", "dice-ph", "dice-pm", "dice-pmh")
RULE_SETS = ("michigan", "michigan-full")


class Warnings(logging.Handler):
    """A stall on turn is a forfeit. One off turn is only logged."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if "which the link lacks" not in (message := record.getMessage()):
            self.messages.append(message)


def original(folder: Path, name: str) -> str:
    path = folder / "resources" / "agents" / f"{name}.soar"
    if not path.is_file():
        raise SystemExit(f"There is no {path}. Give the top folder of Domains-Dice.")
    return f"soar:{path},write=0"


def play(agents: dict[str, str], games: int, seed: int) -> dict[str, Counter[str]]:
    totals = {name: Counter[str]() for name in agents}
    for offset, rules in enumerate(RULE_SETS):
        for agent in match(agents, games=games // 2, rules=rules, seed=seed + offset).agents:
            totals[agent.name].update(games=agent.games, wins=agent.wins, forfeits=agent.forfeits)
    return totals


def wins(total: Counter[str]) -> str:
    low, high = binomtest(total["wins"], total["games"]).proportion_ci(method="wilson")
    return f"{total['wins']} of {total['games']} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the Soar group's four agents.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--heads-up", type=int, default=200)
    parser.add_argument("--four-player", type=int, default=56)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.getLogger("dicewise").addHandler(warnings := Warnings())
    specs = {name: original(options.folder, name) for name in NAMES}
    table = play(specs, options.four_player, options.seed)
    print("| agent | heads-up wins against `soar` | four-player wins | forfeits |")
    print("| --- | --- | --- | --- |")
    for name, spec in specs.items():
        pair = play({name: spec, "soar": "soar"}, options.heads_up, options.seed)[name]
        forfeits = pair["forfeits"] + table[name]["forfeits"]
        print(f"| `{name}` | {wins(pair)} | {wins(table[name])} | {forfeits} |", flush=True)
    print(f"Faults off turn: {warnings.messages or 'none'}")


if __name__ == "__main__":
    main()
