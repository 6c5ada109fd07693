"""`dicewise restore`: put a backup of the web table's games in their place."""

from pathlib import Path
from typing import Annotated

import typer

from dicewise._support.text import plural
from dicewise.cli._options import Database, Json
from dicewise.cli._output import print_json, say


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A copy that backup made.")],
    db: Database = None,
    as_json: Json = False,
) -> None:
    """Put a backup in the place of the web table's games, which are kept beside it."""
    from dicewise.web import restore

    done = restore(file, db=db)
    if as_json:
        print_json({"db": str(done.db), "games": done.games, "kept": done.kept and str(done.kept)})
        return
    say(f"Restored {plural(done.games, 'game')} to {done.db}.")
    if done.kept:
        say(f"What was there is kept as {done.kept}. To go back, restore that.")
