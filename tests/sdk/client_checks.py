"""Plays against a real `dragnet serve`. The argument names the check to make."""
import contextlib
import functools
import json
import os
import socket as tcp
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import zmq

from dragnet import Arrest, Client, ClientRefused, Key, Ticket, View, player_id
from dragnet import _client_wire as wire

PATIENCE = 60
NOBODY = 65534
SCENE = """
map:
  roads: [{points: [[-1000, 0], [1000, 0]]}]
  spawns: [[0, -5]]
posts: [{at: [-20, -6], heading: 0}]
players:
  - {bot: human, at: [0, -5], heading: 90}
  - {bot: human, at: [-400, 8]}
  - {at: [-380, 8]}
"""


@contextlib.contextmanager
def server(*flags: str) -> Iterator[tuple[str, "subprocess.Popen[bytes]"]]:
    Path("scene.yaml").write_text(SCENE)
    with open("log", "ab") as log, subprocess.Popen(
            ["dragnet", "serve", "scene.yaml", "--seats", "2", "--out", "out", "--json", *flags],
            stdout=subprocess.PIPE, stderr=log) as process:
        try:
            assert process.stdout
            yield json.loads(process.stdout.readline())["endpoint"], process
        finally:
            process.terminate()


def join(endpoint: str, **options: Any) -> Client:
    return Client(endpoint, timeout=PATIENCE, **options)


def until(client: Client, holds: Callable[[View], object]) -> View:
    deadline = time.monotonic() + PATIENCE
    while not holds(view := client.view()):
        assert time.monotonic() < deadline
    return view


def refusal(kind: type[Exception], act: Callable[[], object]) -> str:
    try:
        act()
    except kind as error:
        return str(error)
    raise AssertionError("it was not refused")


def await_log(text: str, meanwhile: Callable[[], object] = lambda: time.sleep(0.02)) -> None:
    deadline = time.monotonic() + PATIENCE
    while text not in Path("log").read_text():
        assert time.monotonic() < deadline, text
        meanwhile()


def raw_socket(endpoint: str) -> "zmq.Socket[bytes]":
    socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.DEALER)
    socket.set(zmq.LINGER, 0)
    socket.set(zmq.RCVTIMEO, PATIENCE * 1000)
    socket.connect(endpoint)
    return socket


JOIN = wire.Request(join=wire.Join(protocol=1)).SerializeToString()


def play() -> None:
    with server("--matches", "2") as (endpoint, _), join(endpoint) as first, join(endpoint) as second:
        assert (first.match, first.player, second.match, second.player) == (0, 0, 0, 1)
        sequence = second.control(Key.UP)
        assert until(second, lambda view: view.me).tick > 0
        view = until(second, lambda view: view.sequence == sequence and view.me and view.me.position.imag > 8.5)
        assert set(view.bodies) == {player_id(1), player_id(2)}, "only what is near"
        still = until(first, lambda later: later.tick >= view.tick).me
        assert still and still.position == -5j
        assert "full" in refusal(ClientRefused, lambda: join(endpoint, match=0))
        assert "no match 2" in refusal(ClientRefused, lambda: join(endpoint, match=2))
        with join(endpoint) as third:
            assert (third.match, third.player) == (1, 0)
        # A ticket with another's number in it.
        forged = Ticket(first.ticket.secret[:8] + second.ticket.secret[8:])
        assert "ticket" in refusal(ClientRefused, lambda: join(endpoint, ticket=forged))


def offend(client: Client) -> None:
    until(client, lambda view: view.me)
    client.control(Key.SHOOT)
    client.control(0)


def stored_arrests() -> list[tuple[int, int]]:
    lines = [line for run in sorted(Path("out").glob("**/run.db"))
             for line in subprocess.run(["dragnet", "events", run.parent], capture_output=True).stdout.splitlines()]
    return sorted({(event["tick"], event["fine"]) for event in map(json.loads, lines) if event["type"] == "arrest"})


def await_unacknowledged_arrest(endpoint: str, ticket: Ticket) -> None:
    """As a client that dies with an arrest on its way."""
    with raw_socket(endpoint) as socket:
        request = wire.Request(ticket=ticket.secret, arrests_received=ticket.arrests_received).SerializeToString()
        socket.send(request)
        while not wire.Reply.FromString(socket.recv()).view.arrests:
            socket.send(request)


