"""A seat at someone else's table, played by an agent on this machine."""

import re
import time
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, TypeAdapter

from dicewise import games, michigan
from dicewise._support.errors import InputError
from dicewise._support.text import printable
from dicewise.agents import (
    MOVE_SECONDS,
    Agent,
)
from dicewise.pig.policies import PolicySpec
from dicewise.web._answers import DeviceList, DiceView, InvitedTable, PigView, View
from dicewise.web._bot import load_bot
from dicewise.web._connection import ConflictError, Connection
from dicewise.web._limits import MAX_NAME, MAX_PACE
from dicewise.web._michigan_json import with_earlier_showdowns
from dicewise.web._seats import TOKEN, agent_title, new_secret
from dicewise.web._store import Json

_VIEW: TypeAdapter[DiceView | PigView] = TypeAdapter(View)
_INVITATION = re.compile(r"/join/(?P<game>\w+)/(?P<invitation>[\w-]+)", re.ASCII)
_DEVICE_LINK = re.compile(r"/link/(?P<link>[\w-]+)/(?P<game>\w+)", re.ASCII)
_OWN_SEAT = re.compile(rf"/me/(?P<token>{TOKEN})/(?P<game>\w+)", re.ASCII)


class _LinkedTable(BaseModel):
    table: InvitedTable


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
    """Takes the seat that `link` leads to: an invitation, a device link, or its own `link`.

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
            code: Json = {key: parts[key] for key in ("invitation", "link") if key in parts}
            if "invitation" in code:
                table = self._line.check(TypeAdapter(InvitedTable), self._ask("invitation", code))
            elif code:
                read = self._line.ask("POST", "device-links/read", code | {"game": self._game})
                table = self._line.check(TypeAdapter(_LinkedTable), read).table
            else:
                table = self._line.check(_VIEW, self._line.ask("GET", f"games/{self._game}"))
            self.rules = _rules_of(table)
            # The link works once, so an agent that cannot play is found out first.
            dice = [] if isinstance(table, PigView) else [held for held in table.dice if held]
            self._bot = load_bot(agent, self.rules, dice, move_seconds, stack)
            code["name"] = name or self._bot.name[:MAX_NAME].strip()
            if "invitation" in code:
                self._ask("join", code)
            elif "link" in code:
                self._line.ask("POST", "devices", code | {"bot": True})
            self._cleanup = stack.pop_all()

    @property
    def link(self) -> str:
        """The seat's private link, with which another `Client` can carry on."""
        return f"{self._site}/#/me/{self._token}/{self._game}"

    def play(self) -> Result:
        """Wait for the game to start, and play it to the end."""
        self._bot.new_game()
        shown = moved = -1
        data: Json | None = None
        with closing(self._line.events(f"games/{self._game}/events")) as views:
            while True:
                view = self._line.check(_VIEW, news := next(views))
                data = with_earlier_showdowns(news, data)
                own = view.players[view.seat]
                if own.agent and view.winner is None:
                    self._ask("return")  # The others gave it away while it was out of touch.
                elif view.legal and view.version > moved:
                    moved = view.version if self._move(data) else moved
                elif view.started and view.turn != view.seat and view.version > shown:
                    shown = view.version
                    self._bot.observe(data)
                    if view.may_interrupt and self._bot.interrupt(data):
                        self._interrupt(view)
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
        shown = time.monotonic()
        move, turn = self._bot.act(view), {"version": view["version"]}
        if self._bot.others_may_interrupt(view):
            time.sleep(max(0, shown + _moment(view["call_seconds"]) - time.monotonic()))
        with suppress(ConflictError):
            self._ask(*(("moves", turn | {"move": move}) if move else ("forfeit", turn)))
            return True
        return False

    def _interrupt(self, view: DiceView | PigView) -> None:
        """It lets people be first, but not wait so long that the agent on turn is."""
        time.sleep(_moment(view.call_seconds) / 2)
        with suppress(ConflictError):
            self._ask("moves", {"version": view.version, "move": {"exact": True}})

    def _ask(self, route: str, body: Json | None = None) -> Any:
        return self._line.ask("POST", f"games/{self._game}/{route}", body)


def withdraw(link: str) -> None:
    """End a `Client`'s own link for good: it holds no seat afterwards."""
    site, parts = _read_link(link)
    if "token" not in parts:
        raise InputError("Give the link that join printed, which has /#/me/ in it.")
    with closing(Connection(site, parts["token"], patience=0)) as line:
        line.ask("GET", f"games/{parts['game']}")  # A link that was cut short is refused here.
        listed = line.check(TypeAdapter(DeviceList), line.ask("GET", "devices")).devices
        for device in listed:
            if device.you:
                line.ask("DELETE", f"devices/{quote(device.id, safe='')}")


def _moment(seconds: float) -> float:
    """The time that a server asks for calls out of turn, within reason."""
    return min(seconds, 2 * MAX_PACE) if seconds > 0 else 0


def _read_link(link: str) -> tuple[str, dict[str, str]]:
    with suppress(ValueError):
        url = urlsplit(link.strip().strip("<>"))
        forms = _INVITATION, _DEVICE_LINK, _OWN_SEAT
        found = next(filter(None, (form.fullmatch(url.fragment) for form in forms)), None)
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
