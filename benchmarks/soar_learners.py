"""Which of the Soar group's learning agents play, and which can be trained?

python benchmarks/soar_learners.py FOLDER [--games N] [--test-games N] [--seed N]

FOLDER is a copy of the SoarGroup/Domains-Dice repository. Each agent that turns chunking on plays
`odds` as it is, with no option, and is then trained against it.
"""

import argparse
import logging
import re
from pathlib import Path

from dicewise import DicewiseError
from dicewise.arena import match
from dicewise.soar import SoarAgent, train


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the Soar group's learning agents.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--test-games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.getLogger("dicewise").setLevel(logging.ERROR)
    print("| agent | forfeits in a match | rules learned | cycles a game |")
    print("| --- " * 4 + "|")
    for path in sorted((options.folder / "resources" / "agents").glob("*.soar")):
        if not re.search(r"^learn --(only|on|except)", path.read_text(), re.MULTILINE):
            continue
        row = [f"`{path.stem}`"]
        try:
            played = match([f"soar:{path}", "odds"], games=options.test_games, seed=options.seed)
            row.append(str(played.agents[0].forfeits))
            with SoarAgent(path) as agent:
                before, after = train(
                    agent,
                    games=options.games,
                    every=options.games,
                    test_games=options.test_games,
                    seed=options.seed,
                ).curve
            row.append(f"{after.rules:,}")
            row.append(f"{before.cycles:,.0f} to {after.cycles:,.0f}")
        except DicewiseError as error:
            row.append(str(error).replace(f"{path.parent}/", "").splitlines()[0])
        print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
