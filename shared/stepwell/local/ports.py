"""Loopback sockets. The supervisor owns them, so an address outlives the process serving it."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from stepwell.errors import Conflict, Invalid

LOOPBACK = "127.0.0.1"


def reserve(port: int = 0) -> socket.socket:
    """Binds a port (any free one for 0). It refuses connections until `listen`."""
    reserved = socket.socket()
    # Without this, connections of the last run would keep the port busy for a minute.
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        with _naming(port):
            reserved.bind((LOOPBACK, port))
    except BaseException:
        reserved.close()
        raise
    return reserved


def listen(reserved: socket.socket) -> None:
    with _naming(port_of(reserved)):
        reserved.listen(socket.SOMAXCONN)


def inherit(descriptor: int) -> socket.socket:
    # asyncio turns Nagle's delay off only on a socket that names its protocol.
    return socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, descriptor)


def port_of(reserved: socket.socket) -> int:
    return int(reserved.getsockname()[1])


def url_of(port: int) -> str:
    return f"http://{LOOPBACK}:{port}"


@contextmanager
def _naming(port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Choose another with --port."
        if error.errno == errno.EADDRINUSE:
            raise Conflict(f"Port {port} is in use by another program. {advice}") from error
        raise Invalid(f"Port {port} can't be used: {error.strerror}. {advice}") from error
