"""What an agent observes and does, and a policy as a players service."""
import ctypes
import itertools
from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

from ._stock import give_up, run_stock

Observation = NDArray[numpy.float32]

# As dragnet_observation, in engine/dragnet.h.
SIGHT = numpy.dtype([(name, "f4") for name in ("present", "ahead", "left", "going_ahead", "going_left", "is_car")])
OWN_STATE = ("in_car", "speed_ahead", "speed_left", "heading_east", "heading_north", "health", "car_health",
             "punctured", "stars", "seen")
OBSERVATION = numpy.dtype([*[(name, "f4") for name in OWN_STATE], ("walls", "f4", 16), ("road", SIGHT),
                           ("garage", SIGHT), ("strip", SIGHT), ("police", SIGHT, 6), ("traffic", SIGHT, 4)])
OBSERVATION_SIZE = OBSERVATION.itemsize // 4

# The key of each choice in an action: none, up or down; none, left or right; none, handbrake, use, punch or shoot.
CHOICES = ((0, 1, 2), (0, 4, 8), (0, 128, 16, 32, 64))
KEYS: dict[tuple[int, ...], int] = {action: sum(keys[choice] for keys, choice in zip(CHOICES, action))
                                    for action in itertools.product(*[range(len(keys)) for keys in CHOICES])}


def named(observation: Observation) -> Any:
    """The same numbers by name, such as `named(observation)["police"]["ahead"]`. It takes a batch too."""
    return observation.view(OBSERVATION)[..., 0]


def keys_of(action: ArrayLike) -> int:
    try:
        return KEYS[tuple(numpy.asarray(action).tolist())]
    except (KeyError, TypeError):
        raise ValueError(f"an action is three whole numbers, below 3, 3 and 5, and cannot be {action!r}") from None


def check_agent(player: int, ticks_per_step: int) -> None:
    for name, value, least in ("player", player, 0), ("ticks_per_step", ticks_per_step, 1):
        if not isinstance(value, int) or not least <= value < 1 << 31:
            raise ValueError(f"{name} must be a whole number, {least} or more, and cannot be {value!r}")


def serve_policy(policy: Callable[[Observation], ArrayLike], *, player: int = 0, ticks_per_step: int = 6,
                 behaviour: int = 1) -> None:
    """Serves the stock players, with one played by the policy just as in `dragnet.gym`.

    One process plays many worlds in turn, so the action must depend on the observation alone.
    """
    check_agent(player, ticks_per_step)

    @ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.POINTER(ctypes.c_float * OBSERVATION_SIZE))  # type: ignore[misc]
    def decide(observation: Any) -> int:
        try:
            return keys_of(policy(numpy.frombuffer(observation.contents, numpy.float32).copy()))
        except BaseException as error:
            give_up(error)

    run_stock("players", lambda library: int(
        library.stock_serve_players(decide, player, ticks_per_step, b"policy", behaviour)))
