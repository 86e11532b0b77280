"""The part of libdragnet-engine that an environment needs. engine/dragnet.h has the contracts."""
import ctypes
import warnings
import weakref
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_char_p, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

import numpy

from ._library import load_library
from ._policy import OBSERVATION_SIZE, Observation

FAILURES = {1: ValueError, 2: MemoryError}


class Options(ctypes.Structure):
    _fields_ = [("scenario", c_char_p), ("text", c_char_p), ("overrides", POINTER(c_char_p)), ("skip_digest", c_bool)]


class Info(ctypes.Structure):
    _fields_ = [("seed", c_uint64), ("digest", c_uint64), ("ticks", c_uint32), ("duration", c_uint32),
                ("tick_rate", c_uint32), ("players", c_uint32)]


class EngineEvent(ctypes.Structure):
    _fields_ = [("type", c_char_p), ("kind", c_char_p), ("tick", c_uint32), ("player", c_int32), ("actor", c_uint32),
                ("target", c_uint32), *[(name, c_float) for name in "xyabcd"]]


class Engine:
    """A world, in which one player is ours."""

    def __init__(self, scenario: bytes, overrides: Sequence[str], player: int) -> None:
        self._library = library = load_library("libdragnet-engine.so.0")
        library.dragnet_warnings.restype = c_char_p
        self._world, self._player = c_void_p(), player
        self._error = ctypes.create_string_buffer(1024)
        texts = (c_char_p * (len(overrides) + 1))(*map(str.encode, overrides))
        self._check(library.dragnet_open(byref(Options(scenario, None, texts, True)), byref(self._world), self._error))
        self._free = weakref.finalize(self, library.dragnet_close, c_void_p(self._world.value))
        for line in library.dragnet_warnings(self._world).decode(errors="replace").splitlines():
            warnings.warn(line, stacklevel=3)
        self._check(library.dragnet_take_over(self._world, player, self._error))
        info = Info()
        self._check(library.dragnet_read_info(self._world, byref(info), self._error))
        self.duration: int = info.duration
        self._observation = numpy.zeros(OBSERVATION_SIZE, numpy.float32)
        self._observation_address = c_void_p(self._observation.ctypes.data)
        self._events, self._event_count = POINTER(EngineEvent)(), c_size_t()

    def _check(self, status: int) -> None:
        if status:
            raise FAILURES.get(status, RuntimeError)(self._error.value.decode(errors="replace"))

    def close(self) -> None:
        # The library refuses a NULL world.
        self._world = c_void_p()
        self._free()

    def reset(self, seed: int) -> None:
        self._check(self._library.dragnet_reset(self._world, c_uint64(seed), self._error))

    def step(self, keys: int, ticks: int) -> None:
        self._check(self._library.dragnet_set_keys(self._world, self._player, keys, self._error))
        self._check(self._library.dragnet_step(self._world, ticks, self._error))

    def observe(self) -> Observation:
        self._check(self._library.dragnet_observe(self._world, self._player, self._observation_address, self._error))
        return self._observation.copy()

    def chase_end(self) -> str | None:
        """Why the player lost all their stars in the last step, if they did."""
        self._check(self._library.dragnet_read_events(self._world, byref(self._events), byref(self._event_count),
                                                      self._error))
        for index in range(self._event_count.value):
            event = self._events[index]
            if event.type == b"stars" and event.player == self._player and event.b == 0:
                return str(event.kind.decode())
        return None
