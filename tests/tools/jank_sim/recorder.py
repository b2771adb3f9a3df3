"""The tracing service: packets, its two buffers, and the file they end up in."""

import tempfile
import zlib
from enum import IntEnum
from typing import BinaryIO

from .wire import nested, number, reserved

CHUNK_BYTES = 32 * 1024
BATCH_BYTES = 480 * 1024  # packets per compressed_packets field


class Source(IntEnum):
    """A writer, numbered as its packet sequence."""

    SERVICE = 1
    FTRACE = 2
    TIMELINE = 3
    PROCESSES = 4
    PACKAGES = 5
    POWER = 6


MAIN_BUFFER_SOURCES = (Source.FTRACE, Source.TIMELINE)


class Recorder:
    """Streams the main buffer to the file; the small side buffer follows it, as on a device."""

    def __init__(self, out: BinaryIO, compress: bool, wrap: bool) -> None:
        self.overwriting = wrap  # while set, the main buffer's packets are lost to a later wrap
        self.written = [0, 0]  # bytes, by buffer
        self.overwritten = 0
        self._out = out
        self._compress = compress
        self._batch = bytearray()
        self._side = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the recorder)
        self._started = {Source.SERVICE}

    def packet(self, source: Source, payload: bytes, timestamp: int | None = None) -> None:
        if timestamp is not None:
            payload = number(8, timestamp) + payload
        payload += number(3, 1000 if source is Source.TIMELINE else 9999) + number(10, source)
        in_main = source in MAIN_BUFFER_SOURCES
        lost = in_main and self.overwriting
        if source not in self._started and not lost:
            self._started.add(source)
            payload += number(42, 1)  # previous_packet_dropped
        data = nested(1, payload)
        if source is Source.SERVICE:
            self._write(data)
            return
        self.written[0 if in_main else 1] += len(data)
        if lost:
            self.overwritten += len(data)
        elif in_main:
            self._write(data)
        else:
            self._side.write(len(data).to_bytes(4, "little") + data)

    def read_side_buffer(self) -> None:
        with self._side as side:
            side.seek(0)
            while size := side.read(4):
                self._write(side.read(int.from_bytes(size, "little")))

    def flush(self) -> None:
        if self._compress and self._batch:
            self._out.write(nested(1, reserved(50, zlib.compress(self._batch))))
        else:
            self._out.write(self._batch)
        self._batch.clear()

    def _write(self, data: bytes) -> None:
        if len(self._batch) + len(data) > BATCH_BYTES:
            self.flush()
        self._batch += data
