"""Self-play from the model: the odds are known, so no dice are thrown.

Each method yields its policy after every step, and stops when it has converged.
"""

from collections.abc import Iterator

import numpy as np

from dicewise.pig._dice import dice_of
from dicewise.pig._rules import Rules
from dicewise.pig.grading._measures import best_reply, best_response, fingerprint
from dicewise.pig.grading._turn import LOSE, TIE, Bools, Floats, best_turns
from dicewise.pig.policies import Policy
from dicewise.pig.policies._built_in import HoldAt


def no_chance(goal: int) -> Floats:
    """Where value iteration starts: every chance of winning is 0."""
    chances = np.zeros((goal, goal, 2))
    chances[..., LOSE] = 1
    return chances


def sweeps(rules: Rules) -> Iterator[tuple[Bools, Floats]]:
    """Value iteration. Sweep n gives the exact play and chances of the game cut off at n turns."""
    dice, chances = dice_of(rules), no_chance(rules.goal)
    while True:
        before = chances
        decisions, chances = map(np.array, zip(*best_turns(before, dice), strict=True))
        yield decisions, chances
        if np.allclose(chances, before, rtol=TIE / 10, atol=1e-300):
            return


def value_iteration(rules: Rules) -> Iterator[Bools]:
    return (decisions for decisions, _ in sweeps(rules))


def policy_iteration(rules: Rules) -> Iterator[Bools]:
    """Work out the policy's exact chances against itself, and play the best turn given those.

    In a game for two that may go round in a circle. Should it do so, it goes on by Hoffman and
    Karp's method, which cannot: the opponent is then the best response to the policy.
    """
    policy: Policy = HoldAt(rules, 1)
    for against_itself in True, False:
        seen = [fingerprint(policy)]
        while seen[-1] not in seen[:-1]:
            opponent = policy if against_itself else best_response(policy)
            policy = best_reply(policy, opponent, "policy iteration")
            yield policy.decisions
            seen.append(fingerprint(policy))
        if seen[-1] == seen[-2]:
            return