def arrests() -> None:
    heard: list[Arrest] = []
    flags = "--flat-out", "--set", "police.crimes.shoot=120", "--frame-rate", "0", "--checkpoint-every", "100"
    with server(*flags) as (endpoint, process):
        client = join(endpoint)
        offend(client)
        heard += until(client, lambda view: view.arrests).arrests
        # It goes before the server has heard that it has the first.
        client.close()
        client = join(endpoint, ticket=client.ticket)
        until(client, lambda view: heard.extend(view.arrests) or view.tick > heard[0].tick + 600)  # type: ignore
        offend(client)
        await_unacknowledged_arrest(endpoint, client.ticket)
        process.kill()
    with server(*flags) as (same_endpoint, _):
        assert same_endpoint == endpoint
        heard += until(client, lambda view: view.arrests).arrests
        heard += client.leave()
    assert [arrest.number for arrest in heard] == [1, 2], heard
    assert [(arrest.tick, arrest.fine) for arrest in heard] == stored_arrests() and heard[0].fine > 0


def nuisances() -> None:
    with server() as (endpoint, _), join(endpoint) as client, raw_socket(endpoint) as silent:
        silent.send(JOIN)
        assert wire.Reply.FromString(silent.recv()).joined.player == 1
        with raw_socket(endpoint) as wrong:
            stray_key = wire.Request(ticket=client.ticket.secret, controls=wire.Controls(keys=512))
            for frames, cause in [([b"\xff"], "one frame"), ([b""], "must be a Join"), ([JOIN, JOIN], "must be a Join"),
                                  ([wire.Request(join=wire.Join(protocol=2)).SerializeToString()], "protocol 2"),
                                  ([stray_key.SerializeToString()], "no key")]:
                wrong.send_multipart(frames)
                assert cause in wire.Reply.FromString(wrong.recv()).refusal.text, frames
        with raw_socket(endpoint) as flood:
            def send_a_burst() -> None:
                with contextlib.suppress(zmq.Again):
                    for _ in range(500):
                        flood.send(bytes(200), zmq.DONTWAIT)
                client.view()
            await_log("it sent too much", send_a_burst)
        start = client.view().tick
        until(client, lambda view: view.tick > start + 15)
        views = 0
        while silent.poll(0):
            views += wire.Reply.FromString(silent.recv()).HasField("view")
        assert 0 < views <= 8, views


def endless() -> None:
    """ZeroMQ keeps a message's frames until its last, and has no limit on their number."""
    greeting = b"\xff" + bytes(8) + b"\x7f\x03\x00NULL".ljust(55, b"\0")
    ready = b"\x04\x1c\x05READY\x0bSocket-Type\0\0\0\x06DEALER"
    with server() as (endpoint, _), tcp.create_connection(("127.0.0.1", int(endpoint.split(":")[2]))) as link:
        link.sendall(greeting)
        heard = b""
        while b"READY" not in heard:
            heard += link.recv(4096) or sys.exit("no handshake")
        link.sendall(ready)

        def send_frames() -> None:
            for _ in range(PATIENCE * 100):
                link.sendall((b"\x01\xfe" + bytes(254)) * 64)
                time.sleep(0.01)
        refusal(ConnectionError, send_frames)
        await_log("it sent too much")


def keys() -> None:
    public = {}
    for name in "server", "friend", "stranger":
        subprocess.run(["dragnet", "keygen", name], check=True, capture_output=True)
        public[name] = next(word for word in Path(f"{name}.pub").read_text().split() if len(word) == 40)
    open_wide = subprocess.run(["dragnet", "serve", "--out", "wide", "--client-listen", "0.0.0.0"],
                               capture_output=True, text=True, timeout=PATIENCE)
    assert open_wide.returncode == 2 and "--client-allowed-keys" in open_wide.stderr
    with server("--client-secret-key", "server.key", "--client-allowed-keys", "friend.pub") as (endpoint, _):
        with join(endpoint, server_key=public["server"], secret_key="friend.key") as friend:
            until(friend, lambda view: view.me)
        stranger = functools.partial(Client, endpoint, server_key=public["server"], secret_key="stranger.key")
        await_log("not on the allowed list", lambda: refusal(TimeoutError, lambda: stranger(timeout=0.3)))
        assert "key" in refusal(TimeoutError, lambda: Client(endpoint, timeout=0.3))
    assert Path("log").read_text().count('"join"') == 1


def another_user() -> None:
    def try_as_nobody() -> None:
        if not (child := os.fork()):
            os.setuid(NOBODY)
            with contextlib.suppress(TimeoutError):
                Client(endpoint, timeout=0.5)
            os._exit(0)
        os.waitpid(child, 0)

    with server() as (endpoint, _):
        await_log("another user", try_as_nobody)
        with join(endpoint) as client:
            assert client.player == 0


globals()[sys.argv[1]]()
