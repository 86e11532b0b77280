"""Relays one TCP connection on loopback, holding every byte back for a while, as a long link would."""

import os
import select
import socket
import subprocess
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def relay(near: socket.socket, far: socket.socket, one_way_seconds: float) -> None:
    """Ends when either side does. It spins while it holds bytes, for a sleep would overshoot."""
    other = {near: far, far: near}
    for side in other:
        side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    held: deque[tuple[float, socket.socket, bytes]] = deque()
    while True:
        for side in select.select(other, [], [], 0 if held else None)[0]:
            held.append((time.perf_counter() + one_way_seconds, other[side], side.recv(1 << 20)))
        while held and held[0][0] <= time.perf_counter():
            _, side, data = held.popleft()
            if not data:
                return
            side.sendall(data)


def connect_when_listening(port: int) -> socket.socket:
    for _ in range(100):
        with suppress(ConnectionRefusedError):
            return socket.create_connection((LOOPBACK, port))
        time.sleep(0.1)
    raise RuntimeError("the orchestrator did not listen")


def serve_through_relay(service: Path, port: int, one_way_seconds: float) -> None:
    """Runs a service for the orchestrator that listens on `port`."""
    with socket.create_server((LOOPBACK, 0)) as listener, connect_when_listening(port) as orchestrator:
        endpoint = f"tcp://{LOOPBACK}:{listener.getsockname()[1]}"
        with subprocess.Popen([service], env={**os.environ, "DRAGNET_ENDPOINT": endpoint}) as process:
            with listener.accept()[0] as near, suppress(ConnectionError):
                relay(near, orchestrator, one_way_seconds)
            process.terminate()
