"""The development server's listening socket, which accepts only loopback connections."""

import socket

from eigenbook.errors import UserError

LOOPBACK_ADDRESS = "127.0.0.1"
DEFAULT_PORT = 8000
_MAX_PORT = 65535


def open_listener(port: int | None) -> socket.socket:
    """Listen on `port`. If it is None, listen on `DEFAULT_PORT`, or on a free port if need be."""
    if port is not None and not 0 <= port <= _MAX_PORT:
        raise UserError(f"Cannot listen on port {port}: it must be from 0 to {_MAX_PORT}")
    try:
        # Unlike uvicorn, `create_server` does not set SO_REUSEADDR on Windows, where that option
        # allows binding a port that is in use.
        listener = socket.create_server((LOOPBACK_ADDRESS, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return open_listener(0)
        raise UserError(f"Cannot listen on port {port}: {error.strerror}") from None
    # Connections inherit this. Nagle's algorithm would delay a body that follows its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
