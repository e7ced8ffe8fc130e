"""The game's own websocket, on which a key costs an answer and not a rerun of Streamlit's.

Where a host does not pass it on, the pad asks the same `answer` through its wire.
"""

import asyncio
import json
import zlib
from contextlib import suppress

from starlette import status
from starlette.exceptions import WebSocketException
from starlette.websockets import WebSocket, WebSocketDisconnect

from fakecoin.errors import InputError
from fakecoin.ui import patches
from fakecoin.ui.game.answer import Player, Request, answer, is_keystroke

ADDRESS = "game-socket"
MAX_REQUEST_LENGTH = 4_000_000
"""The longest history and the longest paste together take about a million characters."""


async def serve_player(socket: WebSocket) -> None:
    """Answer one tab's requests in order. What is held for it goes when the socket closes."""
    if not patches.is_allowed_origin(socket.headers):
        raise WebSocketException(status.WS_1008_POLICY_VIOLATION)
    await socket.accept()
    player = Player()
    with suppress(WebSocketDisconnect):
        while (message := await socket.receive())["type"] == "websocket.receive":
            await socket.send_bytes(await reply_to(message.get("text") or "", player))


async def reply_to(text: str, player: Player) -> bytes:
    """Deflated, which brings a tree of frames to a quarter of its size."""
    if len(text) > MAX_REQUEST_LENGTH:
        raise WebSocketException(status.WS_1009_MESSAGE_TOO_BIG)
    try:
        message = json.loads(text)
        request_id = str(message["id"])
    except (ValueError, RecursionError, TypeError, KeyError) as error:
        raise WebSocketException(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA) from error
    try:
        request = Request.of(message)
        # A thread would add half to the cost of a key. Anything longer would hold up the server.
        if is_keystroke(request, player):
            reply = answer(request, player)
        else:
            reply = await asyncio.to_thread(answer, request, player)
    except InputError as error:
        reply = {"error": str(error)}
    return zlib.compress(json.dumps({**reply, "id": request_id}).encode(), level=1)
