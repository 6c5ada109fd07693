"""`dicewise soar`: train a Soar agent, and see why it plays as it does."""

import shutil
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicewise._support.errors import DicewiseError, InputError
from dicewise._support.files import write_text
from dicewise._support.opened import watching
from dicewise._support.outputs import FileKind, check_outputs
from dicewise._support.seeds import draw_seed
from dicewise._support.text import quoted
from dicewise.agents import MOVE_SECONDS, parse_agent
from dicewise.cli._options import Json, MemoryLimit, MoveSeconds, Seed
from dicewise.cli._output import print_json, print_result, progress, say
from dicewise.cli._records import pick_game
from dicewise.cli._results import FileToSave, deliver, unfinished
from dicewise.michigan import Record, move_to_json, record_from_json

if TYPE_CHECKING:
    from dicewise.soar import SoarAgent, Training

app = typer.Typer(help="Train a Soar agent, and see why it plays as it does.")

Agent = Annotated[
    str, typer.Argument(metavar="AGENT", help="soar, or soar:FILE.soar, with any options.")
]
File = Annotated[Path, typer.Argument(metavar="FILE", help="A record: one game a line.")]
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
    file: File,
    game: Game = None,
    round: Round = 1,
    move: Move = 1,
    seat: Seat = None,
    after_bid: Annotated[
        bool, typer.Option("--after-bid", help="Show it between that move's bid and its push.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print the input link as an agent saw it at a move of a record."""
    from dicewise.soar import input_link

    shown = input_link(_record(file, game), round=round, move=move, seat=seat, after_bid=after_bid)
    print_result(shown, as_json)


@app.command()
def trace(
    agent: Agent,
    file: File,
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
    seed: Seed = None,
    move_seconds: MoveSeconds = MOVE_SECONDS,
    memory_limit: MemoryLimit = None,
    as_json: Json = False,
) -> None:
    """Have an agent decide at a move of a record, and print its decisions."""
    from dicewise import soar

    record, seed = _record(file, game), draw_seed() if seed is None else seed
    with _load(agent, move_seconds) as player:
        seen = soar.trace(player, record, round=round, move=move, seat=seat, level=level, seed=seed)
    if as_json:
        chosen, played = (move and move_to_json(move) for move in (seen.move, seen.played))
        print_json({"trace": seen.text, "move": chosen, "played": played, "seed": seed})
    else:
        print(seen, flush=True)
        say(f"Seed {seed}.")


@app.command()
def debug(
    agent: Agent,
    file: File,
    game: Game = None,
    round: Round = 1,
    move: Move = 1,
    seat: Seat = None,
    port: Annotated[
        int, typer.Option(min=1, max=65535, metavar="N", help="Where the debugger connects.")
    ] = 12121,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets in any machine that can reach you.")
    ] = "127.0.0.1",
    seed: Seed = None,
    memory_limit: MemoryLimit = None,
) -> None:
    """Stop an agent at a move of a record, and open a port for the Soar debugger."""
    from dicewise.soar import Address, RecordedTurn, serve_debugger

    moment = RecordedTurn.of(_record(file, game), round, move, seat)
    seed = draw_seed() if seed is None else seed
    notice = (
        f"Soar is listening on port {port} of {host}. Whoever can reach it can "
        "run any Soar command, which includes writing your files.\n"
        f"Connect with: java -jar SoarJavaDebugger.jar -remote -ip {host} -port {port}\n"
        f"Seed {seed}. Press Ctrl-C to close the port."
    )
    with _load(agent) as player:
        try:
            serve_debugger(player, moment, Address(host, port), seed, ready=lambda: say(notice))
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
    dice: Annotated[int, typer.Option(metavar="N", help="Each player's dice.")] = 5,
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
    check_inputs(
        [path for spec in (_in_full(agent), *(against or ())) for path in parse_agent(spec).files()]
    )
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

    parsed = parse_agent(_in_full(spec))
    if not isinstance(parsed, SoarSpec):
        raise InputError(f"Name a Soar agent as soar or soar:FILE.soar, not {quoted(spec)}.")
    return parsed.load(move_seconds)


def _in_full(spec: str) -> str:
    bare_file = spec.lower().endswith(".soar") and not spec.lower().startswith("soar:")
    return f"soar:{spec}" if bare_file else spec


def _record(file: Path, game: int | None) -> Record:
    return pick_game(file, game, record_from_json)[1]
