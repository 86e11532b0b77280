"""A game's client, which plays one player of `dragnet serve`. docs/clients.md describes it."""
import contextlib
import functools
import time
from dataclasses import dataclass
from enum import IntFlag

import zmq

from . import _client_wire as wire
from ._codes import ArrestCause
from ._link import Socket, read_secret_key
from ._public import Body, Strip

PROTOCOL = 1
RETRY_SECONDS, FAREWELL_SECONDS = 0.25, 1
HEARTBEAT_MS, DEAD_LINK_MS = 1000, 5000


class Key(IntFlag):
    UP, DOWN, LEFT, RIGHT, USE, PUNCH, SHOOT, HANDBRAKE, WALK = (1 << bit for bit in range(9))


class ClientRefused(Exception):
    """The server has no seat for the client, or no longer."""


@dataclass(frozen=True)
class Ticket:
    """All that is needed to come back to a seat. Whoever has it can play that player."""
    secret: bytes
    arrests_received: int = 0


@dataclass(frozen=True)
class Arrest:
    number: int
    tick: int
    stars: int
    fine: int
    cause: ArrestCause | None  # None for a fine that came of going down in another way


class View:
    """What the player sees of one tick. `arrests` has those that no earlier view had."""

    def __init__(self, message: wire.View, body: int, arrests: list[Arrest]) -> None:
        self._message, self._body = message, body
        self.tick, self.sequence, self.has_left = message.tick, message.sequence, message.has_left
        self.stars, self.seen, self.money = message.stars, message.seen, message.money
        self.arrests = arrests

    @functools.cached_property
    def bodies(self) -> dict[int, Body]:
        return {body.id: Body(body.id, complex(body.x, body.y), complex(body.heading_x, body.heading_y),
                              complex(body.vx, body.vy), body.link, body.kind, body.flags, body.layer, body.health)
                for body in self._message.bodies}

    @functools.cached_property
    def strips(self) -> dict[int, Strip]:
        return {strip.id: Strip(strip.id, complex(strip.x, strip.y), complex(strip.heading_x, strip.heading_y),
                                strip.half_length, strip.layer) for strip in self._message.strips}

    @property
    def me(self) -> Body | None:
        return self.bodies.get(self._body)


def connect(endpoint: str, server_key: str | None, secret_key: str | None) -> Socket:
    if (server_key is None) != (secret_key is None):
        raise ValueError("server_key and secret_key are needed together")
    secret = read_secret_key(secret_key) if secret_key else None
    socket: Socket = zmq.Context.instance().socket(zmq.DEALER)
    try:
        socket.set(zmq.LINGER, 1000)
        # Controls are not kept for a server that is away, which would act on them long after.
        socket.set(zmq.IMMEDIATE, 1)
        socket.set(zmq.HEARTBEAT_IVL, HEARTBEAT_MS)
        socket.set(zmq.HEARTBEAT_TIMEOUT, DEAD_LINK_MS)
        if server_key and secret:
            socket.set(zmq.CURVE_SERVERKEY, server_key.encode())
            socket.set(zmq.CURVE_PUBLICKEY, zmq.curve_public(secret))
            socket.set(zmq.CURVE_SECRETKEY, secret)
        socket.connect(endpoint)
    except zmq.ZMQError as error:
        socket.close(0)
        raise ValueError(f"cannot connect to {endpoint}: {error}") from None
    return socket


