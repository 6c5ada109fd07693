"""`dicewise soar`: train a Soar agent, and see why it plays as it does."""

import shutil
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicewise import agents
from dicewise._common.outputs import FileKind, check_outputs
from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import write_text
from dicewise._support.opened import watching
from dicewise._support.seeds import draw_seed
from dicewise._support.text import quoted
from dicewise.agents import MOVE_SECONDS, parse_agent
from dicewise.cli._options import Dice, Json, MemoryLimit, MoveSeconds, Seed, dice_in
from dicewise.cli._output import print_json, print_result, progress, say
from dicewise.cli._records import pick_game
from dicewise.cli._results import FileToSave, deliver, unfinished
from dicewise.michigan import USUAL_DICE, Record, dice_by_seat, move_to_json, record_from_json

if TYPE_CHECKING:
    from dicewise.soar import RecordedTurn, SoarAgent, Training

app = typer.Typer(help="Train a Soar agent, and see why it plays as it does.")

Agent = Annotated[
    str, typer.Argument(metavar="AGENT", help="soar, or FILE.soar, with any options.")
]
File = Annotated[
    Path | None, typer.Argument(metavar="FILE", help="A record. Without one, a fresh deal.")
]
Rules = Annotated[str, typer.Option(metavar="NAME", help="For a fresh deal: the rule set.")]
Players = Annotated[int, typer.Option(metavar="N", help="For a fresh deal: how many play.")]
Game = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Which game, from 1. The last if not given.")
]
Round = Annotated[int, typer.Option(metavar="N", help="Which round, from 1.")]
Move = Annotated[int, typer.Option(metavar="N", help="Just before this move of it, from 1.")]
Seat = Annotated[
    int | None, typer.Option(metavar="N", help="Whose view, from 0. By default, who is on turn.")
]


