"""Keeping the kernel's port for the debugger on one address.

The kernel can only listen on every interface. So it starts on a port that nobody knows, and before
it has obeyed anyone, its socket is closed and ours is put in its place.
"""

import os
import socket
import time

import psutil

from dicewise._support.errors import InputError
from dicewise.soar._setup import Address

_SECONDS = 10


def take_over(address: Address) -> None:
    """Call it as soon as a kernel that listens has been made."""
    deadline = time.monotonic() + _SECONDS
    while not (theirs := [s for s in _sockets() if s.status == psutil.CONN_LISTEN]):
        if time.monotonic() > deadline:
            raise InputError("The Soar kernel opened no port for a debugger.")
    if theirs[0].fd < 0:
        raise InputError("On this system, Soar's port cannot be kept from other machines.")
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        ours = socket.create_server(address, family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {address.host}, port {address.port}: {cause}."
        ) from None
    with ours, socket.socket(fileno=os.dup(theirs[0].fd)) as old:
        ours.setblocking(os.get_blocking(old.fileno()))
        os.dup2(ours.fileno(), theirs[0].fd)
    # The kernel's thread holds the old socket open until its present wait ends.
    while _is_listening(port := theirs[0].laddr.port) and time.monotonic() < deadline:
        time.sleep(0.001)
    if any(s.laddr.port == port for s in _sockets()):
        raise InputError("Another program connected to Soar as it started. Try again.")


def _sockets() -> list["psutil._ntuples.pconn"]:
    return psutil.Process().net_connections("tcp")


def _is_listening(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return True
    return False
