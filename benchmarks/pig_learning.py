"""What self-play learns, over many seeds. Every loss and chance is exact.

python benchmarks/pig_learning.py piglet --goals 3 6 9 10 --seeds 10
python benchmarks/pig_learning.py pig --seeds 1 --steps 4e9 --against hold-at-20
"""

import argparse
import time
from statistics import median

from dicewise.pig import load_rules
from dicewise.pig.grading import win_chances
from dicewise.pig.learning import METHODS, learn
from dicewise.pig.policies import load_policy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game")
    parser.add_argument("--goals", type=int, nargs="+", default=[None])
    parser.add_argument("--seeds", type=int, default=10, help="run seeds 1 to this")
    parser.add_argument("--method", choices=METHODS, default="q-learning")
    parser.add_argument("--steps", type=float, help="the default budget if not given")
    parser.add_argument("--against", help="also give each run's chance against this policy")
    options = parser.parse_args()

    for goal in options.goals:
        rules = load_rules(options.game, goal)
        learn(rules, method=options.method, steps=1)  # Compiles, and solves the game.
        runs, seconds = [], []
        for seed in range(1, options.seeds + 1):
            start = time.process_time()
            run = learn(rules, method=options.method, steps=options.steps, seed=seed)
            seconds.append(time.process_time() - start)
            runs.append((run.wrong_cells, run.loss))
            line = f"  seed {seed}: wrong cells {run.wrong_cells}, loss {run.loss:.2g}"
            if options.against:
                seats = win_chances(run.policy, load_policy(options.against, rules))
                line += f", beats {options.against} {sum(seats) / 2:.2%}"
            print(line, flush=True)
        losses = [loss for _, loss in runs]
        print(
            f"{options.method} on {rules}, {run.steps:,} steps, {median(seconds):.1f} s of CPU a "
            f"run: the optimal table in {sum(not wrong for wrong, _ in runs)} of {len(runs)}; "
            f"median loss {median(losses):.2g}, worst {max(losses):.2g}",
            flush=True,
        )


if __name__ == "__main__":
    main()
