"""Solved rounds in a file. Each is read only when it is asked for."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from dicewise._support.archive import Arrays, damaged, read_archive, write_archive
from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise.equilibrium._format_1 import migrated
from dicewise.equilibrium._packing import pack, unpack
from dicewise.equilibrium._round import Round, Summary
from dicewise.equilibrium._rounds import Rounds, Summaries
from dicewise.equilibrium._start import AnyGame, Endgame, OpenSpielGame, game_from_json

FORMAT = 2

_WHAT = "a strategy from dicewise equilibrium"


@dataclass(frozen=True, slots=True)
class Measured:
    """How often the opener won, when the champion played itself from the start of a round."""

    wins: int
    games: int

    @property
    def value(self) -> float:
        return self.wins / self.games


def write_rounds(
    path: StrPath,
    game: AnyGame,
    rounds: Sequence[Round],
    measured: Mapping[Endgame, Measured] | None = None,
    settings: Mapping[str, Any] | None = None,
) -> None:
    """`game` was asked for. Until it is among the rounds, the file is unfinished."""
    listed = {
        "game": game.to_json(),
        "settings": settings,
        "rounds": [_summary_to_json(solved.summary) for solved in rounds],
        "measured": [
            {"game": other.to_json()} | asdict(tally) for other, tally in (measured or {}).items()
        ],
    }
    arrays = {"contents": np.frombuffer(json.dumps(listed).encode(), np.uint8)}
    for number, solved in enumerate(rounds):
        arrays |= {f"{number}/{name}": array for name, array in _packed(solved).items()}
    write_archive(path, FORMAT, arrays)


@lru_cache(maxsize=128)
def _packed(solved: Round) -> Arrays:
    """A long run writes its file again after each round."""
    return pack(solved)


def _summary_to_json(summary: Summary) -> dict[str, Any]:
    figures = "value", "exploitability", "iterations", "best_responses"
    games = {"game": summary.game.to_json(), "later": [game.to_json() for game in summary.later]}
    return {name: getattr(summary, name) for name in figures} | games


class Archive(Rounds):
    """A `trusted` file's strategies are not checked, which shortens the wait."""

    def __init__(self, path: StrPath, *, trusted: bool = False) -> None:
        self._path, self._trusted = path, trusted
        arrays = read_archive(path, FORMAT, _WHAT, "contents")
        with self._expecting_rounds():
            listed = json.loads(arrays[""].tobytes())
            summaries = [*map(_summary_from_json, listed["rounds"])]
            super().__init__(Summaries((summary.game, summary) for summary in summaries))
            self._numbers = {summary.game: number for number, summary in enumerate(summaries)}
            self._is_first_format = "game" not in listed
            self.game = (
                summaries[0].game if self._is_first_format else game_from_json(listed["game"])
            )
            self.settings = listed.get("settings")
            self.measured = {
                Endgame.from_json(entry["game"]): Measured(int(entry["wins"]), int(entry["games"]))
                for entry in listed["measured"]
            }
            """The larger games that the rounds lead on to."""
            if any(game not in self.summaries for own in summaries for game in own.later):
                raise ValueError
        self._rounds: dict[AnyGame, Round] = {}

    def check_finished(self) -> None:
        if self.game not in self.summaries:
            raise InputError(
                f"{self._path} is not finished. Run the command that began it, and it will go on."
            )
        self.read(self.game)

    def _stored(self, game: AnyGame) -> Round:
        if game not in self._rounds:
            arrays = read_archive(self._path, FORMAT, _WHAT, f"{self._numbers[game]}/")
            with self._expecting_rounds():
                if self._is_first_format:
                    arrays = pack(migrated(self.summaries[game], arrays))
                self._rounds[game] = unpack(self.summaries[game], arrays, trusted=self._trusted)
        return self._rounds[game]

    @contextmanager
    def _expecting_rounds(self) -> Iterator[None]:
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
            raise damaged(self._path, _WHAT) from None


def _summary_from_json(entry: dict[str, Any]) -> Summary:
    game = game_from_json(entry["game"]) if entry["game"] else OpenSpielGame()
    bounds = entry.get("best_responses")
    return Summary(
        game,
        float(entry["value"]),
        float(entry["exploitability"]),
        int(entry["iterations"]),
        (float(bounds[0]), float(bounds[1])) if bounds else None,
        tuple(map(Endgame.from_json, entry.get("later", ()))),
    )
