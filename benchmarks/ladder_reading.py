"""What is reading an opponent worth? `reader` plays copies of itself that lack one faculty.

python benchmarks/ladder_reading.py [--games N] [--seed N] [--jobs N]
"""

import argparse
from dataclasses import replace

from dicewise.agents import Belief, OddsAgent, ReaderAgent
from dicewise.arena import match
from dicewise.michigan import View


class Blind(ReaderAgent):
    """Chooses as `reader` does, but takes every unseen die as a fair roll."""

    def _believe(self, view: View) -> Belief:
        return Belief(replace(view, history=(), showdowns=()))


class Forgetful(ReaderAgent):
    """Reads this round's moves, but learns nothing from showdowns."""

    def _believe(self, view: View) -> Belief:
        return Belief(replace(view, showdowns=()))


class Candid(ReaderAgent):
    """Never sets out to mislead."""

    _bluff_share = 0.0


PAIRS = [(Blind, OddsAgent), (ReaderAgent, Blind), (ReaderAgent, Forgetful), (ReaderAgent, Candid)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure each faculty of the reader.")
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    for first, second in PAIRS:
        result = match([first, second], games=options.games, seed=options.seed, jobs=options.jobs)
        agent = result.agents[0]
        low, high = agent.interval
        rate = f"{agent.win_rate:.1%} ({low:.1%} to {high:.1%})"
        print(f"{first.__name__} against {second.__name__}: {rate}", flush=True)


if __name__ == "__main__":
    main()
