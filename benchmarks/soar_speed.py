"""How much of a match goes on the link, and how much inside the kernel?

python benchmarks/soar_speed.py [FILE.soar] [--games N] [--seed N]

The agent plays itself, so no other player's thinking dilutes the shares. They are shares of the
processor time of all three processes. Whatever an agent costs outside the kernel's runs counts
against the link: building it, messages, reading commands, and loading the rules for each game.
A run includes its input phase, in which the kernel takes the new link into working memory.
"""

import argparse
import time
from typing import Any

from dicewise.agents import play_game
from dicewise.michigan import View
from dicewise.soar import SoarAgent


class Timed(SoarAgent):
    in_parent = 0.0

    def _show(self, view: View) -> Any:
        start = time.process_time()
        try:
            return super()._show(view)
        finally:
            self.in_parent += time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description="Split a Soar match's time.")
    parser.add_argument("file", nargs="?", help="the agent; the bundled one if not given")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    agents = first, second = Timed(options.file), Timed(options.file)
    with first, second:
        loading = sum(agent._call("effort")[2] for agent in agents)
        start, clock = time.process_time(), time.perf_counter()
        for game in range(options.games):
            play_game(agents, seed=options.seed + game)
        parent, clock = time.process_time() - start, time.perf_counter() - clock
        cycles, kernel, children = map(sum, zip(*(a._call("effort") for a in agents), strict=True))
    total = parent + children - loading
    game_itself = parent - first.in_parent - second.in_parent
    print(
        f"A game took {cycles / options.games:,.0f} decision cycles, and "
        f"{total / options.games:.2f} s of processor time "
        f"({clock / options.games:.2f} s by the clock)."
    )
    print(f"kernel             {kernel / total:6.1%}")
    print(f"link and messages  {(total - kernel - game_itself) / total:6.1%}")
    print(f"game and referee   {game_itself / total:6.1%}")


if __name__ == "__main__":
    main()
