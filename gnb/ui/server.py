"""Server behavior that Streamlit's configuration file cannot express."""

import os
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

from starlette.formparsers import MultiPartParser
from starlette.routing import BaseRoute
from streamlit import config, delta_generator, net_util
from streamlit.url_util import make_url_path
from streamlit.web.server.server_util import get_url
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from gnb.live.routes import create_routes
from gnb.ui.tab_registry import sweep_closed_tabs

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost")
_WILDCARD_ADDRESSES = ("0.0.0.0", "::")


def get_live_prefix() -> str:
    """Return the URL path of the live views' routes, below `server.baseUrlPath`."""
    return make_url_path(config.get_option("server.baseUrlPath"), "_live")


def create_live_routes() -> list[BaseRoute]:
    return create_routes(get_live_prefix(), is_host_allowed)


@asynccontextmanager
async def manage_server() -> AsyncIterator[None]:
    """Configure and announce the server, and free closed tabs. Enter it in the app's lifespan."""
    # Starlette writes an upload above this size, by default 1 MB, to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    _disable_address_lookups()
    # Before its first element, Streamlit looks for a REPL by resolving every module's path.
    delta_generator._use_warning_has_been_displayed = True
    address = config.get_option("server.address")
    is_wildcard = address in _WILDCARD_ADDRESSES
    local_host = _LOOPBACK_HOSTS[0] if is_wildcard else address
    if allowed_hosts := config.get_option("server.allowedHosts"):
        # The command-line option replaces the configured list instead of extending it.
        config.set_option("server.allowedHosts", [*allowed_hosts, *_LOOPBACK_HOSTS, local_host])
    local_url = _format_url(local_host)
    print(f"Naive Bayes explorer: {local_url}", flush=True)
    if is_wildcard:
        _print_network_urls(allowed_hosts)
    if _is_browser_enabled():
        # webbrowser.open blocks until a command from BROWSER exits.
        Thread(target=webbrowser.open, args=(local_url,), daemon=True).start()
    async with sweep_closed_tabs():
        yield


def _disable_address_lookups() -> None:
    """Stop Streamlit from asking a public service for our address at a cross-origin request."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def _format_url(host: str) -> str:
    return get_url(f"[{host}]" if ":" in host else host)


def _print_network_urls(allowed_hosts: list[str]) -> None:
    network_hosts = [host for host in allowed_hosts if host not in _LOOPBACK_HOSTS]
    for host in network_hosts:
        if "*" not in host:
            print(f"From other computers: {_format_url(host)}", flush=True)
    if allowed_hosts and not network_hosts:
        print("To admit other computers, add --server.allowedHosts=ADDRESS.", flush=True)


def _is_browser_enabled() -> bool:
    # Linux without a display defaults to headless, but WSL and remote editors set BROWSER there.
    if os.environ.get("BROWSER") and not config.is_manually_set("server.headless"):
        return True
    return not config.get_option("server.headless")
