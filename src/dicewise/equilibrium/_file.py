"""Solved rounds in a file: the package's own endgames, or a user's one game."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from dicewise._support.archive import damaged, read_archive, write_archive
from dicewise._support.files import StrPath
from dicewise.equilibrium._public_graph import END, ROLL, Graph, Strategy
from dicewise.equilibrium._start import MOST_DICE, Endgame
from dicewise.michigan import all_cups, move_from_json, move_to_json

FORMAT = 1

_WHAT = "a strategy from dicewise equilibrium"
_NUMBERINGS = {"kind": "u1", "hidden": "u1", "first": "i4", "move": "i2", "target": "i4"}


@dataclass(frozen=True, slots=True)
class Summary:
    """What solving a round found. Each figure is a chance of winning the game."""

    game: Endgame | None
    """None for OpenSpiel's game."""
    value: float
    """The opener's chance, when both players follow the strategy."""
    exploitability: float
    iterations: int


@dataclass(frozen=True, slots=True)
class Measured:
    """How often the opener won, when the champion played itself from the start of a round."""

    wins: int
    games: int

    @property
    def value(self) -> float:
        return self.wins / self.games


@dataclass(frozen=True, slots=True)
class Contents:
    rounds: tuple[Summary, ...]
    measured: Mapping[Endgame, Measured]
    """The larger games that the rounds lead on to."""


def write_rounds(path: StrPath, contents: Contents, strategies: Sequence[Strategy]) -> None:
    listed = {
        "rounds": [_summary_to_json(summary) for summary in contents.rounds],
        "measured": [
            {"game": game.to_json()} | asdict(tally) for game, tally in contents.measured.items()
        ],
    }
    arrays = {"contents": _packed(listed)}
    for number, strategy in enumerate(strategies):
        graph = strategy.graph
        parts = {name: getattr(graph, name).astype(size) for name, size in _NUMBERINGS.items()}
        parts["moves"] = _packed([move_to_json(move) for move in graph.moves])
        parts["payoff"] = graph.payoff
        parts["weights"] = strategy.weights.astype(np.min_scalar_type(strategy.weights.max()))
        arrays |= {f"{number}/{name}": array for name, array in parts.items()}
    write_archive(path, FORMAT, arrays)


def _summary_to_json(summary: Summary) -> dict[str, Any]:
    return asdict(replace(summary, game=None)) | {"game": summary.game and summary.game.to_json()}


def read_contents(path: StrPath) -> Contents:
    arrays = read_archive(path, FORMAT, _WHAT, "contents")
    with _expecting_rounds(path):
        listed = json.loads(arrays[""].tobytes())
        rounds = tuple(
            Summary(
                entry["game"] and Endgame.from_json(entry["game"]),
                float(entry["value"]),
                float(entry["exploitability"]),
                int(entry["iterations"]),
            )
            for entry in listed["rounds"]
        )
        measured = {
            Endgame.from_json(entry["game"]): Measured(int(entry["wins"]), int(entry["games"]))
            for entry in listed["measured"]
        }
    return Contents(rounds, measured)


def read_strategy(path: StrPath, number: int, *, trusted: bool = False) -> Strategy:
    """A `trusted` file is not checked, which halves the wait."""
    arrays = read_archive(path, FORMAT, _WHAT, f"{number}/")
    with _expecting_rounds(path):
        graph = Graph(
            moves=tuple(map(move_from_json, json.loads(arrays["moves"].tobytes()))),
            payoff=arrays["payoff"].astype(np.float64),
            **{name: arrays[name].astype(np.int64) for name in _NUMBERINGS},
        )
        strategy = Strategy(graph, arrays["weights"].astype(np.uint16))
        if not trusted and not _holds_together(strategy):
            raise ValueError
    return strategy


def _holds_together(strategy: Strategy) -> bool:
    graph, ends = strategy.graph, strategy.graph.first_end
    node = np.repeat(np.arange(len(graph.kind)), np.diff(graph.first))
    if not 0 < graph.hidden.max() < MOST_DICE:
        return False
    sizes = np.array([len(all_cups(dice).dice) if dice else 0 for dice in range(MOST_DICE)])
    cups = sizes[np.where(graph.kind == 1, graph.other_dice, graph.hidden)][:ends]
    moving = np.logical_or.reduceat(strategy.weights, graph.first[:ends])
    return bool(
        graph.kind[0] == ROLL
        and (graph.kind[:ends] < END).all()
        and (graph.kind[ends:] == END).all()
        and graph.payoff.shape[1:] == (sizes[graph.hidden.max()], sizes[graph.other_dice])
        and ((graph.payoff >= 0) & (graph.payoff <= 1)).all()
        and len(node) == len(graph.move) == len(strategy.weights)
        and ((node < graph.target) & (graph.target < len(graph.kind))).all()
        and (graph.move < len(graph.moves)).all()
        and (moving.sum(axis=1) == cups).all()
    )


def _packed(document: object) -> Any:
    return np.frombuffer(json.dumps(document).encode(), np.uint8)


@contextmanager
def _expecting_rounds(path: StrPath) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        raise damaged(path, _WHAT) from None
