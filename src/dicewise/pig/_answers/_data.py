"""An answer as Python data: lists, arrays, dicts or a DataFrame."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

from dicewise._support.errors import InputError
from dicewise._support.text import quoted
from dicewise.pig._answers._answer import FORMAT, Answer, choice_in
from dicewise.pig._answers._labels import Axis, arrange, axis_of, is_numbering
from dicewise.pig._answers._reading import Candidate, Doubt, Reading
from dicewise.pig._answers._table_text import Row, check_table

TextReader = Callable[[str, int], Reading]


def read_data(data: Any, read_text: TextReader | None = None) -> Reading:
    """A DataFrame that lists states is given to `read_text`, as CSV."""
    try:
        return _read(data, read_text)
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, OverflowError, RecursionError):
        raise InputError(
            "a hold table is a list of rows, each a list of numbers. Values or choices are an "
            "array, or a dict by (score, opponent, turn total)."
        ) from None


def _read(data: Any, read_text: TextReader | None) -> Reading:
    if isinstance(data, Mapping):
        return _from_mapping(data, read_text)
    if not hasattr(data, "to_numpy"):
        return _one(_from_nested(data))
    if read_text and len(data) > len(data.columns) + 1:  # A state a line.
        return read_text(data.to_csv(index=data.index.nlevels > 1), len(data))
    rows, columns = (axis_of(list(axis), str(axis.name or "")) for axis in data.axes)
    return _one(from_rows(data.to_numpy().tolist(), rows, columns))


def _one(answer: Answer) -> Reading:
    return Reading([Candidate(answer)])


def _from_mapping(data: Mapping[Any, Any], read_text: TextReader | None) -> Reading:
    from dicewise.pig._answers._states import from_mapping, is_state

    if "format" in data and data["format"] != FORMAT:
        raise InputError(
            f"it has format {quoted(data['format'])}, and this dicewise reads format {FORMAT}. "
            "A newer dicewise may read it."
        )
    if isinstance(data.get("hold"), list):
        # What `solve --json` and `learn --json` print is read as a saved policy is.
        table = check_table(_rows(data["hold"]))
        reading = _one(Answer(len(table), table, data.get("roll_again", ())))
        others = _in_parts({k: data[k] for k in data if k not in ("hold", "roll_again")}, read_text)
        return reading + Reading([c for c in others.candidates if c.answer.goal == len(table)])
    if data and all(map(is_state, data)):
        return _one(from_mapping(data))
    if all(len(_pair(key)) == 2 for key in data):
        data, scores = {_pair(key): data[key] for key in data}, range(math.isqrt(len(data)))
        return _one(_from_nested([[data[i, j] for j in scores] for i in scores]))
    if all(str(key).isdecimal() for key in data) and is_numbering(list(map(int, data)), 0):
        return _one(_from_nested(data))
    if not (reading := _in_parts(data, read_text)).candidates:
        raise InputError('a policy in JSON has a list of rows under "hold", or is just that list.')
    return reading


def _in_parts(data: Mapping[Any, Any], read_text: TextReader | None) -> Reading:
    """Several answers, by goal or by name."""
    reading = Reading()
    for key, part in data.items():
        if isinstance(part, Mapping | list | tuple) or hasattr(part, "shape"):
            try:
                reading += read_data(part, read_text).within(f"under {quoted(key)}", str(key))
            except InputError as error:
                reading.doubts.append(Doubt.about(str(error), [str(part)]))
    return reading


def _pair(key: object) -> tuple[Any, ...]:
    """JSON has "0,1" for (0, 1)."""
    if isinstance(key, str) and not re.search(r"[^\W\d]", key):
        return tuple(map(int, re.findall(r"\d+", key)))
    return key if isinstance(key, tuple) else ()


def _from_nested(data: Any) -> Answer:
    if getattr(data, "ndim", 0) > 2 and data.dtype.kind in "biuf":
        from dicewise.pig._answers._arrays import from_array

        return from_array(data)
    rows = [_in_order(row) for row in _in_order(data)]
    if not any(_is_a_list(cell) for row in rows[:1] for cell in row):
        return from_rows(rows, Axis(), Axis())

    import numpy as np

    from dicewise.pig._answers._states import from_mapping

    turns = {(i, j): _in_order(turn) for i, row in enumerate(rows) for j, turn in enumerate(row)}
    if (
        len({len(turn) for turn in turns.values()}) == 1
        and np.array([*turns.values()]).dtype.kind in "biuf"
    ):
        return _from_nested(
            np.array([*turns.values()]).reshape(len(rows), -1, *np.shape(turns[0, 0]))
        )
    return from_mapping({(*pair, k): v for pair, turn in turns.items() for k, v in enumerate(turn)})


def from_rows(rows: list[list[Any]], down: Axis, across: Axis) -> Answer:
    if _are_chances(rows):
        import numpy as np

        from dicewise.pig._answers._arrays import from_array

        return from_array(np.array(arrange(rows, down, across), np.float64))
    table = arrange(check_table(_rows(rows)), down, across)
    return Answer(len(table), table)


def _are_chances(rows: list[list[Any]]) -> bool:
    cells = [cell for row in rows for cell in row]
    return (
        {len(row) for row in rows} == {len(rows)}
        and all(not isinstance(cell, str | None) and abs(cell) <= 1 for cell in cells)
        and any(cell % 1 for cell in cells)
    )


def _rows(rows: Any) -> list[Row]:
    return [Row([str(cell) for cell in row]) for row in rows]


def _is_a_list(item: object) -> bool:
    return isinstance(item, Mapping | list | tuple) or getattr(item, "ndim", 0) > 0


def _in_order(items: Any) -> list[Any]:
    if not isinstance(items, Mapping):
        if isinstance(items, str) and choice_in(items) is None:
            raise TypeError
        return list(items)
    by_score = {int(score): item for score, item in items.items()}
    if not is_numbering(list(by_score), 0):
        raise ValueError
    return [by_score[score] for score in sorted(by_score)]
