"""dicewise play: a person plays in the terminal."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from dicewise import games, load_agent, michigan
from dicewise._support.errors import InputError
from dicewise._support.seeds import derive_seed, draw_seed
from dicewise._support.text import listing, quoted
from dicewise.agents import MOVE_SECONDS, Agent, check_rules, dismiss
from dicewise.cli._options import Dice, Goal, MemoryLimit, MoveSeconds, Seed, dice_in
from dicewise.cli._records import SavedGame, own_seat
from dicewise.cli._terminal.evening import Evening, rematch_of
from dicewise.cli._terminal.michigan_game import play_michigan
from dicewise.cli._terminal.pig_game import play_pig
from dicewise.cli._terminal.screen import Quit, Screen
from dicewise.cli._terminal.seating import (
    DEFAULT_AGENT,
    game_to_resume,
    new_game,
    resumed_opponents,
    unfinished_game,
)


def command(
    game: Annotated[
        str | None,
        typer.Argument(metavar="GAME", help=f"{', '.join(games.GAMES)} or a rules file."),
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT ...",
            help=f"Up to nine agents (default: {DEFAULT_AGENT}), or one Pig policy (optimal).",
        ),
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="NAME", help="The same as GAME.")] = None,
    dice: Dice = None,
    goal: Goal = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add the game to this record, as it goes.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Carry on this record's unfinished game.")
    ] = None,
    number: Annotated[
        int | None,
        typer.Option("--game", min=1, metavar="N", help="Which game to resume, counting from 1."),
    ] = None,
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
) -> None:
    """Play liar's dice, Perudo, Piglet or Pig in the terminal."""
    specs = [*(against or [])]
    if (
        game is None
        and len(specs) > 1
        and (games.named_game(specs[-1]) or specs[-1].lower().endswith(".toml"))
    ):
        game = specs.pop()
    if game and rules and game.lower() != rules.lower():
        raise InputError(f"Choose one game: {quoted(game)} or --rules {quoted(rules)}.")
    seed = draw_seed() if seed is None else seed
    if number and not resume:
        raise InputError("--game picks a game to carry on. Name its record with --resume.")
    screen = Screen()
    try:
        chosen = game_to_resume(screen, resume, number) if resume else None
    except Quit:
        return
    if chosen:
        start = unfinished_game(chosen, game or rules, dice_in(dice), goal)
    else:
        start = new_game(game or rules or "michigan", specs, dice_in(dice), goal, seed)
    you = own_seat(start)
    specs = resumed_opponents(start, you, specs) if resume else specs
    path = record or resume
    resuming = bool(resume and path and path.exists() and path.samefile(resume))
    saved = SavedGame(path, chosen if resuming else None) if path else None
    with ExitStack() as leaving:
        play = _seat_opponents(screen, start, you, specs, move_seconds, leaving)
        with _sitting(screen, start, you, saved, seed):
            evening, game_seed = Evening(screen, you), seed
            while evening.wants_a_rematch(play(start, game_seed, saved.save if saved else _forget)):
                game_seed = derive_seed(seed, "rematch", evening.played)
                start = rematch_of(start, game_seed)
                saved = SavedGame(saved.path, None) if saved else None


def _forget(record: games.Record) -> None:
    pass


def _seat_opponents(
    screen: Screen,
    start: games.Record,
    you: int,
    specs: list[str],
    move_seconds: float,
    leaving: ExitStack,
) -> Callable[[Any, int, Callable[[games.Record], None]], games.Record]:
    """The way to play on from a record, with a seed and a way to save. The opponents stay."""
    if not isinstance(start, michigan.Record):
        from dicewise.pig.policies import load_policy

        policy = load_policy(specs[0] if specs else "optimal", start.rules)
        return partial(play_pig, screen, you, policy)
    agents: list[Agent | None] = []
    leaving.callback(dismiss, agents)
    for spec in specs or [DEFAULT_AGENT] * (len(start.players) - 1):
        agents.append(load_agent(spec, move_seconds=move_seconds))
    check_rules(agents, start.rules, next(start.states()).dice)
    agents.insert(you, None)
    return partial(play_michigan, screen, agents)


@contextmanager
def _sitting(
    screen: Screen, start: games.Record, you: int, saved: SavedGame | None, seed: int
) -> Iterator[None]:
    """Greet the player, and see them off however they leave."""
    others = listing((name for seat, name in enumerate(start.players) if seat != you), "and")
    screen.line(f"You play {start.rules.name} against {others}.", style="bold")
    screen.line("At any prompt: help, rules, hint or quit.", style="dim")
    try:
        yield
    except (Quit, KeyboardInterrupt) as leaving:
        if isinstance(leaving, KeyboardInterrupt):
            screen.line()
        screen.line("You leave the table.")
        if saved:
            screen.line(
                f"Saved. To carry on: dicewise play --resume {shlex.quote(str(saved.path))}"
            )
    else:
        if saved:
            screen.line(f"Saved in {saved.path}.")
    screen.line(f"The seed was {seed}.", style="dim")
