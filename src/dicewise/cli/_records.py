"""Record files as the commands meet them: holding games of either family."""

from collections import deque
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from dicewise import michigan
from dicewise._errors import InputError
from dicewise._files import check_writable
from dicewise._json_lines import read_games, write_games
from dicewise._text import plural
from dicewise.michigan._story import YOU
from dicewise.pig import _record as pig

AnyRecord = michigan.Record | pig.Record
_T = TypeVar("_T")


def any_record(data: object) -> AnyRecord:
    if pig.is_pig_record(data):
        return pig.record_from_json(data)
    return michigan.record_from_json(data)


def pick_game(path: Path, wanted: int | None, parse: Callable[[object], _T]) -> tuple[int, _T]:
    """A file's game of that number, or else its last, and the number."""
    ((number, record),) = deque(enumerate(islice(read_games(path, parse), wanted), 1), maxlen=1)
    if wanted and number < wanted:
        raise InputError(f"{path} holds {plural(number, 'game')}, so there is no game {wanted}.")
    return number, record


def own_seat(record: AnyRecord) -> int:
    """The seat of the person who played, or else the first."""
    return record.players.index(YOU) if YOU in record.players else 0


def _checked(data: Any) -> dict[str, Any]:
    any_record(data)
    return dict(data)


class SavedGame:
    """The place of one game at the end of a file. The games before it are kept as they are."""

    def __init__(self, path: Path, *, resuming: bool) -> None:
        check_writable(path)
        self.path = path
        try:
            exists = path.is_file() and path.stat().st_size > 0
            self._earlier = list(read_games(path, _checked)) if exists else []
        except InputError as error:
            raise InputError(f"Will not write over a file that is not a record. {error}") from None
        # Fields that another program added to the game stay with it.
        self._fields = self._earlier.pop() if resuming else {}

    def save(self, record: AnyRecord) -> None:
        write_games(self.path, [*self._earlier, self._fields | record.to_json()])
