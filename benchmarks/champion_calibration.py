"""When the champion gives a move a 70% chance, does it go on to win 70% of those games?

    python benchmarks/champion_calibration.py [--games N] [--seed N] [--rules NAME ...]

It knowingly plays itself, under each named rule set. Five games in six are heads-up, and the rest
have four players. At some turns, the chance that it gives to the move it makes is set beside the
result of the game. The coach must also judge moves that the champion would not make, so in half of
the games one move is drawn at random from the calls and the lowest bids. The turns before that move
are left out. The 95% margins take whole games as their units.
"""

import argparse
import time
from array import array
from random import Random

import numpy as np
from ladder_beliefs import mean_and_margin

from dicewise.agents import ChampionAgent, OddsAgent
from dicewise.michigan import RULE_SETS, Bid, Game, Move, SeededDice, View

BINS, TURNS_A_GAME = 5, 3


def play(rules: str, players: int, seed: int, seconds: "array[float]") -> np.ndarray:
    """For each turn that counts: the forecast, whether that seat won, and whether it was random.

    Records are kept in arrays, or the garbage collector's passes over them would be timed too.
    """
    rng, champion, peer = Random(seed), ChampionAgent(seed), OddsAgent(seed)
    game = Game([""] * players, rules=rules, source=SeededDice(seed))
    random_at = rng.randrange(8 * players) if rng.random() < 0.5 else -1
    turns: list[tuple[View, Move, bool]] = []
    made = 0
    while (seat := game.turn) is not None:
        view, start = game.view(seat), time.process_time()
        move, middle = champion.act(view), time.process_time()
        peer.act(view)
        seconds.extend((middle - start, time.process_time() - middle))
        if is_random := made == random_at:
            move = rng.choice(plausible(view))
            turns.clear()
        # Drawn as it goes: a fixed number a game would favour the short games.
        if is_random or rng.random() < TURNS_A_GAME / (15 * players):
            turns.append((view, move, is_random))
        game.play(move)
        made += 1
    rows = [
        (champion.win_after(view, move, opponents="champion"), view.seat == game.winner, is_random)
        for view, move, is_random in turns
    ]
    return np.reshape(rows, (-1, 3))


def plausible(view: View) -> list[Move]:
    assert view.legal is not None
    return [m for m in view.legal_moves() if not isinstance(m, Bid) or m in view.legal.bids[:12]]


def row(title: str, games: list[np.ndarray]) -> None:
    cells = []
    for band in range(BINS):
        inside = [game[np.minimum(game[:, 0] * BINS, BINS - 0.5) // 1 == band] for game in games]
        counts = np.array([len(game) for game in inside])
        said, won = np.array([game[:, :2].sum(axis=0) for game in inside]).T
        gap, margin = mean_and_margin(won - said, counts)
        cells.append(f"{100 * gap:+.1f} ± {100 * margin:.1f}")
    print(f"| {title} | {sum(map(len, games)):,} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=1200, help="for each rule set")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rules", nargs="+", default=list(RULE_SETS))
    options = parser.parse_args()
    seconds, every = array("d"), []
    bands = (f"{band / BINS:.0%} to {(band + 1) / BINS:.0%}" for band in range(BINS))
    print("Games won less the forecast, in points, by the forecast.\n")
    print(f"| rules | turns | {' | '.join(bands)} |\n" + "| --- " * (BINS + 2) + "|")
    for number, rules in enumerate(options.rules):
        first = (10 * options.seed + number) * 10**8
        games = [play(rules, 2 if n % 6 else 4, first + n, seconds) for n in range(options.games)]
        row(f"`{rules}`", games)
        every += games
    for title, is_random in ("all, its own moves", False), ("all, random moves", True):
        row(title, [game[game[:, 2] == is_random] for game in every])
    own, peer = 1000 * np.reshape(seconds, (-1, 2)).T
    print(
        f"\nA move takes {np.median(own):.2f} ms at the median, which is "
        f"{np.median(own) / np.median(peer):.1f} times that of `odds`, and "
        f"{own.max():.0f} ms at the most, over {len(own):,} moves."
    )


if __name__ == "__main__":
    main()
