"""Record files as the commands meet them: holding games of either family."""

import json
from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import TypeVar

from dicewise._support.errors import InputError
from dicewise._support.json_lines import GameText, game_texts
from dicewise._support.narrator import YOU
from dicewise._support.outputs import FileKind, check_outputs
from dicewise._support.record_file import RecordFile
from dicewise._support.text import plural
from dicewise.games import Record

_T = TypeVar("_T")


def find_game(path: Path, wanted: int | None = None) -> tuple[int, GameText]:
    """A file's game of that number, or else its last, and the number. No other game is read."""
    ((number, game),) = deque(enumerate(islice(game_texts(path), wanted), 1), maxlen=1)
    if wanted and number < wanted:
        raise InputError(f"{path} holds {plural(number, 'game')}, so there is no game {wanted}.")
    return number, game


def pick_game(path: Path, wanted: int | None, parse: Callable[[object], _T]) -> tuple[int, _T]:
    number, game = find_game(path, wanted)
    return number, game.parse(parse)


def own_seat(record: Record) -> int:
    """The seat of the person who played, or else the first."""
    return record.players.index(YOU) if YOU in record.players else 0


class SavedGame:
    """One game in a record file, kept up to date: a new one at its end, or one `resumed`."""

    def __init__(self, path: Path, resumed: GameText | None) -> None:
        check_outputs(own={FileKind.RECORD: path})
        self.path, self._file = path, RecordFile(path)
        self._file.check()
        self._text = resumed.text if resumed else None
        # Fields that another program added to the game stay with it.
        self._fields = json.loads(resumed.text) if resumed else {}

    def save(self, record: Record) -> None:
        text = json.dumps(self._fields | record.to_json())
        if self._text is None:
            self._file.add(text + "\n")
        elif text != self._text:
            self._file.update(self._text, text)
        self._text = text
