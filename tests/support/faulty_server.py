"""A shuffle server, written apart from faro's, whose replies a test can spoil."""

import base64
import contextlib
import hmac
import random
import socket
import socketserver
import threading
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from support.map_outputs import raw_segment, text, vint, with_checksum

JOB = "job_1700000000000_0001"
SECRET = b"\x00a secret\xff"


def attempt(task, number=0):
    return f"attempt_1700000000000_0001_m_{task:06}_{number}"


def random_records(seed, count, value_size=20):
    """Sorted pairs of plain keys and values."""
    rng = random.Random(seed)
    return sorted((b"%016x" % rng.getrandbits(64), b"v" * value_size) for _ in range(count))


def lines(*record_lists):
    """What a text reduce makes of them."""
    return b"".join(b"%s\t%s\n" % record for record in sorted(sum(record_lists, [])))


def vlong(number):
    return vint(number) if number >= 0 else bytes([number + 256])


@dataclass
class Segment:
    """A ShuffleHeader's fields, and the bytes that follow it."""

    map_id: str
    stored_length: int
    raw_length: int
    partition: int
    data: bytes

    def header(self):
        numbers = (self.stored_length, self.raw_length, self.partition)
        return text(self.map_id.encode()) + b"".join(map(vlong, numbers))


@dataclass
class Reply:
    """A right reply, for a fault to change."""

    segments: list
    headers: dict
    status: str = "200 OK"
    text: bytes = b""  # Follows the segments.
    cut_at: int | None = None  # A slice's end, in the head and body together.
    then: str = "keep"  # Or "close", or "stall".
    pieces: int = 0  # If not 0, it is sent in pieces of this size.

    def encoded(self):
        body = (
            b"".join(part for segment in self.segments for part in (segment.header(), segment.data))
            + self.text
        )
        headers = {"Content-Length": len(body), **self.headers}
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value is not None)
        return (f"HTTP/1.1 {self.status}\r\n{fields}\r\n".encode() + body)[: self.cut_at]

    def refuse(self, status, message=b"", **headers):
        self.status, self.segments, self.text, self.then = status, [], message, "close"
        self.headers = {"name": "mapreduce", "version": "1.0.0", **headers}


def stored(records, compress=bytes):
    """The raw length and stored bytes of a segment of Text records."""
    raw = raw_segment((text(key), text(value)) for key, value in records)
    return len(raw), with_checksum(compress(raw))


def sign(message):
    return base64.b64encode(hmac.digest(SECRET, message.encode(), "sha1")).decode()


@dataclass
class FaultyServer:
    """Serves `outputs`, from stored() by attempt id, as any partition. Use it in a `with`."""

    outputs: dict
    fault: object = None  # Called with each Reply, and the request's number from 0.
    tls: object = None
    port: int = 0
    requests: list = field(default_factory=list)  # The attempt ids of each.
    connections: int = 0

    def __enter__(self):
        self.ended = threading.Event()
        self.listener = socketserver.ThreadingTCPServer(("127.0.0.1", self.port), self.serve, False)
        self.listener.daemon_threads = self.listener.allow_reuse_address = True
        self.listener.server_bind()
        self.listener.server_activate()
        self.port = self.listener.server_address[1]
        threading.Thread(target=self.listener.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.listener.shutdown()
        self.listener.server_close()

    def listing(self, host="127.0.0.1"):
        """The lines of a --maps file."""
        return "".join(f"{host}:{self.port} {map_id}\n" for map_id in self.outputs)

    def serve(self, connection, *_):
        self.connections += 1
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with (
            contextlib.suppress(OSError),
            contextlib.ExitStack() as stack,
        ):  # The fetcher may hang up at any time.
            if self.tls:
                connection = stack.enter_context(self.tls.wrap_socket(connection, server_side=True))
            reader = stack.enter_context(connection.makefile("rb"))
            while request_line := reader.readline().decode():
                fields = iter(lambda: reader.readline().decode().strip(), "")
                reply = self.reply_to(request_line.split()[1], dict(line.split(": ") for line in fields))
                data = reply.encoded()
                for start in range(0, len(data), size := reply.pieces or len(data) or 1):
                    connection.sendall(data[start : start + size])
                if reply.then == "stall":
                    self.ended.wait()
                if reply.then != "keep":
                    return

    def reply_to(self, target, headers):
        query = parse_qs(urlsplit(target).query)
        map_ids = query["map"][0].split(",")
        reply = Reply([], {"ReplyHash": sign(headers["UrlHash"]), "name": "mapreduce", "version": "1.0.0"})
        if headers["UrlHash"] != sign(f"{self.port}{target}"):
            reply.refuse("401 Unauthorized", b"Verification of the hashReply failed")
        elif not all(map_id in self.outputs for map_id in map_ids):
            reply.refuse("500 Internal Server Error", b"no such output")
        else:
            for map_id in map_ids:
                raw_length, data = self.outputs[map_id]
                reply.segments.append(Segment(map_id, len(data), raw_length, int(query["reduce"][0]), data))
        self.requests.append(map_ids)
        if self.fault and reply.segments:
            self.fault(reply, len(self.requests) - 1)
        return reply


def fetch_words(folder, listing, secret=SECRET, partition=0):
    """The options of `faro fetch` and `faro reduce`, whose files it writes into `folder`."""
    (folder / "secret").write_bytes(secret)
    (folder / "maps").write_bytes(listing if isinstance(listing, bytes) else listing.encode())
    return [
        "--job",
        JOB,
        "--partition",
        partition,
        "--secret-file",
        folder / "secret",
        "--maps",
        folder / "maps",
    ]
