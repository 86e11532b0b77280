"""A service's process: its socket, and the loop that feeds requests to its session."""
import contextlib
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

import zmq

from . import _wire as wire
from ._service import Service
from ._session import LARGEST_FRAME, Session

EXIT_USAGE, EXIT_SERVICE = 2, 4
KEY_LENGTH = 40
HELLO_AGAIN_MS, PROBE_SECONDS, DEAD_LINK_MS = 1000, 1, 10000

Socket = zmq.Socket[bytes]


def leave(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def read_secret_key(path: str) -> bytes:
    """Z85 has `#` among its digits, so a line is a comment only if it is no key."""
    lines = [line.split() for line in Path(path).read_text("utf-8-sig", "replace").splitlines()]
    keys = [words[0] for words in lines if words and (len(words[0]) == KEY_LENGTH or words[0][0] != "#")]
    if [len(key) for key in keys] != [KEY_LENGTH]:
        raise ValueError(f"{path}: expected one secret key of 40 characters, as `dragnet keygen` writes")
    return keys[0].encode()


def use_keys(socket: Socket) -> None:
    server_key, secret_path = os.environ.get("DRAGNET_SERVER_KEY"), os.environ.get("DRAGNET_SECRET_KEY")
    if server_key is None and secret_path is None:
        return
    if server_key is None or secret_path is None:
        leave(EXIT_USAGE, "DRAGNET_SERVER_KEY and DRAGNET_SECRET_KEY are needed together")
    if len(server_key) != KEY_LENGTH:
        leave(EXIT_USAGE, "DRAGNET_SERVER_KEY is not a key of 40 characters")
    secret = read_secret_key(secret_path)
    socket.set(zmq.CURVE_SERVERKEY, server_key.encode())
    socket.set(zmq.CURVE_PUBLICKEY, zmq.curve_public(secret))
    socket.set(zmq.CURVE_SECRETKEY, secret)


def connect(socket: Socket, endpoint: str) -> Socket:
    """Gives a socket that has a message if the orchestrator turns the connection down."""
    socket.set(zmq.MAXMSGSIZE, LARGEST_FRAME)
    if identity := os.environ.get("DRAGNET_IDENTITY"):
        socket.set(zmq.ROUTING_ID, identity.encode())
    if endpoint.startswith("tcp:"):
        socket.set(zmq.RCVTIMEO, HELLO_AGAIN_MS)
        # The kernel finds a dead link. ZeroMQ's heartbeats wait behind a long message, and take it for one.
        socket.set(zmq.TCP_KEEPALIVE, 1)
        socket.set(zmq.TCP_KEEPALIVE_IDLE, PROBE_SECONDS)
        socket.set(zmq.TCP_KEEPALIVE_INTVL, PROBE_SECONDS)
        socket.set(zmq.TCP_MAXRT, DEAD_LINK_MS)
    refusals = socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL)
    try:
        use_keys(socket)
        socket.connect(endpoint)
    except ValueError as error:
        leave(EXIT_USAGE, str(error))
    except (OSError, zmq.ZMQError) as error:
        leave(EXIT_USAGE, f"cannot connect to {endpoint}: {error}")
    return refusals


def converse(session: Session, socket: Socket, refusals: Socket) -> str:
    """Answers requests until told to stop. Gives the cause, if the orchestrator refused the service."""
    reply = session.hello
    while True:
        # If the link is down the reply is lost, and the orchestrator starts a new session.
        with contextlib.suppress(zmq.Again):
            socket.send_multipart(reply, zmq.DONTWAIT)
        try:
            header, *parts = socket.recv_multipart()
        except zmq.Again:
            if refusals.poll(0):
                return "its key is missing, or is not on the allowed list"
            reply = session.hello
            continue
        request = wire.Request.FromString(header)
        if request.HasField("stop"):
            return str(request.stop.refusal)
        reply = session.answer(request, parts)


def prepare_process(role: str) -> str:
    """Gives the orchestrator's address."""
    endpoint = os.environ.get("DRAGNET_ENDPOINT")
    if not endpoint:
        leave(EXIT_USAGE, f"This is a service of a Dragnet cluster, which the orchestrator starts:\n"
                          f"  dragnet run --service '{role}=dragnet-python {sys.argv[0]}'")
    # Standard output is a pipe to the orchestrator, which shows each line as it comes.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    return endpoint


def serve_from_python(service: type[Service]) -> None:
    session = Session(service)
    endpoint = prepare_process(service._role)
    context: zmq.Context[Socket] = zmq.Context()
    socket = context.socket(zmq.DEALER)
    try:
        refusal = converse(session, socket, connect(socket, endpoint))
    finally:
        context.destroy(linger=0)
    if refusal:
        leave(EXIT_SERVICE, f"the orchestrator refused this service: {refusal}")
