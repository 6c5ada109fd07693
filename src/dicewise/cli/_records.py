"""Record files as the commands meet them: holding games of either family."""

import json
import re
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from dicewise._common.json_lines import GameText, game_texts
from dicewise._common.narrator import YOU
from dicewise._common.outputs import FileKind, check_outputs
from dicewise._common.record_file import RecordFile
from dicewise._support.errors import InputError
from dicewise._support.text import listing, plural, quoted
from dicewise.cli._output import progress
from dicewise.games import Record, record_from_json

if TYPE_CHECKING:
    from dicewise.coach import GradedMove

_T = TypeVar("_T")

_NAMES_SHOWN = 20
_WON = re.compile(r'"winner": \d+\}\s*$')


def find_game(path: Path, wanted: int | None = None) -> tuple[int, GameText]:
    """A file's game of that number, or else its last, and the number. No other game is read."""
    ((number, game),) = deque(enumerate(islice(game_texts(path), wanted), 1), maxlen=1)
    if wanted and number < wanted:
        raise InputError(f"{path} holds {plural(number, 'game')}, so there is no game {wanted}.")
    return number, game


def unfinished_games(path: Path) -> dict[int, GameText]:
    """By number. A game that names its winner, as dicewise writes it, is not even read."""
    numbered = enumerate(game_texts(path), 1)
    return {n: g for n, g in numbered if not _WON.search(g.text[-40:]) and g.parse(_is_unfinished)}


def _is_unfinished(data: object) -> bool:
    if isinstance(data, dict) and "forfeit" in data:  # That ended a match's game of Pig.
        return False
    return record_from_json(data).replay().winner is None


def pick_game(path: Path, wanted: int | None, parse: Callable[[object], _T]) -> tuple[int, _T]:
    number, game = find_game(path, wanted)
    return number, game.parse(parse)


def own_seat(record: Record) -> int:
    """The seat of the person who played, or else the first."""
    return record.players.index(YOU) if YOU in record.players else 0


def games_of(
    path: Path, seat: str | None, most: int = 1, wanted: int | None = None
) -> list[tuple[int, Record, int]]:
    """The last games in which `seat` played, or the one `wanted`: its number, record and seat.

    With no seat, they are those of whoever has `own_seat` in the last game.
    """
    if wanted or seat is None:
        number, record = pick_game(path, wanted, record_from_json)
        own = own_seat(record) if seat is None else _seat(record, seat)
        if wanted or most == 1:
            return [(number, record, own)]
        seat = (
            record.players[own]
            if _seats(record.players, record.players[own]) == [own]
            else str(own)
        )
    found = deque[tuple[int, GameText]](maxlen=most)
    names: dict[str, None] = {}
    for number, text in enumerate(game_texts(path), 1):
        players = text.parse(_players)
        names |= dict.fromkeys(players if len(names) <= _NAMES_SHOWN else ())
        if not players or _seats(players, seat):
            found.append((number, text))
    if not found:
        known = listing([*names][:_NAMES_SHOWN] + ["others"] * (len(names) > _NAMES_SHOWN))
        raise InputError(f"{quoted(seat)} plays in no game of {path}. Choose {known}.")
    records = ((number, text.parse(record_from_json)) for number, text in found)
    return [(number, record, _seat(record, seat)) for number, record in records]


def graded_games(
    path: Path, seat: str | None, most: int, opponents: Sequence[str] | None = None
) -> list[tuple[int, Record, "tuple[GradedMove, ...]"]]:
    """The same games, each with that seat's moves as the coach grades them."""
    from dicewise.coach import graded_moves

    played, graded = games_of(path, seat, most), []
    with progress("Reviewing") as report:
        for number, record, own in played:
            graded.append((number, record, graded_moves(record, own, opponents=opponents)))
            report(len(graded), len(played))
    return graded


def _players(data: object) -> list[str]:
    """Without a replay. If they cannot be told, reading the whole game will say why."""
    players = data.get("players") if isinstance(data, dict) else None
    return [*map(str, players)] if isinstance(players, list) else []


def _seats(players: Sequence[str], wanted: str) -> list[int]:
    named = [seat for seat, name in enumerate(players) if name.casefold() == wanted.casefold()]
    return [seat for seat in range(len(players)) if str(seat) == wanted] or named


def _seat(record: Record, wanted: str) -> int:
    if len(found := _seats(record.players, wanted)) != 1:
        seats = listing(f"{seat} ({name})" for seat, name in enumerate(record.players))
        raise InputError(f"{quoted(wanted)} does not pick out one seat. Choose {seats}.")
    return found[0]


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
