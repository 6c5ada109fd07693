"""Does a Soar agent learn, and what does chunking save it?

python benchmarks/soar_learning.py [AGENT] [--against AGENT] [--games N] [--test-games N] [--seed N]

The test games are on deals that training never saw, with learning frozen.
"""

import argparse

from scipy.stats import norm

from dicewise.agents import load_agent
from dicewise.soar import SoarAgent, train


def main() -> None:
    parser = argparse.ArgumentParser(description="Train a Soar agent, and measure its gain.")
    parser.add_argument("agent", nargs="?", default="soar")
    parser.add_argument("--against", default="reader")
    parser.add_argument("--games", type=int, default=1500)
    parser.add_argument("--test-games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    agent = load_agent(options.agent)
    if not isinstance(agent, SoarAgent):
        raise SystemExit("Name a Soar agent.")
    with agent:
        training = train(
            agent,
            options.against,
            games=options.games,
            every=options.games,
            test_games=options.test_games,
            seed=options.seed,
        )
    before, after = training.curve
    gain = after.win_rate - before.win_rate
    # As if the two tests were independent. They share their deals, so this errs on the wide side.
    variance = sum(p.win_rate * (1 - p.win_rate) / p.games for p in training.curve)
    margin = norm.ppf(0.975) * variance**0.5
    print(training)
    print(f"Gain: {100 * gain:.1f} points, ± {100 * margin:.1f} at 95%.")


if __name__ == "__main__":
    main()
