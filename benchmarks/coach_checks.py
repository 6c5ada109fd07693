"""Is the coach right, and is it quick?

    python benchmarks/coach_checks.py [solved] [own] [follower] [ranks] [speed] [--share X]

solved    With the solutions switched off, how far is each loss from the true one?
own       How many of the champion's own moves does it call mistakes?
follower  How does a player who always takes its first choice do, beside the champion at daring 0?
ranks     Does the mean loss a move rank three agents rightly, from 20 games each?
speed     How long do a hint and a review take at a table of ten?
"""

import argparse
import time
from collections.abc import Iterator
from itertools import product
from random import Random

import numpy as np
from ladder_beliefs import mean_and_margin

from dicewise import coach, load_agent
from dicewise.agents import Agent, BaseAgent, ChampionAgent, OddsAgent, play_game
from dicewise.arena import match
from dicewise.champion import Evaluation, _belief
from dicewise.coach._michigan import Analysis, analysis_of
from dicewise.equilibrium import endgame_advice
from dicewise.michigan import Move, Record, View

SETS = "michigan", "perudo", "liars-dice", "dudo"


class Follower(BaseAgent):
    learns = False

    def act(self, view: View) -> Move:
        return analysis_of(view).candidates[0]


def turns(record: Record) -> Iterator[tuple[View, Move]]:
    views = (state.view(state.turn) for state in record.states() if state.turn is not None)
    return zip(views, (step.move for round in record.rounds for step in round.steps), strict=True)


def solved(share: float, seed: int) -> None:
    """The moves are those of `odds` and of the champion, against the champion."""
    print("| rules | moves | mean error | mean true loss | bias |\n" + "| --- " * 5 + "|")
    for rules in SETS:
        found = []
        for game in range(round(200 * share)):
            agents: list[Agent] = [ChampionAgent(), OddsAgent() if game % 2 else ChampionAgent()]
            record = play_game(agents, dice=3, rules=rules, seed=seed * 10**6 + game)
            for view, move in turns(record):
                # The truth is known only while the opponent has kept to the equilibrium.
                if (view.seat or not game % 2) and (advice := endgame_advice(view)):
                    true = max(advice.chances.values()) - advice.chances[move]
                    found.append(
                        (Analysis(Evaluation(view, endgames=False)).judge(move).loss, true)
                    )
        said, truth = 100 * np.transpose(found)
        error, bias = np.abs(said - truth).mean(), (said - truth).mean()
        print(f"| `{rules}` | {len(found):,} | {error:.1f} | {truth.mean():.1f} | {bias:+.1f} |")


def own(share: float, seed: int) -> None:
    """At its default daring, in games against itself."""
    print("| rules | players | moves | mistakes or blunders |\n" + "| --- " * 4 + "|")
    for rules, (players, games) in product(SETS, ((2, 30), (4, 6))):
        grades = []
        for game in range(max(1, round(games * share))):
            agents = [ChampionAgent() for _ in range(players)]
            record = play_game(agents, rules=rules, seed=seed * 10**6 + game)
            grades += [coach.judge(view, move).grade for view, move in turns(record)]
        bad = np.isin(grades, ["mistake", "blunder"]).mean()
        print(f"| `{rules}` | {players} | {len(grades):,} | {bad:.1%} |", flush=True)


def follower(share: float, seed: int) -> None:
    print("| against | games | the coach's follower | `champion:daring=0` |\n" + "| --- " * 4 + "|")
    for rival in "odds", "reader":
        games, cells = round(300 * share), []
        for player in Follower, "champion:daring=0":
            result = match({"player": player, rival: rival}, games=games, seed=seed).agents[0]
            cells.append("{:.1%} ({:.1%} to {:.1%})".format(result.win_rate, *result.interval))
        print(f"| `{rival}` | {games} | {' | '.join(cells)} |", flush=True)


def ranks(share: float, seed: int) -> None:
    """Each plays `reader`."""
    print("| agent | moves | mean loss, in points |\n" + "| --- " * 3 + "|")
    for name in "random", "expectation", "champion":
        losses = []
        for game in range(20):
            record = play_game([load_agent(name), load_agent("reader")], seed=seed * 10**6 + game)
            losses.append([move.judgement.loss for move in coach.graded_moves(record, 0)])
        counts = np.array([*map(len, losses)])
        mean, margin = mean_and_margin(100 * np.array([*map(sum, losses)]), counts)
        print(f"| `{name}` | {counts.sum()} | {mean:.1f} ± {margin:.1f} |", flush=True)


def speed(share: float, seed: int) -> None:
    """Each from empty caches. The review is of the winner, who sat through every round."""

    def timed(work: object, *arguments: object) -> float:
        analysis_of.cache_clear()
        _belief._likelihood.cache_clear()
        began = time.process_time()
        work(*arguments)  # type: ignore[operator]
        return time.process_time() - began

    for game in range(3):
        agents, began = [ChampionAgent() for _ in range(10)], time.process_time()
        record = play_game(agents, seed=seed * 10**6 + game)
        played, every = time.process_time() - began, [view for view, _ in turns(record)]
        hints = [timed(coach.hint, view) for view in Random(seed).sample(every, 30)]
        review = timed(coach.review, record, record.replay().winner)
        print(
            f"{len(every)} moves: a hint takes {np.median(hints):.2f} s at the median and "
            f"{max(hints):.2f} s at the most; the review {review:.1f} s, which is "
            f"{review / played:.0f} times as long as the champions took to play the game."
        )


def main() -> None:
    checks = {check.__name__: check for check in (solved, own, follower, ranks, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*", default=list(checks))
    parser.add_argument("--share", type=float, default=1, help="of the usual number of games")
    parser.add_argument("--seed", type=int, default=1801)
    options = parser.parse_args()
    for name in options.checks:
        checks[name](options.share, options.seed)
        print(flush=True)


if __name__ == "__main__":
    main()
