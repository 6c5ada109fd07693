"""Between one game and the next: the evening's score, the review, and the rematch."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from dicewise import games, michigan
from dicewise._support.errors import UnreadableMoveError
from dicewise._support.text import plural, quoted, suggestion
from dicewise.cli._output import progress
from dicewise.cli._terminal.screen import Quit, Screen, word_in

_OFFER = "Type review, practice, rematch or quit."


class Evening:
    def __init__(self, screen: Screen, you: int) -> None:
        self._screen, self._you = screen, you
        self._wins = Counter[int | None]()

    @property
    def played(self) -> int:
        return self._wins.total()

    def wants_a_rematch(self, record: games.Record) -> bool:
        """Count a finished game, and ask what comes next."""
        screen = self._screen
        self._wins[record.replay().winner] += 1
        score = ", ".join(f"{name} {self._wins[seat]}" for seat, name in enumerate(record.players))
        screen.line(f"After {plural(self.played, 'game')}: {score}.", style="bold")
        screen.line(_OFFER, style="dim")
        topics: dict[str, Callable[[str], None]] = {
            "review": lambda _: self._review(record),
            "practice": lambda _: self._practise(record),
            "help": lambda _: screen.line(_OFFER),
        }
        try:
            return screen.ask(self._read, topics)
        except (Quit, KeyboardInterrupt):
            return False

    def _read(self, typed: str) -> bool:
        word = word_in(typed)
        if word in ("rematch", "again"):
            return True
        if not self._screen.is_live:
            return False  # A script's spare moves.
        offer = suggestion(word, ("review", "practice", "rematch", "quit"))
        raise UnreadableMoveError(f"I don't know {quoted(word)}.{offer} {_OFFER}")

    def _review(self, record: games.Record) -> None:
        from dicewise.cli._terminal.review import show_review
        from dicewise.coach import review

        with progress("Reviewing") as report:
            reviewed = review(record, self._you, progress=report)
        show_review(reviewed, record, self.played)
        self._screen.line(_OFFER, style="dim")

    def _practise(self, record: games.Record) -> None:
        from dicewise.cli._terminal.advice import practise
        from dicewise.coach import graded_moves

        mistakes = [
            move for move in graded_moves(record, self._you) if move.judgement.played.is_marked_down
        ]
        if mistakes:
            practise(
                self._screen, ((f"Move {m.place}", m.position, record.players) for m in mistakes)
            )
        else:
            self._screen.line("No move in that game is marked down.")
        self._screen.line(_OFFER, style="dim")


def rematch_of(record: games.Record, seed: int) -> games.Record:
    """A new game with the same players and rules."""
    if isinstance(record, michigan.Record):
        first = michigan.SeededDice(seed).first(len(record.players))
        return replace(record, first=first, rounds=())
    return replace(record, first=1 - record.first, moves=())
