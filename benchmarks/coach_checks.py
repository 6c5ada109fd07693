"""Is the coach right, and is it quick?

    python benchmarks/coach_checks.py [calibration] [lives] [replays] [strength] [speed] [--share X]

calibration  When it gives the standing bid a chance of being true, how often is it true?
lives        The same in chui niu, a game for lives to which its model was not fitted.
replays      When it marks a move down, does its own do better against the real opponents?
strength     How often does the agent `coach` win at a table of four, in Perudo?
speed        How long do a hint and a review take at a table of ten?

The coach is never told who the opponents are. Margins and intervals are 95%.
"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from random import Random

import numpy as np
from ladder_beliefs import mean_and_margin
from scipy.stats import binomtest

from dicewise import coach, load_agent
from dicewise.agents import Agent, play_game
from dicewise.arena import match
from dicewise.champion import Evaluation, _equity
from dicewise.champion.opponents import _belief
from dicewise.coach import _michigan
from dicewise.michigan import FACES, Bid, Dice, Move, Record, State, count_matching

SETS = "michigan", "perudo", "liars-dice", "dudo"
RIVALS = "expectation", "odds", "reader", "champion"
BANDS = (0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 0.8), (0.8, 1), (0.95, 1)
DEALS, FITTING_CUPS, MOST_DRAWS = 400, 100, 1200


def head(*titles: str) -> None:
    print(f"| {' | '.join(titles)} |\n" + "| --- " * len(titles) + "|")


def turns(record: Record) -> Iterator[tuple[State, Move]]:
    states = (state for state in record.states() if state.turn is not None)
    return zip(states, (step.move for round in record.rounds for step in round.steps), strict=True)


def game(player: str, rival: str, number: int, seed: int, sets: Sequence[str] = SETS) -> Record:
    """Under each rule set in turn, at tables of two, three and four. The player has seat 0."""
    agents = [load_agent(name) for name in (player, *[rival] * (1 + number % 3))]
    return play_game(agents, rules=sets[number % len(sets)], seed=seed * 10**6 + number)


def calibration(share: float, seed: int, sets: Sequence[str] = SETS) -> None:
    """From the seat of `reader` or the champion. Bids that its own dice settle are left out."""
    print("How often the bid was true, less what the coach said, in points.\n")
    bands = [f"{low:.0%} to {high:.0%}" for low, high in BANDS[:-1]]
    head("against", "bids", *bands, "true, where it said 95% or more")
    for rival in RIVALS:
        games = []
        for number in range(round(240 * share)):
            rows = []
            for state, _ in turns(game(RIVALS[2 + number // 12 % 2], rival, number, seed, sets)):
                view, bid = state.view(0), state.bid
                if view.legal and bid and view.bidder and 0 < view.odds(bid).true < 1:
                    found = count_matching(sum(state.cups + state.pushed, ()), bid.face, view.wild)
                    rows.append((Evaluation(view).belief.chance(bid), found >= bid.count))
            games.append(np.reshape(rows, (-1, 2)))
        cells = []
        for low, high in BANDS:
            inside = [
                rows[(low <= rows[:, 0]) & (rows[:, 0] < high + (high == 1))] for rows in games
            ]
            counts = np.array([len(rows) for rows in inside])
            said, true = np.array([rows.sum(axis=0) for rows in inside]).T
            if low < 0.95:
                gap, margin = mean_and_margin(100 * (true - said), counts)
                cells.append(f"{gap:+.1f} ± {margin:.1f}")
            else:
                rate, margin = mean_and_margin(100 * true, counts)
                cells.append(f"{rate:.1f}% ± {margin:.1f}, of {counts.sum()}")
        print(f"| `{rival}` | {sum(map(len, games)):,} | {' | '.join(cells)} |", flush=True)


def lives(share: float, seed: int) -> None:
    calibration(share / 2, seed, ["chui-niu"])


def fitting_cups(
    agent: Agent, seat: int, round: Sequence[tuple[State, Move]], now: State, rng: Random
) -> list[Dice]:
    """Fair cups from which the real agent made the same moves again, and the one that it held."""
    made: list[tuple[State, Move]] = []
    for state, move in round:
        if state.turn == seat:
            made = [] if isinstance(move, Bid) and move.push else [*made, (state, move)]
    views, cups = [(state.view(seat), move) for state, move in made], [now.cups[seat]]
    for _ in range(MOST_DRAWS):
        cup = tuple(sorted(rng.choices(FACES, k=len(cups[0]))))
        if all(agent.act(replace(view, cup=cup)) == move for view, move in views):
            cups.append(cup)
        if views and len(cups) == FITTING_CUPS:
            break
    return cups


def worth(state: State, move: Move, agents: Sequence[Agent], rng: Random) -> float:
    """Seat 0's match equity once the round is played out."""
    while True:
        assert state.turn is not None
        push = move.push if isinstance(move, Bid) else ()
        rolled = len(state.cups[state.turn]) - len(push) if push else 0
        state = state.play(move, rng.choices(FACES, k=rolled))
        if state.turn is None:
            return Evaluation(state.view(0)).waiting()
        move = agents[state.turn].act(state.view(state.turn))


