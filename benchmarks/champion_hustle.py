"""How far can a player get by luring the champion into a hunt?

    python benchmarks/champion_hustle.py FOLDER --duel-steps N [--games N]

The hustler knows how the scout reads it. Until the champion hunts, it plays as `odds` does. While
the champion hunts, it plays a network that has learned to beat the hunter, which FOLDER keeps.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from champion_exploit import challenge, learn

from dicewise.agents import BaseAgent, ChampionAgent, OddsAgent
from dicewise.agents._duel._scout import is_prey
from dicewise.agents._endgame import endgame_advice
from dicewise.agents._neural._habits import position_with_notes
from dicewise.agents._neural._weights import load_weights
from dicewise.michigan import Move, View
from dicewise.michigan.batch._position import NOTES
from dicewise.training import Plan


class Hustler(BaseAgent):
    def __init__(self, seed: int | None = None, *, weights: Path) -> None:
        super().__init__(seed)
        self._bait, self._sting = OddsAgent(seed), ChampionAgent(seed, weights=weights)

    def act(self, view: View) -> Move:
        notes = np.reshape(position_with_notes(view).notes, (-1, NOTES))[view.seat]
        in_earnest = endgame_advice(view) or is_prey(load_weights().scout, notes)
        return (self._sting if in_earnest else self._bait).act(view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--duel-steps", type=int, required=True)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    champion, hunter = load_weights(), str(options.folder / "hunter.npz")
    replace(champion, guard=champion.hunter, hunter={}, scout={}).save(hunter)
    plan = Plan(
        steps=0, judge_steps=0, duel_steps=options.duel_steps, against=hunter, start="champion"
    )
    hustler = partial(Hustler, weights=learn(options.folder, plan, options.seed).weights)
    challenge(hustler, "champion", "champion", options.games, options.seed)
    guard = partial(ChampionAgent, hunts=False)
    challenge(hustler, "the guard alone", guard, options.games, options.seed)


if __name__ == "__main__":
    main()
