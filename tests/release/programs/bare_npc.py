# bare_npc.py
import os
import struct

import zmq
from xxhash import xxh3_64_intdigest

import dragnet_pb2 as wire

COLUMNS = {"id": "U32", "stick_x": "F32", "stick_y": "F32", "target": "U32", "brake": "U8", "actions": "U8"}
CONTROLS = wire.Schema(name="controls", columns=[wire.Column(name=name, type=kind) for name, kind in COLUMNS.items()])
TABLE_HASH = xxh3_64_intdigest(b"", seed=0)
STATE_HASH = xxh3_64_intdigest(struct.pack("<Q", TABLE_HASH))

socket = zmq.Context().socket(zmq.DEALER)
if "DRAGNET_IDENTITY" in os.environ:
    socket.routing_id = os.environ["DRAGNET_IDENTITY"].encode()
socket.connect(os.environ["DRAGNET_ENDPOINT"])
hello = wire.Hello(protocol=1, role="npc", name="bare", behaviour=1, tables=[CONTROLS], no_snapshots=True)
socket.send(wire.Reply(hello=hello).SerializeToString())

while not (request := wire.Request.FromString(socket.recv_multipart()[0])).HasField("stop"):
    reply, frames = wire.Reply(serial=request.serial), []
    if request.HasField("tick"):
        worlds, count = request.tick.worlds, len(request.tick.worlds)
        reply.ticked.CopyFrom(wire.Ticked(worlds=worlds, ticks=request.tick.ticks, entry_hashes=[STATE_HASH] * count,
                                          state_hashes=[STATE_HASH] * count))
        reply.ticked.parts.add(table=0, worlds=worlds, rows=[0] * count, hashes=[TABLE_HASH] * count)
        frames.append(b"")  # the worlds' blocks of `controls`, one after another
    else:
        reply.done.state_hash = STATE_HASH
    socket.send_multipart([reply.SerializeToString(), *frames])
