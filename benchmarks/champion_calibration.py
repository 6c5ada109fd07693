"""When the champion gives a move a 70% chance, does it go on to win 70% of those games?

    python benchmarks/champion_calibration.py [--games N] [--seed N]

It plays itself, at tables of two and four. At each turn, the chance that it gave to the move it
made is set beside the result of the game. The coach must also judge moves that the champion would
not make, so in half of the games one move is drawn at random from the calls and the lowest bids.
The turns before that move are left out. The 95% margins take whole games as their units.
"""

import argparse
import time
from array import array
from random import Random

import numpy as np
from ladder_beliefs import mean_and_margin

from dicewise.agents import ChampionAgent, OddsAgent
from dicewise.michigan import Bid, Game, Move, SeededDice, View

BINS = 5


def play(players: int, seed: int, seconds: "array[float]") -> np.ndarray:
    """For each turn that counts: the forecast, whether that seat won, and whether it slipped.

    Records are kept in arrays, or the garbage collector's passes over them would be timed too.
    """
    rng, champion, peer = Random(seed), ChampionAgent(seed), OddsAgent(seed)
    game = Game([""] * players, source=SeededDice(seed))
    slip_at = rng.randrange(12 * players) if rng.random() < 0.5 else -1
    turns: list[tuple[float, int, bool]] = []
    made = 0
    while (seat := game.turn) is not None:
        view, start = game.view(seat), time.perf_counter()
        move, middle = champion.act(view), time.perf_counter()
        peer.act(view)
        seconds.extend((middle - start, time.perf_counter() - middle))
        if slipped := made == slip_at:
            move = rng.choice(plausible(view))
            turns.clear()
        turns.append((champion.win_after(view, move), seat, slipped))
        game.play(move)
        made += 1
    return np.array([(chance, seat == game.winner, slipped) for chance, seat, slipped in turns])


def plausible(view: View) -> list[Move]:
    assert view.legal is not None
    return [m for m in view.legal_moves() if not isinstance(m, Bid) or m in view.legal.bids[:12]]


def table(title: str, games: list[np.ndarray]) -> None:
    for low in np.arange(BINS) / BINS:
        inside = [[t for t in game if low <= min(t[0], 0.9999) < low + 1 / BINS] for game in games]
        counts = np.array([len(game) for game in inside])
        if counts.sum() < 100:
            continue
        said, won = np.array([np.reshape(game, (-1, 2)).sum(axis=0) for game in inside]).T
        _, margin = mean_and_margin(won - said, counts)
        print(
            f"| {title} | {low:.0%} to {low + 1 / BINS:.0%} | {counts.sum():,} "
            f"| {said.sum() / counts.sum():.1%} | {won.sum() / counts.sum():.1%} ± {margin:.1%} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--games", type=int, default=4000, help="heads-up; an eighth as many of four"
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    seconds = array("d")
    print("| moves | forecasts | turns | mean forecast | won |\n" + "| --- " * 5 + "|")
    for players, count in (2, options.games), (4, options.games // 8):
        games = [play(players, options.seed * 10**9 + n, seconds) for n in range(count)]
        for kind, slips in ("its own", False), ("random", True):
            turns = [game[game[:, 2] == slips, :2] for game in games]
            table(f"{kind}, {players} players", turns)
    own, peer = 1000 * np.reshape(seconds, (-1, 2)).T
    print(
        f"A move takes {np.median(own):.2f} ms at the median, which is "
        f"{np.median(own) / np.median(peer):.1f} times that of `odds`, and "
        f"{own.max():.0f} ms at the most, over {len(own):,} moves."
    )


if __name__ == "__main__":
    main()
