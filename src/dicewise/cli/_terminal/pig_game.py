"""A person plays a game of the Pig family against a policy; and such a game retold."""

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING

from dicewise._common.narrator import Narrator
from dicewise._support.errors import UnreadableMoveError
from dicewise._support.seeds import derive_seed
from dicewise._support.text import listing, plural, quoted, suggestion
from dicewise.cli._terminal.screen import Screen, word_in
from dicewise.games import Player, referee
from dicewise.pig import Game, Outcome, Record, Rules, State

if TYPE_CHECKING:
    from dicewise.pig.policies import Policy

_ROLL = ("roll", "r", "flip", "f")
_HOLD = ("hold", "h", "bank", "stop")


def play_pig(
    screen: Screen,
    you: int,
    opponent: "Policy",
    record: Record,
    seed: int,
    save: Callable[[Record], None],
) -> Record:
    """Play on from where the record stops, until the game is over or `Quit` is raised."""
    narrator = Narrator(record.players, you)
    # Keyed by the move's number, so that a resumed game goes on as the seed would have it.
    game = Game(record, lambda game: Random(derive_seed(seed, "roll", len(game.moves))))
    players: list[Player[State, bool]] = [opponent, opponent]
    players[you] = _Person(screen)
    _open_turn(screen, narrator, game.state)
    save(record)
    for turn in referee(game, players):
        save(game.record)
        if turn.seat != you:
            screen.pause(0.4)
        _tell_move(screen, narrator, turn.view, turn.result)
    return game.record


class _Person:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def act(self, view: State) -> bool:
        return view.can_roll and _your_choice(self._screen, view)


def retell_pig(screen: Screen, record: Record) -> None:
    narrator = Narrator(record.players)
    state = next(record.states())
    _open_turn(screen, narrator, state)
    for move in record.moves:
        state = _tell_move(screen, narrator, state, move)
    if state.winner is None:
        screen.line(f"The record stops here, on {narrator.whose(state.turn)} turn.")


def _open_turn(screen: Screen, narrator: Narrator, state: State) -> None:
    scores = ", ".join(f"{narrator.name(seat)} {score}" for seat, score in enumerate(state.scores))
    screen.heading(f"{scores} (goal {state.rules.goal})")


def _tell_move(screen: Screen, narrator: Narrator, state: State, move: Outcome | None) -> State:
    seat = state.turn
    after = state.hold() if move is None else state.roll(move)
    if move is None:
        holds = narrator.does(seat, "hold")
        screen.line(f"{holds} on {state.turn_total}, making {after.scores[seat]}.", style="bold")
    elif move.points:
        rolls = narrator.does(seat, state.rules.verb)
        screen.line(f"{rolls} {move}: turn total {after.turn_total}.")
    else:
        lost = f"a turn total of {state.turn_total}"
        if move.effect == "wipe":
            lost += f" and a score of {state.scores[seat]}"
        rolls = narrator.does(seat, state.rules.verb)
        screen.line(f"{rolls} {move}: bust, losing {lost}.", style="red")
    if after.winner is not None:
        screen.line(narrator.victory(seat), style="bold green")
    elif after.turn != seat:
        _open_turn(screen, narrator, after)
    return after


def read_choice(typed: str, state: State) -> bool:
    """True to roll, and False to hold."""
    word = word_in(typed)
    if word in _HOLD:
        state.hold()  # Names the rule, if it forbids this.
    elif word not in _ROLL:
        offer = suggestion(word, (state.rules.verb, "hold", "help", "hint", "rules", "quit"))
        raise UnreadableMoveError(f"I don't know {quoted(word)}.{offer} You may {_open(state)}.")
    return word in _ROLL


def _open(state: State) -> str:
    verb = state.rules.verb
    return f"{verb} ({verb[0]}) or hold (h)" if state.can_hold else f"{verb} ({verb[0]})"


def _your_choice(screen: Screen, state: State) -> bool:
    choices = _open(state)
    screen.line(f"You may {choices}.", style="dim")
    topics = {
        "help": lambda _: screen.line(f"Type {choices}. Or: hint, rules, help, quit."),
        "rules": lambda _: _show_rules(screen, state.rules),
        "hint": lambda _: _show_hint(screen, state),
    }
    return screen.ask(lambda typed: read_choice(typed, state), topics)


def _show_rules(screen: Screen, rules: Rules) -> None:
    gains = [points for points, _ in rules.gains]
    adds = plural(gains[0], "point") if len(gains) == 1 else f"{gains[0]} to {gains[-1]} points"
    screen.line(f"The first to score {rules.goal} wins. On your turn, {rules.verb} until you hold.")
    screen.line(f"A good {rules.verb} adds {adds} to your turn total. Holding scores that total.")
    for effect, loss in ("bust", "turn total"), ("wipe", "turn total and your whole score"):
        if labels := [o.label for o in rules.outcomes if o.effect == effect]:
            chance = rules.bust if effect == "bust" else rules.wipe
            screen.line(f"On {listing(labels)} (chance {chance}), you lose your {loss}.")


def _show_hint(screen: Screen, state: State) -> None:
    from dicewise.coach import hint

    screen.paragraphs(str(hint(state)))
