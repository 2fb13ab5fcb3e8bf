"""A shuffle client that shares no code with faro."""

import base64
import hmac
import socket
from dataclasses import dataclass

from support.map_outputs import read_index, text, vint


def sign(secret, message, mac="sha1"):
    return base64.b64encode(hmac.digest(secret, message.encode("latin-1"), mac)).decode()


def target(job, partition, maps, keep_alive=False, **more):
    extra = "".join(f"&{name}={value}" for name, value in more.items())
    return f"/mapOutput?job={job}&reduce={partition}&map={','.join(maps)}{extra}" + (
        "&keepAlive=true" if keep_alive else ""
    )


def request_bytes(port, secret, path, method="GET", mac="sha1", body=b"", **changes):
    """A signed request. A header that `changes` gives as None is left out."""
    headers = {"name": "mapreduce", "version": "1.0.0", "UrlHash": sign(secret, f"{port}{path}", mac)}
    if body:
        headers["Content-Length"] = len(body)
    lines = [f"{name}: {value}" for name, value in (headers | changes).items() if value is not None]
    return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode("latin-1") + body


def expected_body(outputs, partition):
    """The body of a reply, from the paths of file.out files."""
    body = []
    for path in outputs:
        offset, raw_length, length = read_index(path)[partition]
        body.append(text(path.parent.name.encode()) + vint(length) + vint(raw_length) + vint(partition))
        with path.open("rb") as data:
            data.seek(offset)
            body.append(data.read(length))
    return b"".join(body)


@dataclass
class Reply:
    status: int
    reason: str
    headers: dict  # By names in lower case.
    body: bytes = b""

    @property
    def length(self):
        return int(self.headers.get("content-length", -1))


class Connection:
    """To a port on loopback. A small `window` makes the server stall as soon as the client stops reading."""

    def __init__(self, port, secret=b"", tls=None, window=None, timeout=60):
        self.port, self.secret = port, secret
        self.socket = socket.socket()
        self.socket.settimeout(timeout)
        if window:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
        self.socket.connect(("127.0.0.1", port))
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.stream = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, path, **changes):
        self.socket.sendall(request_bytes(self.port, self.secret, path, **changes))

    def read_head(self):
        """None if the server closed without a word."""
        line = self.stream.readline()
        if not line:
            return None
        _, status, reason = line.decode().rstrip().split(" ", 2)
        headers = {}
        while line := self.stream.readline().decode().rstrip():
            name, value = line.split(":", 1)
            headers[name.lower()] = value.strip()
        return Reply(int(status), reason, headers)

    def read_reply(self):
        reply = self.read_head()
        if reply:
            reply.body = self.stream.read(reply.length)
        return reply

    def get(self, path, **changes):
        self.send(path, **changes)
        return self.read_reply()

    def is_closed(self):
        """Waits for the next byte or the end."""
        try:
            return self.stream.read(1) == b""
        except ConnectionResetError:
            return True
