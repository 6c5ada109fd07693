"""Files of games: JSON Lines, one game a line, as written and as people then edit them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO, TypeVar

from dicewise._errors import InputError
from dicewise._files import MEGABYTE, StrPath, open_text, replacing

GAME_MEGABYTES = 5

_T = TypeVar("_T")

_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*(?:"|\\?$)', re.DOTALL)
_COMMENT = ("#", "//")


def read_games(path: StrPath, parse: Callable[[object], _T]) -> Iterator[_T]:
    """What `parse` makes of each game. Its errors gain the file and the line.

    A game may also be spread over several lines, and the games may stand in a JSON list.
    """
    games = 0
    with open_text(path) as file:
        for line, text in _objects(file, path):
            for data in _decode(text, line, path):
                try:
                    game = parse(data)
                except InputError as error:
                    joint = ", " if str(error).startswith(("round ", "move ")) else ": "
                    raise type(error)(f"{path}, line {line}{joint}{error}") from None
                games += 1
                yield game
    if not games:
        raise InputError(f"{path} holds no game. A record is one JSON object a line.")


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
        if not lines and (is_title or not line.strip() or line.lstrip().startswith(_COMMENT)):
            continue
        seen_game = True
        lines.append(line)
        bare = _STRING.sub("", line)
        depth += bare.count("{") - bare.count("}")
        if depth <= 0:
            yield start, "".join(lines)
            lines, depth = [], 0
    if lines:
        yield start, "".join(lines)


def _decode(text: str, line: int, path: StrPath) -> Iterator[object]:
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
        yield data
