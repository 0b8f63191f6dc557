"""The Python end of cmd/spark/channel.h. mrclean makes the requests, and Python answers."""

import socket
import struct
from collections.abc import Callable, Iterable, Iterator

Reply = Iterable[bytes | str]
_NUMBER_SIZE = struct.calcsize("Q")


class Failure(Exception):
    """Its text is fit to show to the user."""


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def _receive(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            more = self._connection.recv(size - len(data), socket.MSG_WAITALL)
            if not more:
                raise EOFError
            data += more
        return data

    def requests(self) -> Iterator[tuple[str, list[bytes]]]:
        """Each request's name and fields, until the other end has gone."""
        try:
            while True:
                (count,) = struct.unpack("Q", self._receive(_NUMBER_SIZE))
                sizes = struct.unpack(f"{count}Q", self._receive(_NUMBER_SIZE * count))
                name, *fields = map(self._receive, sizes)
                yield name.decode(), fields
        except (EOFError, ConnectionError):
            return

    def answer(self, handler: Callable[..., Reply], fields: list[bytes]) -> None:
        try:
            self.reply(handler(*fields))
        except Failure as failure:
            self.reply([], error=str(failure))

    def reply(self, fields: Reply, error: str = "") -> None:
        message = [
            field.encode(errors="replace") if isinstance(field, str) else field
            for field in (error, *fields)
        ]
        try:
            self._connection.sendall(
                struct.pack(f"{len(message) + 1}Q", len(message), *map(len, message))
            )
            for field in filter(None, message):
                self._connection.sendall(field)
        except ConnectionError:
            return  # mrclean has gone, which ends requests() too
