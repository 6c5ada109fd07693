"""The champion in the seats of a `Batch`, whose games have no room for its notes."""

import numpy as np

from dicewise.champion._batch import batch_moves
from dicewise.champion._champion import ChampionAgent
from dicewise.champion.network import NOTED, play_calls
from dicewise.michigan.batch import FIRST_BID, PASS, Batch
from dicewise.michigan.batch.compiled import Games, Numbers
from dicewise.michigan.batch.position import POSITION, push_number, take

_SHARED = NOTED.fields["notes"][1] if NOTED.fields else 0
"""A `NOTED` game begins with so many bytes of a `POSITION`."""


class ChampionSeats:
    """It plays as `agent` would. Show it every move, whoever makes it, before that is played."""

    def __init__(self, agent: ChampionAgent, games: int) -> None:
        self._agent, self._notes = agent, np.zeros(games, NOTED["notes"])

    def forget(self, rows: Numbers) -> None:
        """These games start afresh."""
        self._notes[rows] = 0

    def choose(self, batch: Batch, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Moves and pushes for these games, as `Batch.step` takes them."""
        games, own = self._noted(batch, rows), np.arange(len(rows))
        moves = batch_moves(self._agent, batch.rules, games, own)
        batch.games["stream"][rows] = games["stream"]
        pushes = push_number(games["cups"][own, games["turn"]], moves[:, 1])  # type: ignore[arg-type]
        return moves[:, 0], np.asarray(pushes)

    def watch(self, batch: Batch, rows: Numbers, moves: Numbers) -> None:
        if (ending := (moves < FIRST_BID) & (moves != PASS)).any():
            play_calls(games := self._noted(batch, rows[ending]), moves[ending])
            self._notes[rows[ending]] = games["notes"]

    def _noted(self, batch: Batch, rows: Numbers) -> Games:
        games = np.zeros(len(rows), NOTED)
        plain = take(batch.games, rows).view(np.uint8).reshape(-1, POSITION.itemsize)
        games.view(np.uint8).reshape(len(rows), -1)[:, :_SHARED] = plain[:, :_SHARED]
        games["notes"] = self._notes[rows]
        return games
