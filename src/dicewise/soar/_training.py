"""Reinforcement learning: training games with learning on, and test games with it frozen."""

import csv
import io
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import StrPath, write_text
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise._support.tables import text_table
from dicewise._support.text import plural, printable
from dicewise.agents import Agent, dismiss, load_agent, play_game
from dicewise.michigan import AnyRules, Forfeit, dice_by_seat, load_rules
from dicewise.soar._agent import FREEZE, SoarAgent
from dicewise.soar._learned import count_rules
from dicewise.soar._setup import as_list

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_log = logging.getLogger("dicewise")
_PURPOSES = {"train": "training", "test": "test"}

MAX_GAMES = 1_000_000_000


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """A test after `trained` games. `low` and `high` bound the win rate at 95% (Wilson)."""

    trained: int
    games: int
    wins: int
    win_rate: float
    low: float
    high: float
    forfeits: int
    training_win_rate: float | None
    """Over the training games since the last test."""
    training_forfeits: int
    rules: int
    """How many learned rules there were."""
    cycles: float
    """The decision cycles of a test game, on average."""


@dataclass(frozen=True, slots=True, repr=False)
class Training:
    """A learning curve, and the rules as they stood at its last point."""

    agent: str
    seed: int
    curve: tuple[CurvePoint, ...]
    learned_rules: str

    def __repr__(self) -> str:
        rows = [("trained", "test wins", "rate", "95% interval", "forfeits", "cycles a game")]
        rows += [
            (
                f"{p.trained:,}",
                f"{p.wins:,}/{p.games:,}",
                f"{p.win_rate:.1%}",
                f"{p.low:.1%} - {p.high:.1%}",
                f"{p.forfeits + p.training_forfeits:,}",
                f"{p.cycles:,.0f}",
            )
            for p in self.curve
        ]
        rules = plural(self.curve[-1].rules, "rule")
        return f"{text_table(rows, left=())}\n{rules}. Seed {self.seed}."

    def to_json(self) -> dict[str, Any]:
        return {"agent": self.agent, "seed": self.seed, "curve": list(map(asdict, self.curve))}

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, [f.name for f in fields(CurvePoint)], lineterminator="\n")
        writer.writeheader()
        writer.writerows(map(asdict, self.curve))
        return text.getvalue()

    def save(self, path: StrPath) -> None:
        """Write the learned rules, for `load`."""
        write_text(path, self.learned_rules)

    def chart(self) -> "Figure":
        from dicewise._support.figures import drawing, plain_label

        trained = [point.trained for point in self.curve]
        rates, lows, highs = zip(*((p.win_rate, p.low, p.high) for p in self.curve), strict=True)
        with drawing() as figure:
            axes = figure.subplots()
            axes.plot(trained, rates, marker="o")
            axes.fill_between(trained, lows, highs, alpha=0.2, linewidth=0)
            axes.set(xlabel="training games", ylabel="test games won, with 95% interval")
            axes.set(ylim=(0, 1), title=plain_label(self.agent))
            axes.yaxis.set_major_formatter("{x:.0%}")
        return figure


