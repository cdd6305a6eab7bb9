"""The websocket that answers live views, and the files that they load."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import override
from urllib.parse import urlsplit

from starlette import status
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from starlette.websockets import WebSocket, WebSocketDisconnect

from gnb.live.messages import Value, encode_message
from gnb.live.sessions import find_session

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
MAX_MESSAGE_BYTES = 1_000_000
_FILE_CHUNK_BYTES = 2**21
# connection.js takes a longer silence for a lost connection.
_HEARTBEAT_SECONDS = 2
# A connection has one job at a time, so one visitor's slow work does not delay the others' start.
_EXECUTOR = ThreadPoolExecutor(max_workers=32, thread_name_prefix="live")


class _ScriptFiles(StaticFiles):
    """The JavaScript and CSS of a directory, and none of its other files."""

    @override
    async def get_response(self, path: str, scope: Scope) -> Response:
        if not path.endswith((".js", ".css")):
            raise HTTPException(status.HTTP_404_NOT_FOUND)
        response = await super().get_response(path, scope)
        # Revalidate, so that an upgrade never mixes old modules with new ones.
        response.headers["Cache-Control"] = "no-cache"
        # Compressing Plotly at every request takes longer than sending it over a local network.
        response.headers["Content-Encoding"] = "identity"
        if isinstance(response, FileResponse):
            response.chunk_size = _FILE_CHUNK_BYTES
        if path.endswith(".js"):
            # The Windows registry can map .js to text/plain, which browsers refuse for a module.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def create_routes(prefix: str, is_host_allowed: Callable[[str | None], bool]) -> list[BaseRoute]:
    """Return the routes `socket`, `gnb/` and `plotly/` below the URL path `prefix`."""

    async def serve_socket(socket: WebSocket) -> None:
        host, token = socket.headers.get("host"), socket.query_params.get("token", "")
        is_trusted = is_host_allowed(host) and _is_same_origin(socket.headers.get("origin"), host)
        if not is_trusted or find_session(token) is None:
            await socket.close(status.WS_1008_POLICY_VIOLATION)
            return
        await socket.accept()
        with suppress(WebSocketDisconnect):
            await socket.close(await _answer_requests(socket, token))

    plotly = find_spec("plotly")
    assert plotly is not None and plotly.origin is not None
    plotly_directory = Path(plotly.origin).with_name("package_data")
    return [
        WebSocketRoute(f"{prefix}/socket", serve_socket),
        Mount(f"{prefix}/gnb", _ScriptFiles(directory=PACKAGE_DIRECTORY)),
        Mount(f"{prefix}/plotly", _ScriptFiles(directory=plotly_directory)),
    ]


def _is_same_origin(origin: str | None, host: str | None) -> bool:
    try:
        return bool(origin and host and urlsplit(origin).netloc.lower() == host.lower())
    except ValueError:
        return False


async def _answer_requests(socket: WebSocket, token: str) -> int:
    """Answer one request at a time until one is refused, and return the close code."""
    while True:
        message = await socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if (text := message.get("text")) is None:
            return status.WS_1003_UNSUPPORTED_DATA
        if len(text) > MAX_MESSAGE_BYTES or len(text.encode()) > MAX_MESSAGE_BYTES:
            return status.WS_1009_MESSAGE_TOO_BIG
        if (request := _parse_request(text)) is None:
            return status.WS_1007_INVALID_FRAME_PAYLOAD_DATA
        job = asyncio.wrap_future(_EXECUTOR.submit(_compute_reply, token, *request))
        while not (await asyncio.wait([job], timeout=_HEARTBEAT_SECONDS))[0]:
            await socket.send_text("{}")
        if (reply := job.result()) is None:
            return status.WS_1008_POLICY_VIOLATION
        await socket.send_text(reply)


def _parse_request(text: str) -> tuple[list[str], Value] | None:
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"views": list(keys), "changes": dict(changes)}:
                return [str(key) for key in keys], changes
    return None


def _compute_reply(token: str, keys: list[str], changes: Value) -> str | None:
    # Looked up per request: an open socket must not keep an expired session's data alive.
    session = find_session(token)
    return encode_message({"results": session.compute_results(keys, changes)}) if session else None