def replays(share: float, seed: int) -> None:
    """One marked-down move a game. After either move, the champion plays on in that seat."""
    rng, gains = Random(seed), {rival: list[tuple[float, float]]() for rival in RIVALS}
    numbers = count()
    for rival, _ in product(RIVALS, range(round(50 * share))):
        marked = None
        while marked is None:
            played = [*turns(game(rng.choice(RIVALS), rival, next(numbers), seed))]
            own = [n for n, (state, _) in enumerate(played) if state.turn == 0]
            judged = (
                (n, coach.judge(played[n][0].view(0), played[n][1]))
                for n in rng.sample(own, len(own))
            )
            marked = next((each for each in judged if each[1].played.is_marked_down), None)
        (state, move), best = played[marked[0]], marked[1].best.move
        assert isinstance(best, Move)
        agents = [load_agent(name) for name in ("champion", *[rival] * (state.players - 1))]
        for seat, agent in enumerate(agents):
            agent.new_game(rng.getrandbits(32) + seat)  # type: ignore[attr-defined]
        round_so_far = played[marked[0] - len(state.history) : marked[0]]
        pools = [
            fitting_cups(agents[seat], seat, round_so_far, state, rng) if seat and cup else [cup]
            for seat, cup in enumerate(state.cups)
        ]
        deals = [replace(state, cups=tuple(map(rng.choice, pools))) for _ in range(DEALS)]
        gain = np.mean([worth(d, best, agents, rng) - worth(d, move, agents, rng) for d in deals])
        gains[rival].append((float(gain) / marked[1].played.stake, marked[1].played.cost))
    head("against", "moves", "the coach's did better", "mean gain, in stakes", "as the coach said")
    every = [gain for own in gains.values() for gain in own]
    for title, found in *((f"`{rival}`", own) for rival, own in gains.items()), ("all", every):
        real, said = np.transpose(found)
        low, high = binomtest(int((real > 0).sum()), len(real)).proportion_ci(method="wilson")
        better = f"{(real > 0).mean():.1%} ({low:.1%} to {high:.1%})"
        mean = "{:.2f} ± {:.2f}".format(*mean_and_margin(real, np.ones(len(real), np.int64)))
        print(f"| {title} | {len(real)} | {better} | {mean} | {said.mean():.2f} |")


def strength(share: float, seed: int) -> None:
    head("rules", "against", "games", "`coach` wins")
    games = round(600 * share)
    for rival in "reader", "champion":
        seats = ["coach", *[rival] * 3]
        own = match(seats, rules="perudo", games=games, seed=seed, jobs=1).agents[0]
        wins = "{:.1%} ({:.1%} to {:.1%})".format(own.win_rate, *own.interval)
        print(f"| `perudo` | 3 × `{rival}` | {games} | {wins} |", flush=True)


def speed(share: float, seed: int) -> None:
    """Each from empty caches. The review is of the winner, who sat through every round."""

    def timed(work: Callable[..., object], *arguments: object) -> float:
        for cached in (
            _michigan._analysis,
            _belief._likelihood,
            _belief._evidence,
            _equity._remembered,
        ):
            cached.cache_clear()
        began = time.process_time()
        work(*arguments)
        return time.process_time() - began

    coach.hint(coach.read_position(cup="12345", dice=[5, 5], moves="2x3"))  # Loads the kernels.
    head("rules", "ten of", "moves", "a hint: median, most", "the review", "over the game's time")
    for rules, name in ("michigan", "champion"), ("perudo", "odds"), ("dudo", "champion"):
        agents, began = [load_agent(name) for _ in range(10)], time.process_time()
        record = play_game(agents, rules=rules, seed=seed)
        played, every = time.process_time() - began, [state for state, _ in turns(record)]
        views = [state.view(state.turn or 0) for state in Random(seed).sample(every, 30)]
        hints = [timed(coach.hint, view) for view in views]
        review = timed(coach.review, record, record.replay().winner)
        print(
            f"| `{rules}` | `{name}` | {len(every):,} | {np.median(hints):.2f} s, "
            f"{max(hints):.2f} s | {review:.1f} s | {review / played:.0f} |"
        )


def main() -> None:
    checks = {check.__name__: check for check in (calibration, lives, replays, strength, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*", default=list(checks))
    parser.add_argument("--share", type=float, default=1, help="of the usual number of games")
    parser.add_argument("--seed", type=int, default=2901)
    options = parser.parse_args()
    for name in options.checks:
        checks[name](options.share, options.seed)
        print(flush=True)


if __name__ == "__main__":
    main()
