"""`dicewise join`: an agent takes a seat at someone else's web table."""

import shlex
from typing import Annotated

import typer

from dicewise._support.text import printable
from dicewise.agents import MOVE_SECONDS
from dicewise.cli._options import MemoryLimit, MoveSeconds


def command(
    link: Annotated[
        str, typer.Argument(metavar="LINK", help="An invitation or a device link, in quotes.")
    ],
    agent: Annotated[
        str | None,
        typer.Option(
            "--agent", metavar="AGENT", help="Any agent (default: champion), or a Pig policy."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What the table calls it.")
    ] = None,
    games: Annotated[
        int, typer.Option(min=1, metavar="N", help="Ask for a rematch until N have been played.")
    ] = 1,
    withdraw: Annotated[
        bool, typer.Option("--withdraw", help="Play nothing, and end the link that join printed.")
    ] = False,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
) -> None:
    """Seat an agent at someone else's web table."""
    from dicewise import web

    if withdraw:
        web.withdraw(link)
        print("That link is withdrawn, and holds no seat now.")
        return
    with web.Client(link, agent, name=name, move_seconds=move_seconds) as client:
        again = shlex.join(
            ["dicewise", "join", client.link, *(["--agent", agent] if agent else [])]
        )
        print(
            printable(
                f"Seated at {client.rules.title}. Keep this private, to carry on after a stop:"
            )
        )
        print(printable(f"  {again}"), flush=True)
        wins = 0
        for number in range(1, games + 1):
            if number > 1:
                client.rematch()
            result = client.play()
            wins += result.won and not result.stand_in
            print(f"Game {number}: {result} Won {wins} of {number}.", flush=True)
