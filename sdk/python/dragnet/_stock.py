"""What the services that have a stock one underneath share. Their loop is the C SDK's, which calls back."""
import ctypes
import functools
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from ._layout import Block
from ._library import load_library
from ._link import EXIT_SERVICE, EXIT_USAGE, leave, prepare_process
from ._session import print_traceback


class Bytes(ctypes.Structure):
    _fields_ = [("bytes", ctypes.c_void_p), ("size", ctypes.c_size_t), ("rows", ctypes.c_uint32)]


@functools.cache
def stock_library() -> ctypes.CDLL:
    """sdk/stock/stock.h has the contracts."""
    library = load_library("libdragnet-stock.so.0")
    for function in library.stock_table, library.stock_own_table, library.stock_city, library.stock_load:
        function.restype = Bytes
    return library


def as_block(lent: Bytes) -> Block:
    return Block(lent.rows, ctypes.string_at(lent.bytes, lent.size))


def public_block(title: str) -> Block:
    return as_block(stock_library().stock_table(title.encode()))


def give_up(error: BaseException) -> NoReturn:
    """An exception cannot pass through C, and ctypes would carry on without it."""
    print_traceback(error)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(EXIT_SERVICE)


def run_stock(role: str, serve: Callable[[ctypes.CDLL], int]) -> None:
    try:
        library = stock_library()
    except ImportError as error:
        leave(EXIT_USAGE, str(error))
    prepare_process(role)
    # Python's own handler would wait for the next callback.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if code := serve(library):
        sys.exit(code)
