"""slow_link.py COMMAND...: runs a service behind a link on which its first 128 KiB take 13 s to arrive."""
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress

SLOW_PIECES, PIECE_BYTES, PIECE_SECONDS = 128, 1024, 0.1


def carry(source: socket.socket, sink: socket.socket, slow_pieces: int) -> None:
    with suppress(OSError):
        while data := source.recv(PIECE_BYTES if slow_pieces > 0 else 1 << 16):
            sink.sendall(data)
            if slow_pieces > 0 and len(data) == PIECE_BYTES:
                slow_pieces -= 1
                time.sleep(PIECE_SECONDS)


def main() -> None:
    host, port = os.environ["DRAGNET_ENDPOINT"].removeprefix("tcp://").split(":")
    listener = socket.create_server((host, 0))
    service = subprocess.Popen(
        sys.argv[1:], env={**os.environ, "DRAGNET_ENDPOINT": f"tcp://{host}:{listener.getsockname()[1]}"})
    near, far = listener.accept()[0], socket.socket()
    # Or the kernel would take in the whole map at once.
    far.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8 * PIECE_BYTES)
    far.connect((host, int(port)))
    threading.Thread(target=carry, args=(far, near, SLOW_PIECES), daemon=True).start()
    carry(near, far, 0)
    service.terminate()


if __name__ == "__main__":
    main()
