"""Lets a shared answer be written to a WebSocket without waking its task, which ASGI cannot."""

from functools import lru_cache
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State

SEND_NOW = "redraft.send_now"
"""The ASGI extension. Its `text` is `_Protocol.send_now`."""


class _Protocol(WebSocketsSansIOProtocol):
    async def run_asgi(self) -> None:
        self.scope["extensions"][SEND_NOW] = {"text": self.send_now}
        await super().run_asgi()

    def send_now(self, text: str) -> bool:
        """False, with nothing sent, if the client is slow or the connection is ending."""
        is_open = self.conn.state is State.OPEN and not self.transport.is_closing()
        if not (is_open and self.writable.is_set()):
            return False
        data = text.encode()
        self.transport.write(_header(len(data)) + data)
        return True


WEBSOCKETS: dict[str, Any] = {"ws": _Protocol, "ws_per_message_deflate": False}
"""For uvicorn's configuration. Compression would cost a third of the fan-out."""


@lru_cache(maxsize=256)
def _header(length: int) -> bytes:
    """Without compression, a server's text frames of one length all begin alike."""
    return Frame(Opcode.TEXT, bytes(length)).serialize(mask=False)[:-length]
