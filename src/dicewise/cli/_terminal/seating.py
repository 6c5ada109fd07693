"""Which game a person sits down to, new or resumed, and against whom."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from dicewise import games, michigan, pig
from dicewise._common.json_lines import GameText
from dicewise._common.narrator import YOU
from dicewise._support.errors import InputError
from dicewise._support.text import plural, quoted
from dicewise.agents import BUILT_IN
from dicewise.cli._records import find_game, unfinished_games
from dicewise.cli._terminal.screen import Screen, word_in
from dicewise.michigan import MAX_PLAYERS, USUAL_DICE, Start

DEFAULT_AGENT = "champion"
_GAMES_LISTED = 10


def new_game(
    game: str, specs: list[str], dice: Start | None, goal: int | None, seed: int
) -> games.Record:
    if game.strip().lower() in BUILT_IN and not Path(game).is_file():
        raise InputError(
            f"There is no game called {quoted(game)}. To play that agent: --against {game}."
        )
    rules = games.load_game(game, goal)
    if isinstance(rules, michigan.Rules):
        if len(specs) >= MAX_PLAYERS:
            raise InputError(f"--against takes up to {MAX_PLAYERS - 1} agents, not {len(specs)}.")
        others = 1 if dice is None or isinstance(dice, int) else len(dice) - 1
        players = (YOU, *_names(specs or [DEFAULT_AGENT] * others))
        dice, source = USUAL_DICE if dice is None else dice, michigan.SeededDice(seed)
        dealt = michigan.Game(players, dice=dice, rules=rules, source=source).record
        return replace(dealt, rounds=())
    if dice is not None:
        raise InputError("--dice is for liar's dice. A Pig game takes --goal.")
    if len(specs) > 1:
        raise InputError(f"A Pig game has one opponent, not {len(specs)}.")
    return pig.Record(rules, (YOU, specs[0] if specs else "optimal"))


def _names(specs: Sequence[str]) -> list[str]:
    """Short names for the table, numbered where two would be alike."""
    names = [spec.lower() if spec.lower() in BUILT_IN else Path(spec).name for spec in specs]
    return [
        f"{name} {names[: seat + 1].count(name)}" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def game_to_resume(screen: Screen, path: Path, number: int | None) -> GameText:
    """The one with that number, or the file's one unfinished game, or else the person's choice."""
    if number:
        return find_game(path, number)[1]
    found = unfinished_games(path)
    if not found:
        raise InputError(f"Every game in {path} is over. To see them: dicewise replay {path}")
    if len(found) == 1:
        return next(iter(found.values()))
    listed = [f"{n}: {found[n].parse(_summary)}" for n in list(found)[-_GAMES_LISTED:]]
    several = f"{path} holds {len(found):,} unfinished games"
    if not screen.is_live:
        raise InputError(f"{several}. Choose one with --game N. {'; '.join(listed)}.")

    def read(typed: str) -> GameText:
        if chosen := next((g for n, g in found.items() if str(n) == word_in(typed)), None):
            return chosen
        raise InputError("Type the number of one of those games, or quit.")

    screen.line(f"{several}. Which will you carry on?", style="bold")
    for line in listed:
        screen.line(f"  {line}")
    return screen.ask(read, {})


def _summary(data: object) -> str:
    record = games.record_from_json(data)
    state = record.replay()
    counts, unit = (
        (state.remaining, state.rules.stake[1])
        if isinstance(state, michigan.State)
        else (state.scores, "points")
    )
    players = ", ".join(f"{name} {n}" for name, n in zip(record.players, counts, strict=True))
    return f"{record.rules.name}, with {unit} at {players}"


def unfinished_game(
    chosen: GameText, game: str | None, dice: Start | None, goal: int | None
) -> games.Record:
    path, record = chosen.path, chosen.parse(games.record_from_json)
    rules = record.rules
    start = record.start or record.dice if isinstance(record, michigan.Record) else None
    own_goal = rules.goal if isinstance(rules, pig.Rules) else None
    is_same = (
        game in (None, rules.name)
        or games.load_game(str(game), usual_goal=lambda: own_goal) == rules
    )
    if not is_same or dice not in (None, start) or goal not in (None, own_goal):
        raise InputError("A resumed game keeps its rules. Leave out GAME, --dice and --goal.")
    if record.replay().winner is not None:
        raise InputError(f"That game is over. To see it: dicewise replay {path}")
    return record


def resumed_opponents(record: games.Record, you: int, specs: list[str]) -> list[str]:
    """Who takes the other seats of a resumed game. A record may name no file to be run."""
    names = [name for seat, name in enumerate(record.players) if seat != you]
    if specs:
        if len(specs) != len(names):
            seats = plural(len(names), "opponent")
            raise InputError(f"That game has {seats}, and --against names {len(specs)}.")
        return specs
    michigan_names = "|".join(BUILT_IN)
    pig_names = r"optimal|keep-pace|hold-at-\d+"
    built_in = michigan_names if isinstance(record, michigan.Record) else pig_names
    for name in names:
        found = re.fullmatch(rf"({built_in})(?: \d+)?", name)
        if not found and re.search(r"[:.]", name):
            raise InputError(f"{quoted(name)} is not built in. Name every opponent with --against.")
        default = DEFAULT_AGENT if isinstance(record, michigan.Record) else "optimal"
        specs.append(found[1] if found else default)
    return specs
