"""Record files: JSON Lines, one game a line."""

from collections.abc import Iterable, Iterator

from dicewise._common.json_lines import read_games, write_games
from dicewise._support.files import StrPath
from dicewise.michigan._record import Record
from dicewise.michigan._record_json import record_from_json


def read_records(path: StrPath) -> Iterator[Record]:
    """Each game in a file, checked against the rules. Memory holds one game at a time."""
    return read_games(path, record_from_json)


def write_records(path: StrPath, records: Iterable[Record]) -> None:
    """Write games to a file, atomically."""
    write_games(path, (record.to_json() for record in records))
