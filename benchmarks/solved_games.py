"""The games that are solved whole: the proven bounds, beside what players really win.

    python benchmarks/solved_games.py strength [--against NAME] [--agents NAME ...] [--games N]
    python benchmarks/solved_games.py exploit [--steps N] [--games N]
    python benchmarks/solved_games.py speed

`exploit` fails if a trained exploiter's interval lies above a proven bound. `speed` times Perudo's
round of five against five, until both seats are proven to 1.5% of the round's stake.
"""

import argparse
import time

from dicewise.arena import match
from dicewise.equilibrium import Endgame, shipped_solution, solve
from dicewise.training import exploit
from dicewise.training.equilibrium import SOLVED_WHOLE


def rate(share: float, interval: tuple[float, float]) -> str:
    return "{:.1%} ({:.1%} to {:.1%})".format(share, *interval)


def speed() -> None:
    solve("openspiel", target=0.1)  # Compiling is left out.
    began = time.process_time()
    # With a whole game at stake, the figures are shares of the round's.
    game = Endgame(dice=(5, 5), rules="perudo")
    solved = solve(game, target=0.015, worth=lambda later: 0.0)
    print(
        f"Proven to {solved.exploitability:.2%} in {solved.iterations} iterations "
        f"and {time.process_time() - began:.0f} s of processor time."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=["strength", "exploit", "speed"])
    parser.add_argument("--rules", nargs="+", choices=SOLVED_WHOLE, default=list(SOLVED_WHOLE))
    parser.add_argument("--agents", nargs="+", default=["champion:daring=0", "champion"])
    parser.add_argument("--against", default="reader")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=2612)
    options = parser.parse_args()
    if options.measure == "speed":
        speed()
        return
    for name in options.rules:
        for agent in options.agents:
            rules, settings = SOLVED_WHOLE[name], {"games": options.games, "seed": options.seed}
            if options.measure == "strength":
                own = match([agent, options.against], rules=rules, **settings).agents[0]
                found = f"{rate(own.win_rate, own.interval)} against {options.against}"
                print(f"{name}: {agent} wins {found}, with {own.forfeits} forfeits", flush=True)
                continue
            game = Endgame(dice=(5, 5), rules=rules)
            gain = shipped_solution(game, restricted=agent == "champion").game_exploitability
            assert gain is not None
            trained = exploit(agent, rules=rules, steps=options.steps, **settings)
            found = f"{rate(trained.win_rate, trained.interval)}, and the bound is {0.5 + gain:.2%}"
            print(f"{name}: an exploiter of {agent} wins {found}", flush=True)
            assert trained.interval[0] <= 0.5 + gain


if __name__ == "__main__":
    main()
