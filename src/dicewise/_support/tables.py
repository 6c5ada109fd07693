"""Rows of text in columns."""

import io
from collections.abc import Container, Iterable, Sequence

from dicewise._support.text import printable

_WIDTH = 1_000_000


def text_table(
    rows: Iterable[Sequence[object]], *, left: Container[int] = (0,), gap: int = 2
) -> str:
    """Columns are set to the right, as numbers are, except those in `left`."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    cells = [[Text(printable(str(cell))) for cell in row] for row in rows]
    columns = (
        Column(justify="left" if number in left else "right", no_wrap=True)
        for number in range(max(map(len, cells), default=0))
    )
    table = Table.grid(*columns, padding=(0, gap, 0, 0))
    for row in cells:
        table.add_row(*row)
    text = io.StringIO()
    Console(file=text, width=_WIDTH, color_system=None, force_jupyter=False).print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