def train(
    agent: SoarAgent,
    against: str | Iterable[str] = "odds",
    *,
    games: int = 1000,
    every: int | None = None,
    test_games: int = 100,
    test_commands: Iterable[str] = (),
    rules: AnyRules = "michigan",
    dice: int = 5,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    checkpoint: Callable[[Training], object] | None = None,
) -> Training:
    """Train a copy of the agent for `games` games, at a table with the agents named in `against`.

    It is tested at the start, after each `every` games (by default a fifth of them) and at the
    end, always on the same deals. A test is played by a further copy, with learning off and after
    `test_commands`. `checkpoint` is given the result so far after each test.
    """
    names, test_commands, rules = as_list(against), as_list(test_commands), load_rules(rules)
    every = -(-games // 5) if every is None else every
    for what, number in (("training games", games), ("test games", test_games), ("step", every)):
        if not 1 <= number <= MAX_GAMES:
            raise InputError(f"The {what} must be from 1 to {MAX_GAMES:,}, not {number:,}.")
    dice_by_seat(1 + len(names), dice)
    seed = draw_seed() if seed is None else seed
    total, done = games + (1 + -(-games // every)) * test_games, 0

    def play(
        own: SoarAgent, others: Sequence[Agent], purpose: str, numbers: range
    ) -> tuple[int, int]:
        """Wins and forfeits of the agent, which takes each seat in turn."""
        nonlocal done
        table, wins, forfeits, has_moved = [own, *others], 0, list[str](), False
        for number in numbers:
            seat = number % len(table)
            seated = [*table[-seat:], *table[:-seat]]
            deal = derive_seed(seed, purpose, number)
            record = play_game(seated, dice=dice, rules=rules, seed=deal)
            end, game = record.replay(), f"{_PURPOSES[purpose]} game {number + 1}"
            if own.crash:
                raise DicewiseError(f"{own.name} cannot be trained: in {game}, Soar {own.crash}.")
            for round, showdown in enumerate(end.showdowns, 1):
                for count, action in enumerate(showdown.history, 1):
                    if action.seat == seat and isinstance(action.move, Forfeit):
                        forfeits.append(
                            f"{game}, round {round}, move {count}: {action.move.reason}"
                        )
                    else:
                        has_moved |= action.seat == seat
            wins, done = wins + (end.winner == seat), done + 1
            if progress:
                progress(done, total)
        if forfeits and not has_moved and purpose == "train":
            raise DicewiseError(f"{own.name} forfeited every move. The first was in {forfeits[0]}")
        if forfeits:
            _log.warning("%s", printable(f"{own.name} forfeited in {forfeits[0]}"))
        return wins, len(forfeits)

    with ExitStack() as stack:
        learner = stack.enter_context(agent._variant(*_learning_on(agent)))
        partners = _load_agents(names, agent._seconds, stack)
        curve: list[CurvePoint] = []
        for stretch in _stretches(games, every):
            won, training_forfeits = play(learner, partners, "train", stretch)
            learned = learner.learned_rules()
            with ExitStack() as test:
                frozen = test.enter_context(learner._variant(*FREEZE, *test_commands))
                examiners = _load_agents(names, agent._seconds, test)
                wins, forfeits = play(frozen, examiners, "test", range(test_games))
                cycles = frozen._call("effort")[0] / test_games
            curve.append(
                CurvePoint(
                    stretch.stop,
                    test_games,
                    wins,
                    wins / test_games,
                    *_interval(wins, test_games),
                    forfeits=forfeits,
                    training_win_rate=won / len(stretch) if stretch else None,
                    training_forfeits=training_forfeits,
                    rules=count_rules(learned),
                    cycles=cycles,
                )
            )
            training = Training(agent.name, seed, tuple(curve), learned)
            if checkpoint:
                checkpoint(training)
    return training


def _stretches(games: int, every: int) -> Iterator[range]:
    """The training games before each test."""
    yield range(0)
    for start in range(0, games, every):
        yield range(start, min(start + every, games))


def _learning_on(agent: SoarAgent) -> list[str]:
    """The commands for training. A rule that says `force-learn` asks for chunking there."""
    wants_chunks = not agent._chunks and "(force-learn" in agent._call(
        "command", "print --full --all"
    )
    has_rules = any(agent.command(f"print --{kind}").strip() for kind in ("rl", "template"))
    if not (has_rules or wants_chunks or agent.learns):
        raise InputError(
            f"{agent.name} has nothing to learn with: no reinforcement-learning rule or template, "
            "no chunking, and no long-term memory."
        )
    return ["rl --set learning on", *["chunk add-osk off", "chunk only"] * wants_chunks]


def _load_agents(names: list[str], move_seconds: float, stack: ExitStack) -> list[Agent]:
    agents: list[Agent] = []
    stack.callback(dismiss, agents)
    agents.extend(load_agent(name, move_seconds=move_seconds) for name in names)
    return agents


def _interval(wins: int, games: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(wins, games).proportion_ci(method="wilson")
    return float(low), float(high)
