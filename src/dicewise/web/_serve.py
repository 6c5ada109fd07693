"""Starting the server: its socket, its addresses and its database."""

import contextlib
import errno
import ipaddress
import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from types import FrameType
from urllib.parse import urlsplit

import psutil
import uvicorn

from dicewise._support.errors import InputError
from dicewise._support.files import StrPath
from dicewise._support.text import quoted
from dicewise.web._app import create_app
from dicewise.web._database import default_db
from dicewise.web._limits import Limits
from dicewise.web._lobby import Lobby
from dicewise.web._menu import AgentMenu
from dicewise.web._store import Store

# A server that listens on :: sees an IPv4 client under the last of these.
_LOOPBACK = ["127.0.0.0/8", "::1", "::ffff:127.0.0.0/104"]


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8642,
    db: StrPath | None = None,
    agents: Sequence[str] = (),
    public_url: str | None = None,
    ready: Callable[[str, str | None], object] | None = None,
) -> None:
    """Run the web table until it is interrupted.

    Games are kept in `db`, by default in the user's data folder. `agents` are the agents that a
    table may seat, as `FILE.py:NAME` or `soar:FILE.soar`. `public_url` is where friends reach the
    server, if that is a proxy or a name. Once it is listening, `ready` is called with its address
    on this machine, and that for friends or None. Port 0 picks a free port.
    """
    public_url = public_url and _origin(public_url)
    menu = AgentMenu(agents)
    with (
        contextlib.ExitStack() as signals,
        listen(host, port) as listener,
        contextlib.closing(Store(default_db() if db is None else db)) as store,
    ):
        server = Server(Lobby(store, menu, Limits()), listener, host, public_url, ready)
        signals.enter_context(_stopping(server))
        server.run([listener])


@contextlib.contextmanager
def _stopping(server: "Server") -> Iterator[None]:
    """Until the database is closed, a signal does no more than ask the server to stop."""
    names = (
        ("SIGINT", "SIGTERM", "SIGHUP")
        if threading.current_thread() is threading.main_thread()
        else ()
    )
    with contextlib.ExitStack() as stack:
        for number in (getattr(signal, name) for name in names if hasattr(signal, name)):
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, server.handle_exit))
        yield


class Server(uvicorn.Server):
    def __init__(
        self,
        lobby: Lobby,
        listener: socket.socket,
        host: str,
        public_url: str | None = None,
        ready: Callable[[str, str | None], object] | None = None,
    ) -> None:
        self._lobby, self._ready = lobby, ready
        bound, port = listener.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        names = [host.lower()]
        self.url = _url("127.0.0.1" if address.is_unspecified else bound, port)
        self._friends_url = public_url
        if not address.is_loopback:
            machine = socket.gethostname().lower()
            names += [machine, f"{machine.partition('.')[0]}.local"]
            outward = (_network_address() or machine) if address.is_unspecified else bound
            self._friends_url = public_url or _url(outward, port)
        app = create_app(lobby, names=names, public_url=self._friends_url)
        super().__init__(
            uvicorn.Config(
                app,
                ws="none",
                log_config=None,  # Uvicorn's own would close every log handler in the process.
                log_level="warning",
                server_header=False,
                forwarded_allow_ips=_LOOPBACK,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=3,
            )
        )

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Uvicorn's own would skip the shutdown on a second Ctrl-C, and raise each signal again."""
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._ready:
            self._ready(self.url, self._friends_url)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._lobby.hang_up()
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use. If dicewise is running already, open "
                f"{_url(host, port)}; otherwise choose another with --port."
            ) from None
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"Cannot listen on {quoted(host)}, port {port}: {cause}.") from None
    # Asyncio sets this only on sockets of its own making. Without it, a reply can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_address() -> str | None:
    """This machine's address on its network, if it has one."""
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = (
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    )
    return next((str(a) for a in found if not (a.is_loopback or a.is_link_local)), None)


def _origin(url: str) -> str:
    """A URL as a browser writes it in the Origin header."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(url.strip().lower())
        usual_port = {"http": 80, "https": 443}.get(parts.scheme)
        extras = parts.path.strip("/") or parts.query or parts.fragment or parts.username
        if usual_port and parts.hostname and parts.port != 0 and not extras:
            return f"{parts.scheme}://{parts.netloc.removesuffix(f':{usual_port}')}"
    raise InputError(
        f"A public URL has a scheme and a host but no path, such as https://dice.example.org; "
        f"not {quoted(url)}."
    )
