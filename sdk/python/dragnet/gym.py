"""A Gymnasium environment, in which the agent is the evader. See docs/learning.md."""
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy
from numpy.typing import ArrayLike

from ._engine import Engine
from ._policy import CHOICES, OBSERVATION_SIZE, Observation, check_agent, keys_of

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("dragnet.gym needs Gymnasium 1.0 or later: install the SDK with its extra, `gym`",
                              name=error.name) from error

__all__ = ["EvaderEnv"]

REWARDS = {"escape": 1.0, "respray": 1.0, "cooling": 1.0, "arrest": -1.0, "death": -1.0}
SEEDS = 1 << 63


def assignment(key: str, value: object) -> str:
    if isinstance(value, numpy.generic):
        value = value.item()
    return f"{key}={os.fspath(value) if isinstance(value, (str, os.PathLike)) else json.dumps(value)}"


class EvaderEnv(gymnasium.Env[Observation, ArrayLike]):
    """An episode is one player's first chase. `overrides` are as for `--set`."""

    def __init__(self, scenario: str | os.PathLike[str] = "chase", overrides: Mapping[str, object] | None = None,
                 player: int = 0, ticks_per_step: int = 6, render_mode: None = None) -> None:
        check_agent(player, ticks_per_step)
        if render_mode is not None:
            raise ValueError("the environment draws nothing: to watch a policy, run it with serve_policy")
        self.observation_space = gymnasium.spaces.Box(-1, 1, (OBSERVATION_SIZE,), numpy.float32)
        self.action_space = gymnasium.spaces.MultiDiscrete([len(keys) for keys in CHOICES])
        self._engine = Engine(os.fsencode(scenario), [assignment(*each) for each in (overrides or {}).items()], player)
        self._ticks_per_step, self._ticks_left = ticks_per_step, 0

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Observation, dict[str, Any]]:
        """Plays the world of `dragnet run --seed SEED`, from the first step at which the player is in it."""
        super().reset(seed=seed)
        seed = int(self.np_random.integers(SEEDS)) if seed is None else seed % SEEDS
        self._engine.reset(seed)
        self._ticks_left = self._engine.duration
        while self._ticks_left > self._ticks_per_step:
            observation = self._advance(0)
            if observation.any():
                return observation, {"seed": seed}
        self._ticks_left = 0
        raise ValueError("the scenario ends before the player has a step to take")

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._ticks_left:
            raise gymnasium.error.ResetNeeded("no episode is under way: call reset")
        observation = self._advance(keys_of(action))
        if outcome := self._engine.chase_end():
            self._ticks_left = 0
            return observation, REWARDS.get(outcome, 0.0), True, False, {"outcome": outcome}
        return observation, 0.0, False, not self._ticks_left, {}

    def close(self) -> None:
        self._ticks_left = 0
        self._engine.close()

    def _advance(self, keys: int) -> Observation:
        ticks = min(self._ticks_per_step, self._ticks_left)
        self._engine.step(keys, ticks)
        self._ticks_left -= ticks
        return self._engine.observe()


gymnasium.register("Dragnet/Evader-v0", "dragnet.gym:EvaderEnv")