@app.command()
def link(
    file: File = None,
    game: Game = None,
    round: Round = 1,
    move: Move = 1,
    seat: Seat = None,
    after_bid: Annotated[
        bool, typer.Option("--after-bid", help="Show it between that move's bid and its push.")
    ] = False,
    rules: Rules = "michigan",
    players: Players = 2,
    dice: Dice = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Print the input link as an agent sees it at a move."""
    from dicewise.soar import input_link

    seed = draw_seed() if seed is None else seed
    record = _record(file, game, rules, players, dice, seed)
    print_result(
        input_link(record, round=round, move=move, seat=seat, after_bid=after_bid), as_json
    )
    if file is None:
        say(f"Seed {seed}.")


@app.command()
def trace(
    agent: Agent,
    file: File = None,
    game: Game = None,
    round: Round = 1,
    move: Move = 1,
    seat: Seat = None,
    level: Annotated[
        int,
        typer.Option(
            min=0,
            max=5,
            metavar="N",
            help="Soar's trace level: 1 decisions, 3 rule firings, 4 memory, 5 preferences.",
        ),
    ] = 1,
    rules: Rules = "michigan",
    players: Players = 2,
    dice: Dice = None,
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
) -> None:
    """Have an agent decide at a move, and print its decisions and commands."""
    from dicewise import soar

    seed = draw_seed() if seed is None else seed
    record = _record(file, game, rules, players, dice, seed)
    with _load(agent, move_seconds) as player:
        seen = soar.trace(player, record, round=round, move=move, seat=seat, level=level, seed=seed)
    seen = seen if file else replace(seen, played=None)
    if as_json:
        chosen, played = (move and move_to_json(move) for move in (seen.move, seen.played))
        print_json({"trace": seen.text, "move": chosen, "played": played, "seed": seed})
    else:
        print(seen, flush=True)
        say(f"Seed {seed}.")


@app.command()
def debug(
    agent: Agent,
    file: File = None,
    game: Game = None,
    round: Round = 1,
    move: Move = 1,
    seat: Seat = None,
    against: Annotated[str, typer.Option(metavar="AGENT", help="Plays each other seat.")] = "odds",
    rules: Rules = "michigan",
    players: Players = 2,
    dice: Dice = None,
    java: Annotated[
        bool, typer.Option("--java", help="Wait for the Java debugger instead, on a port.")
    ] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="That port, if not 12121.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in any machine.")
    ] = None,
    seed: Seed = None,
    memory_limit: MemoryLimit = None,
) -> None:
    """Step an agent through a live game, at a Soar prompt."""
    from dicewise import michigan, soar
    from dicewise.cli._terminal.soar_debug import debug_game

    seed = draw_seed() if seed is None else seed
    record = _record(file, game, rules, players, dice, seed)
    start = soar.RecordedTurn.of(record, round, move, seat)
    with ExitStack() as stack:
        player = stack.enter_context(_load(agent))
        if java or port or host:
            _wait_for_java(player, start, host or "127.0.0.1", port or 12121, seed)
            return
        others: list[agents.Agent] = []
        stack.callback(agents.dismiss, others)
        others += (agents.load_agent(against) for _ in record.players[1:])
        agents.check_rules(others, record.rules, next(record.states()).dice)
        live = michigan.Game.resume(record.until(round, move), michigan.SeededDice(seed))
        debug_game(player, others, live, start, seed)


def _wait_for_java(
    agent: "SoarAgent", start: "RecordedTurn", host: str, port: int, seed: int
) -> None:
    from dicewise.soar import Address, serve_debugger

    notice = (
        f"Soar is listening on port {port} of {host}. Whoever can reach it can "
        "run any Soar command, which includes writing your files.\n"
        f"Connect with: java -jar SoarJavaDebugger.jar -remote -ip {host} -port {port}\n"
        f"Seed {seed}. Press Ctrl-C to close the port."
    )
    try:
        serve_debugger(agent, start, Address(host, port), seed, ready=lambda: say(notice))
    except KeyboardInterrupt:
        say("The port is closed.")


@app.command()
def train(
    agent: Agent,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="An opponent: odds, unless given. May be repeated."),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Training games.")] = 1000,
    every: Annotated[
        int | None,
        typer.Option(metavar="N", help="Test after each N of them: a fifth, unless given."),
    ] = None,
    test_games: Annotated[int, typer.Option(metavar="N", help="Games in each test.")] = 100,
    test_do: Annotated[
        list[str] | None,
        typer.Option(metavar="COMMAND", help="A Soar command for tests only. May be repeated."),
    ] = None,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="A rule set, or a rules file.")
    ] = "michigan",
    dice: Annotated[int, typer.Option(metavar="N", help="Each player's dice.")] = USUAL_DICE,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the learned rules, for load=FILE.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the curve.")] = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the curve: PNG, SVG or PDF.")
    ] = None,
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
) -> None:
    """Train with Soar's reinforcement learning, and test with it frozen."""
    from dicewise import soar

    check_inputs = partial(check_outputs, [csv, chart], own={FileKind.LEARNED: out})
    check_inputs([rules])
    check_inputs([path for spec in (agent, *(against or ())) for path in parse_agent(spec).files()])
    if chart:
        from dicewise._support.figures import check_figure_path, save_figure

        check_figure_path(chart)
    # Files that are there stay whole until the training is.
    drafts = {path: unfinished(path) for path in (out, csv) if path}
    written: set[Path] = set()

    def saves(training: "Training") -> list[FileToSave]:
        check_inputs(opened.read)
        return [(out, training.save), (csv, lambda path: write_text(path, training.to_csv()))]

    def save_drafts(training: "Training") -> None:
        for path, save in saves(training):
            if path and training.curve[-1].trained:
                try:
                    save(drafts[path])
                    written.add(drafts[path])
                except DicewiseError as error:
                    say(f"{error} Training goes on.")

    def tell_of_drafts() -> None:
        for path in sorted(written):
            say(f"The work so far is saved in {path}.")

    with ExitStack() as stack:
        stack.callback(tell_of_drafts)
        opened = stack.enter_context(watching(here=False))
        player = stack.enter_context(_load(agent, move_seconds))
        report = stack.enter_context(progress("Training"))
        training = soar.train(
            player,
            against or "odds",
            games=games,
            every=every,
            test_games=test_games,
            test_commands=test_do or (),
            rules=rules,
            dice=dice,
            seed=seed,
            progress=report,
            checkpoint=save_drafts,
        )
        written = set()
    picture: FileToSave = (chart, lambda path: save_figure(training.chart(), path))
    deliver([*saves(training), picture], lambda _: print_result(training, as_json))
    for draft in set(drafts.values()) - drafts.keys():
        draft.unlink(missing_ok=True)


@app.command()
def copy(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder for the rules.")],
) -> None:
    """Copy the bundled agent's rules, to read and to extend."""
    from dicewise.soar import BUNDLED

    try:
        shutil.copytree(BUNDLED.parent, folder, copy_function=shutil.copyfile)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror or error}.") from None
    say(f"Copied. Name this agent as soar:{folder / BUNDLED.name}")


def _load(spec: str, move_seconds: float = MOVE_SECONDS) -> "SoarAgent":
    from dicewise.soar import SoarSpec

    parsed = parse_agent(spec)
    if not isinstance(parsed, SoarSpec):
        raise InputError(f"Name a Soar agent as soar or soar:FILE.soar, not {quoted(spec)}.")
    return parsed.load(move_seconds)


def _record(
    file: Path | None, game: int | None, rules: str, players: int, dice: str | None, seed: int
) -> Record:
    from dicewise.soar import sample_game

    if file is None:
        start = USUAL_DICE if dice is None else dice_in(dice)
        assert start is not None
        seats = len(start) if isinstance(start, tuple) else players
        dice_by_seat(seats, start)
        return sample_game(players=seats, dice=start, rules=rules, seed=seed)
    if (rules, players, dice) != ("michigan", 2, None):
        raise InputError("A record has its own rules and dice. Leave out the options, or the file.")
    return pick_game(file, game, record_from_json)[1]
