"""Training one side's strategy against a responder who recalls more than it does.

Only the strategy is kept, so only it has to be small. It is safe because its opponent was not
(Johanson and others, 2012). With a share of plain opponents, it is a restricted Nash response
(Johanson, Zinkevich and Bowling, 2007).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicewise.equilibrium._graph import Graph, spans
from dicewise.equilibrium._layout import (
    WORD,
    Layout,
    Ledger,
    Player,
    Singles,
    Stack,
    aligned,
    deal,
    new_ledger,
    new_stack,
    player,
    singles,
    width,
)
from dicewise.equilibrium._measure import Walker
from dicewise.equilibrium._plain import Style, plain_policy
from dicewise.equilibrium._recall import NONE, Recall, least_recall, originals, recall_more, shares
from dicewise.equilibrium._regrets import add_to_average, learn
from dicewise.equilibrium._responder import Growth, Tree, Waiting, grow
from dicewise.equilibrium._rows import as_bool, as_int, kernel, mean_of
from dicewise.equilibrium._strategy import Strategy
from dicewise.equilibrium._walk import LEARN, RESPOND, Job, walk
from dicewise.michigan import Floats

_PLAIN_TREMBLE = 0.01
_PLAIN_CUT = 5e-5
_AVERAGE_POWER = 5
"""Iteration t counts t to this power in the average, as the early ones had too small a tree."""
_MOST_TREE_BYTES = 500_000_000
"""Past this, the responder's rarest lines are left out. The proof still covers them."""


class _Learner(NamedTuple):
    game: Layout
    player: Player
    ledger: Ledger
    stack: Stack


@kernel
def _iterate(
    me: _Learner,
    other: _Learner,
    done: int,
    stop: int,
    tremble: float,
    held: Singles,
    played: Singles,
) -> float:
    """The responder learns, and then the side. Returns the sum of the responder's chances."""
    start, root, wins = as_int(me.player.recall.base[0]), as_int(0), 0.0
    for iteration in range(done + 1, stop + 1):
        discount = 1 / (1 + iteration**-1.5)
        job = Job(as_int(RESPOND), 0.0, as_bool(False), 0.0, discount)
        walk(other.game, job, other.player, other.ledger, me.player, other.stack, root, root, start)
        wins += mean_of(other.game, other.stack.value, 0, 0)
        weight = float(iteration) ** _AVERAGE_POWER
        add_to_average(me.player, other.ledger.held, held, weight, played)
        job = Job(as_int(LEARN), 0.0, as_bool(False), tremble, discount)
        walk(me.game, job, me.player, me.ledger, other.player, me.stack, root, start, root)
        learn(discount, me.player, me.ledger, held, me.stack.spare)
    return wins


