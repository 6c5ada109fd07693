"""How far a table's game has come: its moves, who made them, and who has resigned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from dicewise.web._game import RESIGNED, StandIns, WebGame
from dicewise.web._guide import script
from dicewise.web._menu import family
from dicewise.web._seats import Setup
from dicewise.web._store import Json


@dataclass(frozen=True, slots=True)
class Progress:
    """A change makes a new one, and the entries that it adds to the log.

    The log's own entries are `{"resign": SEAT}`, and `"by": AGENT` beside a stand-in's move.
    """

    setup: Setup
    players: int
    play: WebGame
    on_script: bool
    version: int = 0
    resigned: frozenset[int] = frozenset()
    stand_ins: StandIns = field(default_factory=dict)
    next_move: tuple[int, int] = (1, 1)

    @staticmethod
    def opening(setup: Setup, players: int) -> Json:
        return script(setup).log[0] if setup.guided else family(setup).opening(setup, players)

    @classmethod
    def restore(cls, setup: Setup, players: int, log: Sequence[Json]) -> Self:
        play = family(setup).restore(setup, [entry for entry in log if "resign" not in entry])
        scripted = script(setup).log if setup.guided else []
        on_script = all(a == b for a, b in zip(log, scripted, strict=False))
        progress = cls(setup, players, play, on_script and len(log) <= len(scripted) + setup.guided)
        for entry in log[1:]:
            progress = progress._noting(entry)
        return progress

    @property
    def winner(self) -> int | None:
        if self.play.winner is not None or not self.resigned:
            return self.play.winner
        left = [seat for seat in range(self.players) if not self.is_out(seat)]
        return left[0] if len(left) == 1 else None

    @property
    def turn(self) -> int | None:
        return self.play.turn if self.winner is None else None

    @property
    def scripted_move(self) -> Any:
        """The guide's next move, for as long as the game has followed it. Otherwise None."""
        moves = script(self.setup).moves if self.on_script else ()
        return moves[self.version] if self.version < len(moves) else None

    @property
    def interrupters(self) -> list[int]:
        """The seats that may move out of turn now."""
        seats = self.play.interrupters if self.winner is None else ()
        return [seat for seat in seats if seat not in self.resigned]

    def is_out(self, seat: int) -> bool:
        return seat in self.resigned or self.play.is_out(seat)

    def view(self, seat: int, names: Sequence[str], *, started: bool, since: int = 0) -> Json:
        view = self.play.view(seat, names, self.stand_ins, started=started, since=since)
        if self.winner is not None:
            view |= {"winner": self.winner, "turn": None, "legal": None}
        return view | {"version": self.version, "guided": self.on_script}

    def after(self, move: Any, by: str | None = None) -> tuple[Self, list[Json]]:
        """`by` is the agent that makes the move for a person, if one does."""
        play, entry = self.play.after(move)
        on_script = move == self.scripted_move and not by
        if on_script and self.version + 1 < len(scripted := script(self.setup).log):
            entry = scripted[self.version + 1]
            play = family(self.setup).restore(self.setup, scripted[: self.version + 2])
        entry = entry | {"by": by} if by else entry
        return replace(self, play=play, on_script=on_script)._then(entry)

    def resign(self, seat: int) -> tuple[Self, list[Json]]:
        return replace(self, on_script=False)._then({"resign": seat})

    def _then(self, entry: Json) -> tuple[Self, list[Json]]:
        """A resigned player forfeits at each turn, and opens the next round: so all dice go."""
        progress = self._noting(entry)
        if progress.turn not in progress.resigned:
            return progress, [entry]
        progress, forfeits = progress.after(progress.play.forfeit(RESIGNED))
        return progress, [entry, *forfeits]

    def _noting(self, entry: Json) -> Self:
        version, (round, move) = self.version + 1, self.next_move
        if "resign" in entry:
            return replace(self, version=version, resigned=self.resigned | {entry["resign"]})
        stand_ins = self.stand_ins
        if "by" in entry:
            stand_ins = {**stand_ins, self.next_move: entry["by"]}
        next_move = (round + 1, 1) if "cups" in entry else (round, move + 1)
        return replace(self, version=version, stand_ins=stand_ins, next_move=next_move)
