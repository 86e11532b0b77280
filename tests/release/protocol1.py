"""protocol1.py TABLES ROLE: an idle service of any role that knows only the first release's protocol, and no SDK.

It publishes its role's tables with the columns in TABLES, reads all public tables, and checks each block that it gets.
It writes the tables that it was told of, in the form of TABLES, to ROLE.told.
"""
import os
import struct
import sys
from pathlib import Path

import zmq
from xxhash import xxh3_64_intdigest as xxh3

import dragnet_pb2 as wire

WIDTHS = {"U8": 1, "I8": 1, "U16": 2, "U32": 4, "I32": 4, "F32": 4}
ROLE = sys.argv[2]
TABLES = {name: [column.split(":") for column in columns]
          for name, *columns in map(str.split, Path(sys.argv[1]).read_text().splitlines())}
READS = [name for name in TABLES if not name.startswith(("city.", "setup."))]
OWN = [wire.Schema(name=name.split(".")[1], columns=[wire.Column(name=column, type=kind) for column, kind in columns])
       for name, columns in TABLES.items() if name.startswith(f"{ROLE}.")]
STATE_HASH = xxh3(struct.pack("<Q", xxh3(b"")) * len(OWN))


def note(prefix: str, schemas: list[wire.Schema]) -> None:
    with open(f"{ROLE}.told", "a") as told:
        for schema in schemas:
            print(prefix + schema.name, *(f"{column.name}:{wire.Column.Type.Name(column.type)}"
                                          for column in schema.columns), file=told)


def check(part: wire.Part, frame: bytes) -> None:
    name = READS[part.table]
    for rows, expected in zip(part.rows, part.hashes, strict=True):
        size = sum((rows * WIDTHS[kind] + 3) // 4 * 4 for _, kind in TABLES[name])
        assert xxh3(frame[:size], seed=rows) == expected, f"{name} has another layout or hash"
        frame = frame[size:]
    assert not frame, f"{name} is too long"


def answer(request: wire.Request, frames: list[bytes]) -> wire.Reply:
    kind = request.WhichOneof("body")
    assert kind, "a request of an unknown kind"
    if kind == "tick":
        for part, frame in zip(request.tick.parts, frames, strict=True):
            check(part, frame)
        hashes = [STATE_HASH] * len(request.tick.worlds)
        return wire.Reply(ticked=wire.Ticked(worlds=request.tick.worlds, ticks=request.tick.ticks,
                                             entry_hashes=hashes, state_hashes=hashes))
    if kind == "snapshot":
        return wire.Reply(snapshot=wire.Tables(tables=[wire.Table(schema=schema) for schema in OWN]))
    note("", request.welcome.reads)
    note("city.", [table.schema for table in request.city.tables])
    note("setup.", [table.schema for table in request.load.setup.tables])
    return wire.Reply(done=wire.Done(state_hash=STATE_HASH))


def main() -> None:
    socket = zmq.Context().socket(zmq.DEALER)
    socket.routing_id = os.environ["DRAGNET_IDENTITY"].encode()
    socket.connect(os.environ["DRAGNET_ENDPOINT"])
    hello = wire.Hello(protocol=1, role=ROLE, name="idle", behaviour=1, tables=OWN, reads=READS)
    socket.send(wire.Reply(hello=hello).SerializeToString())
    while True:
        header, *frames = socket.recv_multipart()
        request = wire.Request.FromString(header)
        if request.HasField("stop"):
            return
        reply = answer(request, frames)
        reply.serial = request.serial
        socket.send(reply.SerializeToString())


if __name__ == "__main__":
    main()
