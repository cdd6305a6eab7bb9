"""Run `gnb-explorer` confined to 127.0.0.1, and print its attempts to leave it or to use TMPDIR."""

import os
import sys

from streamlit.web.server.starlette import starlette_server

from gnb.ui.launcher import main

LOOPBACK = "127.0.0.1"
bind_server_socket = starlette_server._bind_server_socket


def bind_loopback_socket(configured_address, _bind_address, *parameters):
    print(f"audit: configured address {configured_address}", flush=True)
    return bind_server_socket(LOOPBACK, LOOPBACK, *parameters)


def audit_event(event, parameters):
    match event, parameters:
        case ("socket.bind" | "socket.connect", (_, (host, *_))) | (
            "socket.getaddrinfo",
            (host, *_),
        ) if host != LOOPBACK:
            print(f"audit: blocked {event} {host}", flush=True)
            raise OSError(f"{event} is limited to {LOOPBACK}, got {host!r}.")
        case "open", (str(path), *_) if path.startswith(os.environ["TMPDIR"]):
            print(f"audit: temporary file {path}", flush=True)


starlette_server._bind_server_socket = bind_loopback_socket
sys.addaudithook(audit_event)
main()
