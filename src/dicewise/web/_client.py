"""A seat at someone else's table, played by an agent on this machine."""

import re
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import TypeAdapter, ValidationError

from dicewise import games, michigan
from dicewise._support.errors import InputError
from dicewise._support.text import printable
from dicewise.agents import (
    MOVE_SECONDS,
    Agent,
)
from dicewise.pig.policies import PolicySpec
from dicewise.web._answers import DiceView, InvitedTable, PigView, View
from dicewise.web._bot import load_bot
from dicewise.web._connection import ConflictError, Connection
from dicewise.web._limits import MAX_NAME
from dicewise.web._seats import TOKEN, agent_title, new_secret
from dicewise.web._store import Json

_T = TypeVar("_T")
_VIEW: TypeAdapter[DiceView | PigView] = TypeAdapter(View)
_INVITATION = re.compile(r"/join/(?P<game>\w+)/(?P<invitation>[\w-]+)", re.ASCII)
_OWN_SEAT = re.compile(rf"/me/(?P<token>{TOKEN})/(?P<game>\w+)", re.ASCII)


@dataclass(frozen=True, slots=True)
class Result:
    """How a game at a web table ended. `stand_in` is an agent that the host put in the seat."""

    players: tuple[str, ...]
    seat: int
    winner: int
    stand_in: str | None

    @property
    def won(self) -> bool:
        return self.winner == self.seat

    def __str__(self) -> str:
        note = f" {agent_title(self.stand_in)} stood in for some moves." if self.stand_in else ""
        return printable(f"{self.players[self.winner]} wins.{note}")


class Client:
    """Takes the seat that `link` leads to: an invitation, or a seat's private link.

    `agent` is an agent or its name; in a Pig game, a policy. By default it is the strongest.
    A lost connection is tried again for `patience` seconds.
    """

    def __init__(
        self,
        link: str,
        agent: Agent | PolicySpec | None = None,
        *,
        name: str | None = None,
        patience: float = 600,
        move_seconds: float = MOVE_SECONDS,
    ) -> None:
        self._site, parts = _read_link(link)
        self._game, self._token = parts["game"], parts.get("token") or new_secret()
        with ExitStack() as stack:
            self._line = stack.enter_context(closing(Connection(self._site, self._token, patience)))
            table: InvitedTable | DiceView | PigView
            if invited := "invitation" in parts:
                code = {"invitation": parts["invitation"]}
                table = self._check(TypeAdapter(InvitedTable), self._ask("invitation", code))
            else:
                table = self._check(_VIEW, self._line.ask("GET", f"games/{self._game}"))
            self.rules = _rules_of(table)
            # The invitation works once, so an agent that cannot play is found out first.
            self._bot = load_bot(agent, self.rules, move_seconds, stack)
            if invited:
                self._ask("join", code | {"name": name or self._bot.name[:MAX_NAME].strip()})
            self._cleanup = stack.pop_all()

    @property
    def link(self) -> str:
        """The seat's private link, with which another `Client` can carry on."""
        return f"{self._site}/#/me/{self._token}/{self._game}"

    def play(self) -> Result:
        """Wait for the game to start, and play it to the end."""
        self._bot.new_game()
        shown = moved = -1
        with closing(self._line.events(f"games/{self._game}/events")) as views:
            while True:
                view = self._check(_VIEW, data := next(views))
                own = view.players[view.seat]
                if own.agent and view.winner is None:
                    self._ask("return")  # The others gave it away while it was out of touch.
                elif view.legal and view.version > moved:
                    moved = view.version if self._move(data) else moved
                elif view.started and view.turn != view.seat and view.version > shown:
                    shown = view.version
                    self._bot.observe(data)
                if view.winner is not None:
                    names = tuple(player.name for player in view.players)
                    return Result(names, view.seat, view.winner, own.stood_in)

    def rematch(self) -> None:
        """Ask for the next game, for `play` to play."""
        self._game = self._ask("rematch")["id"]

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _move(self, view: Json) -> bool:
        """False if the table had moved on, in which case a new view is on its way."""
        move, turn = self._bot.act(view), {"version": view["version"]}
        with suppress(ConflictError):
            self._ask(*(("moves", turn | {"move": move}) if move else ("forfeit", turn)))
            return True
        return False

    def _ask(self, route: str, body: Json | None = None) -> Any:
        return self._line.ask("POST", f"games/{self._game}/{route}", body)

    def _check(self, shape: TypeAdapter[_T], data: object) -> _T:
        try:
            return shape.validate_python(data)
        except ValidationError:
            raise self._line.not_a_table() from None


def _read_link(link: str) -> tuple[str, dict[str, str]]:
    with suppress(ValueError):
        url = urlsplit(link.strip().strip("<>"))
        found = _INVITATION.fullmatch(url.fragment) or _OWN_SEAT.fullmatch(url.fragment)
        if found and url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return f"{url.scheme}://{url.netloc}", found.groupdict()
    raise InputError(
        "That is not an invitation, which is like http://HOST/#/join/GAME/CODE. "
        "Copy the whole link, and put it in quotes."
    )


def _rules_of(table: InvitedTable | DiceView | PigView) -> games.Rules:
    if isinstance(table, PigView) or (isinstance(table, InvitedTable) and not table.rules):
        return games.load_game(table.game, table.goal, files=False)
    return michigan.rules_from_json({"game": table.game, "rules": table.rules})