class Client:
    """Joins a match, or with a `ticket` comes back to a seat. `secret_key` is the path of a key's file."""

    def __init__(self, endpoint: str, match: int | None = None, *, ticket: Ticket | None = None,
                 server_key: str | None = None, secret_key: str | None = None, timeout: float = 10) -> None:
        self.endpoint, self.timeout = endpoint, timeout
        self.ticket = ticket or Ticket(b"")
        self._keys = self._sequence = 0
        self._is_leaving = self._has_answered = False
        self._socket = connect(endpoint, server_key, secret_key)
        try:
            joined = self._await_seat(match)
        except BaseException:
            self._socket.close(0)
            raise
        self.ticket = Ticket(joined.ticket, self.ticket.arrests_received)
        self.match, self.player, self.tick_rate = joined.match, joined.player, joined.tick_rate
        self._body = joined.body

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._socket.closed:
            self.timeout = min(self.timeout, FAREWELL_SECONDS)
            with contextlib.closing(self), contextlib.suppress(TimeoutError):
                self.leave()

    def control(self, keys: int) -> int:
        """Holds these keys from the next tick on. Gives the `sequence` that a view has once it shows them."""
        if not 0 <= keys < 2 * Key.WALK:
            raise ValueError(f"{keys} is not a sum of dragnet.Key")
        self._keys, self._sequence = int(keys), self._sequence + 1
        self._answer()
        return self._sequence

    def view(self, timeout: float | None = None) -> View:
        """Waits for a view, and gives the latest. It reconnects by itself, until the timeout."""
        deadline = time.monotonic() + (self.timeout if timeout is None else timeout)
        latest: wire.View | None = None
        # The latest view has every arrest that is not acknowledged, so the others can be skipped.
        while latest is None or self._socket.poll(0):
            if not self._has_answered:
                self._answer()
            reply = self._receive(deadline)
            if reply.HasField("view"):
                latest = reply.view
            elif reply.HasField("refusal") and latest is None:
                raise ClientRefused(reply.refusal.text)
            self._has_answered = reply.ByteSize() > 0
        self._has_answered = False
        arrests = [Arrest(new.number, new.tick, new.stars, new.fine, None if new.died else ArrestCause(new.cause))
                   for new in latest.arrests if new.number > self.ticket.arrests_received]
        if arrests:
            self.ticket = Ticket(self.ticket.secret, arrests[-1].number)
        return View(latest, self._body, arrests)

    def leave(self) -> list[Arrest]:
        """Takes the player out of the match, and closes. Gives the arrests that no view has given."""
        self._is_leaving, self._has_answered = True, False
        arrests: list[Arrest] = []
        with contextlib.suppress(ClientRefused):
            ticket = self.ticket
            while not (view := self.view()).has_left:
                # None is acknowledged before the last view, in case that never comes.
                self.ticket = ticket
            arrests = view.arrests
        self._answer()
        self.close()
        return arrests

    def close(self) -> None:
        """Drops the connection. The seat is kept for a while, for a Client with this one's `ticket`."""
        self._socket.close()

    def _send(self, request: wire.Request) -> bool:
        with contextlib.suppress(zmq.Again):
            self._socket.send(request.SerializeToString(), zmq.DONTWAIT)
            return True
        return False

    def _answer(self) -> None:
        request = wire.Request(ticket=self.ticket.secret, arrests_received=self.ticket.arrests_received)
        if self._is_leaving:
            request.leave.SetInParent()
        else:
            request.controls.CopyFrom(wire.Controls(keys=self._keys, sequence=self._sequence))
        self._has_answered = self._send(request)

    def _receive(self, deadline: float) -> wire.Reply:
        """An empty reply if none comes soon, and it is time to send again."""
        left = deadline - time.monotonic()
        if self._socket.poll(round(1000 * max(0, min(left, RETRY_SECONDS)))):
            reply: wire.Reply = wire.Reply.FromString(self._socket.recv())
            return reply
        if left <= RETRY_SECONDS:
            raise TimeoutError(f"no answer from {self.endpoint}: the server is not running, or it wants a key "
                               "that this client lacks, as it does from another host or user")
        return wire.Reply()

    def _await_seat(self, match: int | None) -> wire.Joined:
        deadline = time.monotonic() + self.timeout
        has_asked = False
        while True:
            self._socket.poll(round(1000 * RETRY_SECONDS), zmq.POLLOUT)
            if self.ticket.secret:
                self._answer()
            elif not has_asked:
                has_asked = self._send(wire.Request(join=wire.Join(protocol=PROTOCOL, match=match)))
            reply = self._receive(deadline)
            if reply.HasField("refusal"):
                raise ClientRefused(reply.refusal.text)
            if reply.HasField("joined"):
                return reply.joined