class Trainer:
    """`worth` is the side's chance after each outcome. `others` has plain opponents' shares."""

    def __init__(
        self,
        graph: Graph,
        side: int,
        worth: Floats,
        considered: NDArray[np.bool_],
        others: Sequence[tuple[float, Player]],
    ) -> None:
        self.iterations, self._graph, self._side = 0, graph, side
        self.responder = Walker(graph, 1 - side, 1 - worth)
        self._walker = Walker(graph, side, worth)
        self._stack, self._their_stack = new_stack(graph, side), new_stack(graph, 1 - side)
        recall = least_recall(graph, side, considered)
        policy = plain_policy(graph, side, recall, self._walker.scaled, Style(0.1))
        self._me = player(graph, recall, policy)
        self._ledger = new_ledger(self._me)
        self._played = aligned(1e-9 * self._me.policy)
        self._held = singles(*self._ledger.held.shape)
        self._counted, self._least = 0, 0.0
        self._tree = self._room(1)
        self._tree.player.recall.base[0] = NONE
        self._others, self._plain = others, sum(share for share, _ in others)
        self.responder_wins = 0.0
        """The responder's mean chance in the last `run`."""

    def run(
        self, iterations: int, tremble: float, check: Callable[[], None] = lambda: None
    ) -> None:
        """`check` is called several times a second, and may raise to stop the run."""
        me, tree, stack, game = self._me, self._tree, self._stack, self._walker.layout
        ledger = self._unused()._replace(regret=tree.regret, held=singles(*self._held.shape))
        theirs = _Learner(self.responder.layout, tree.player, ledger, self._their_stack)
        mine, start = _Learner(game, me, self._ledger, stack), int(me.recall.base[0])
        at_once = 1 if self._others else 1 + 100_000 // len(tree.used)
        stop, wins = self.iterations + iterations, 0.0
        deal(theirs.game, theirs.stack)
        while self.iterations < stop:
            check()
            for share, other in self._others:
                deal(game, stack, share)
                job = Job(LEARN, share * _PLAIN_CUT, tremble=_PLAIN_TREMBLE)
                walk(game, job, me, mine.ledger, other, stack, 0, start, int(other.recall.base[0]))
            deal(game, stack, 1 - self._plain)
            done, self.iterations = self.iterations, min(self.iterations + at_once, stop)
            wins += _iterate(mine, theirs, done, self.iterations, tremble, self._held, self._played)
        self._counted += iterations
        self.responder_wins = self.responder.least + self.responder.stake * wins / iterations

    def average(self, least: float) -> Player:
        """The average strategy, without the traces of early iterations that would slow a walk."""
        policy = shares(self._me.recall, self._played)
        return player(
            self._graph, self._me.recall, shares(self._me.recall, policy * (policy > least))
        )

    def grow(self, average: Player, least: float, near: float) -> None:
        """Give the responder each line that a share `least` of rounds take, or might."""
        old, counted = self._tree, max(self._counted, 1)
        old.used[:] = np.maximum(0.7 * old.used, old.player.taken / counted / (1 - self._plain))
        old.player.taken[:], self._counted = 0, 0
        room = 2 * len(old.used) + 3000
        most = _MOST_TREE_BYTES // (8 * old.regret.shape[1] + 4 * len(self._graph.moves))
        while not (tree := self._grown(max(least, self._least), near, average, min(room, most))):
            if room >= most:
                self._least = 1.5 * max(least, self._least)
            room *= 3
        self._tree = tree

    def strategy(self, precision: float) -> Strategy:
        """The average strategy, rounded so as to lose about `precision` of the stake or less.

        Weights are squares, because a rare bluff needs finer steps than a common bid. A cup that
        seldom comes to a state gets coarser steps, or none of its own.
        """
        recall, cups = self._me.recall, len(self._graph.rolls(0, self._side).cups)
        weight = (np.arange(self.iterations + 1.0) ** _AVERAGE_POWER).sum()
        held = np.add.reduceat(self._played, recall.first[:-1]) * (cups / weight)
        policy = shares(recall, self._played)
        likeliest = np.maximum.reduceat(policy, recall.first[:-1]).clip(min=1e-9)
        top = 2 ** int(np.clip(np.ceil(np.log2(0.15 / precision)), 3, 15))
        steps = 2 ** np.round(np.log2(np.clip(top * np.cbrt(held), 4, top)))
        roots = np.rint(np.sqrt(policy / likeliest[recall.state]) * steps[recall.state])
        weights = (roots * (top / steps)[recall.state]) ** 2
        is_copy = originals(self._graph, recall) != np.arange(len(held))
        weights[(is_copy[:, np.newaxis] & (held < precision / 50))[recall.state]] = 0
        weights = weights[:, :cups] * self._graph.may_take(recall.edge, self._side)
        return Strategy(self._graph, self._side, recall, weights.astype(np.min_scalar_type(top**2)))

    def recall_more(self, share: float) -> None:
        """Give a state of its own to each way that this share of the last run's rounds took."""
        old, ledger, least = self._me.recall, self._ledger, share * max(self._counted, 1)
        recall, copies = recall_more(old, ledger.by_slot, ledger.by_answer, least)
        slots = spans(old.first, copies)
        self._me = player(self._graph, recall, self._me.policy[slots])
        self._ledger = new_ledger(self._me)
        self._ledger.regret[:] = ledger.regret[slots]
        self._played, self._held = aligned(self._played[slots]), aligned(self._held[copies])

    def _grown(self, least: float, near: float, average: Player, room: int) -> Tree | None:
        new, stack, turns = self._room(room), self._their_stack, 1000 + room // 20
        waiting = Waiting(
            turns=np.zeros((turns, 5), np.int32),
            mine=singles(turns, stack.mine.shape[1]),
            theirs=singles(turns, stack.theirs.shape[1]),
            used=np.zeros(turns),
        )
        growth, unused, game = Growth(least, near), self._unused(), self.responder.layout
        states, slots = grow(game, growth, self._tree, new, unused, average, stack, waiting)
        if states == NONE:
            return None
        base, first, edge, reply, answer = new.player.recall
        recall = Recall(base, first[: states + 1], edge[:slots], reply[:slots], answer[: slots + 1])
        _, policy, support, raisers, taken = new.player
        grown = Player(recall, policy[:slots], support[:slots], raisers, taken[:slots])
        return Tree(grown, new.regret[:slots], new.used[:slots])

    def _unused(self) -> Ledger:
        return new_ledger(self._me, slots=0)

    def _room(self, slots: int) -> Tree:
        cups = width(self._graph, 1 - self._side)
        shapes = 1, slots + 1, slots, slots, (slots + 1, len(self._graph.moves))
        recall = Recall(*(np.zeros(shape, np.int32) for shape in shapes))
        support = np.zeros((slots, -(-cups // WORD)), np.uint64)
        responder = Player(recall, singles(slots, cups), support, support, np.zeros(slots))
        return Tree(responder, singles(slots, cups), np.zeros(slots))
