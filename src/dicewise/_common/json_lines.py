"""Files of games: JSON Lines, one game a line, as written and as people then edit them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TextIO, TypeVar

from dicewise._support.errors import InputError
from dicewise._support.files import MEGABYTE, StrPath, open_text, replacing
from dicewise._support.text import quoted

GAME_MEGABYTES = 5
COMMENT = ("#", "//")

_T = TypeVar("_T")

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)', re.DOTALL)
_START, _END = '{"format": ', re.compile(r'"winner": \w+\}\s*$')


class GameText(NamedTuple):
    """One game's JSON, exactly as it stands in a file, and not yet read."""

    path: StrPath
    line: int
    text: str

    def parse(self, parse: Callable[[object], _T]) -> _T:
        """What `parse` makes of it. Its errors gain the file and the line."""
        data, *_ = (data for data, _ in _decode(self.text, self.line, self.path))
        try:
            return parse(data)
        except InputError as error:
            joint = ", " if str(error).startswith(("round ", "move ")) else ": "
            raise type(error)(f"{self.path}, line {self.line}{joint}{error}") from None


def json_object(data: object, what: str) -> dict[str, Any]:
    """Fields by lower-case name. A null is the same as no field."""
    if not isinstance(data, dict):
        raise InputError(f"{what} should be a JSON object, not {quoted(data)}.")
    named = {str(key).strip().lower(): value for key, value in data.items()} | data
    return {key: value for key, value in named.items() if value is not None}


def without_point(value: object) -> object:
    """2.0 as 2, since many programs write whole numbers so. Anything else stays as it is."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def read_games(path: StrPath, parse: Callable[[object], _T]) -> Iterator[_T]:
    return (game.parse(parse) for game in game_texts(path))


def game_texts(path: StrPath) -> Iterator[GameText]:
    """A game may also be spread over several lines, and the games may stand in a JSON list."""
    games = 0
    with open_text(path, newline="") as file:
        for line, run in _objects(file, path):
            texts = [run.rstrip()] if _is_plain(run) else (t for _, t in _decode(run, line, path))
            for text in texts:
                games += 1
                yield GameText(path, line, text)
    if not games:
        raise InputError(f"{path} holds no game. A record is one JSON object a line.")


def _is_plain(line: str) -> bool:
    """Whether this is one game as dicewise writes it, which takes no decoding to tell."""
    return line.startswith(_START) and line.count(_START) == 1 and bool(_END.search(line[-40:]))


def write_games(path: StrPath, games: Iterable[object]) -> None:
    with replacing(path) as file:
        for game in games:
            file.write(json.dumps(game).encode() + b"\n")


def _objects(file: TextIO, path: StrPath) -> Iterator[tuple[int, str]]:
    """Runs of lines whose braces balance, each with the number of its first line."""
    limit = GAME_MEGABYTES * MEGABYTE
    lines: list[str] = []
    start = size = depth = 0
    seen_game = False
    for number, line in enumerate(iter(lambda: file.readline(limit + 1), ""), 1):
        line = line.lstrip("\ufeff")  # Files joined end to end each bring their mark.
        if "\0" in line:
            raise InputError(f"{path} is not a text file. A record is one JSON object a line.")
        if not lines:
            start, size = number, 0
        if (size := size + len(line)) > limit:
            raise InputError(f"{path}, line {start}: a game is limited to {GAME_MEGABYTES} MB.")
        is_title = not seen_game and not re.search(r'[{}"]', line)
        if not lines and (is_title or not line.strip() or line.lstrip().startswith(COMMENT)):
            continue
        seen_game = True
        lines.append(line)
        if len(lines) > 1 or not _is_plain(line):
            bare = _STRING.sub("", line)
            depth += bare.count("{") - bare.count("}")
        if depth <= 0:
            yield start, "".join(lines)
            lines, depth = [], 0
    if lines:
        yield start, "".join(lines)


def _decode(text: str, line: int, path: StrPath) -> Iterator[tuple[object, str]]:
    """Each JSON value, and its own text."""
    between = re.compile(r"[\s,\[\]\x1a]*")
    decoder = json.JSONDecoder()
    position = 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        try:
            data, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            if not text[error.pos :].strip():
                problem = f"line {line}: the game is cut short before its closing brace"
            else:
                where = f"line {line + error.lineno - 1}, column {error.colno}"
                problem = f"{where}: this is not JSON ({error.msg.removesuffix(' at')})"
            raise InputError(f"{path}, {problem}.") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{path}, line {line}: a value is nested too deeply, or a number is too long."
            ) from None
        yield data, text[gap.end() : position]
