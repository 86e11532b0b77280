"""A service's answers to the orchestrator's requests."""
import time
import traceback
from collections.abc import Sequence

from . import _wire as wire
from ._city import City
from ._layout import Block, Refused, layout_of
from ._public import PUBLIC_TABLES
from ._service import Service
from ._world import World, declare_tables, make_hello

LARGEST_FRAME = 256 << 20


class Damaged(Refused):
    """A table that is not what its writer sent."""


def print_traceback(error: BaseException) -> None:
    """Starts at the user's code, if that has a part in it."""
    start = error.__traceback__
    while start and start.tb_frame.f_globals.get("__package__") == __package__:
        start = start.tb_next
    traceback.print_exception(type(error), error, start or error.__traceback__)


def split_part(title: str, part: wire.Part, data: bytes) -> dict[int, Block]:
    layout = layout_of(PUBLIC_TABLES[title])
    blocks, start = {}, 0
    for world, rows, sent in zip(part.worlds, part.rows, part.hashes):
        end = start + layout.size(rows)
        blocks[world] = Block(rows, data[start:end])
        if blocks[world].hash() != sent:
            raise Damaged(f"{title} arrived damaged: it does not hash to what its writer sent")
        start = end
    if start != len(data) or len(blocks) != len(part.worlds):
        raise Damaged(f"{title} arrived with the wrong size")
    return blocks


class Session:
    def __init__(self, service: type[Service]) -> None:
        self.service, self.tables = service, declare_tables(service)
        self.hello = [wire.Reply(hello=make_hello(service, self.tables)).SerializeToString()]
        self.city: City | None = None
        self.worlds: dict[int, World] = {}

    def answer(self, request: wire.Request, parts: Sequence[bytes]) -> list[bytes]:
        """The frames of the reply to any request but Stop."""
        reply = wire.Reply(serial=request.serial)
        try:
            sent = self.carry_out(request, parts, reply)
            frames = [reply.SerializeToString(), *sent]
            if max(map(len, frames)) > LARGEST_FRAME:
                raise Refused("the reply is over the limit of 256 MiB for one message")
            return frames
        except Refused as refusal:
            failure = wire.Failure(kind="DAMAGED" if isinstance(refusal, Damaged) else "REFUSED", message=str(refusal))
        except Exception as error:
            # Were the process to die of it, the orchestrator would restart it, only to meet the same error.
            print_traceback(error)
            failure = wire.Failure(message=f"{type(error).__name__}: {error}")
        return [wire.Reply(serial=request.serial, failure=failure).SerializeToString()]

    def carry_out(self, request: wire.Request, parts: Sequence[bytes], reply: wire.Reply) -> list[bytes]:
        kind = request.WhichOneof("body")
        if kind == "tick":
            return self.tick(request.tick, parts, reply.ticked)
        if kind == "snapshot":
            reply.snapshot.CopyFrom(self.world(request.snapshot.world).snapshot())
        elif kind == "load":
            reply.done.state_hash = self.load(request.load).state_hash()
        elif kind == "restore":
            world = self.world(request.restore.world)
            world.restore(request.restore)
            reply.done.state_hash = world.state_hash()
        elif kind == "unload":
            self.worlds.pop(request.unload.world, None)
            reply.done.SetInParent()
        elif kind in ("welcome", "city"):
            self.city, self.worlds = City(request.city) if kind == "city" else None, {}
            reply.done.SetInParent()
        else:
            raise Refused("the request is of no known kind")
        return []

    def world(self, number: int) -> World:
        if number not in self.worlds:
            raise Refused(f"world {number} is not loaded")
        return self.worlds[number]

    def load(self, load: wire.Load) -> World:
        if not self.city:
            raise Refused("a world came before its city")
        self.worlds[load.world] = World(self.service, self.tables, self.city, load)
        return self.worlds[load.world]

    def inputs(self, tick: wire.Tick, frames: Sequence[bytes]) -> dict[int, dict[str, Block]]:
        if len(frames) != len(tick.parts):
            raise Refused(f"{len(tick.parts)} parts came with {len(frames)} frames")
        inputs: dict[int, dict[str, Block]] = {world: {} for world in tick.worlds}
        for part, data in zip(tick.parts, frames):
            title = self.service.reads[part.table]
            for world, block in split_part(title, part, data).items():
                if world in inputs:
                    inputs[world][title] = block
        return inputs

    def tick(self, tick: wire.Tick, frames: Sequence[bytes], ticked: wire.Ticked) -> list[bytes]:
        started, work = time.monotonic_ns(), 0
        inputs = self.inputs(tick, frames)
        worlds = [self.world(number) for number in inputs]
        ticked.worlds.extend(inputs)
        for world, blocks, asked in zip(worlds, inputs.values(), tick.ticks):
            # Its own count, so that a skipped or doubled tick shows.
            ticked.ticks.append(world.tick)
            ticked.entry_hashes.append(world.state_hash())
            if world.tick == asked:
                work -= time.monotonic_ns()
                world.step(blocks)
                work += time.monotonic_ns()
            ticked.state_hashes.append(world.state_hash())
            if tick.with_snapshots:
                ticked.snapshots.append(world.snapshot())
        parts = self.publish(worlds, ticked)
        ticked.timing.started, ticked.timing.work, ticked.timing.total = started, work, time.monotonic_ns() - started
        return parts

    def publish(self, worlds: list[World], ticked: wire.Ticked) -> list[bytes]:
        frames = []
        for index, table in enumerate(self.tables):
            if table.is_public:
                blocks = [world.blocks[index] for world in worlds]
                ticked.parts.add(table=index, worlds=ticked.worlds, rows=[block.rows for block in blocks],
                                 hashes=[block.hash() for block in blocks])
                frames.append(b"".join(block.data for block in blocks))
        return frames
