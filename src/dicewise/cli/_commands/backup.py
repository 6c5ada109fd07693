"""`dicewise backup`: a copy of the web table's games."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.text import plural
from dicewise.cli._options import Database, Json
from dicewise.cli._output import print_json, say


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to put the copy.")],
    db: Database = None,
    as_json: Json = False,
) -> None:
    """Copy the web table's games. It is safe while the server runs."""
    from dicewise.web import backup

    games = backup(file, db=db)
    if as_json:
        print_json({"file": str(file), "games": games})
    else:
        say(f"Saved {plural(games, 'game')} in {file}.")
