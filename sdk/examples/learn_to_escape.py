"""Learns to get away from the stock police, by the cross-entropy method. It needs numpy and Gymnasium, and no more.

    python learn_to_escape.py          learns, and writes weights.npy
    dragnet ab --b-service 'players=python learn_to_escape.py weights.npy' ...     judges what it learned
"""
import functools
import sys

import numpy
from numpy.typing import NDArray

from dragnet import Observation, named, serve_policy

Weights = NDArray[numpy.float64]

OVERRIDES = {"players.0.stars": 1, "traffic.cars": 0, "traffic.pedestrians": 0}
ROUNDS, CANDIDATES, KEPT, EPISODES = 8, 24, 5, 4
TEST_SEEDS = range(1, 101)
WEIGHTS = 11


def policy(weights: Weights, observation: Observation) -> tuple[int, int, int]:
    """The pedals and the wheel each follow a weighted sum. Left and right are treated alike."""
    view = named(observation)
    walls, road = numpy.sqrt(view["walls"]), view["road"]
    pedal = weights[:4] @ (1, 3 * view["speed_ahead"], walls[0], view["seen"])
    wheel = weights[4:] @ (*(walls[1:5] - walls[:-5:-1]), 20 * road["left"], road["going_left"], view["speed_left"])
    return 1 if pedal > 0 else 2, 0 if abs(wheel) < 0.1 else 1 if wheel > 0 else 2, 0


def learn() -> None:
    from dragnet.gym import EvaderEnv
    env = EvaderEnv("chase", OVERRIDES)

    def play(weights: Weights, seed: int) -> tuple[bool, float]:
        """Whether it got away, and a score. Escapes are rare at first, so time unseen and speed count a little."""
        observation, _ = env.reset(seed=seed)
        hints = []
        while True:
            observation, reward, terminated, truncated, _ = env.step(policy(weights, observation))
            view = named(observation)
            hints.append((1 - view["seen"]) / 2 + view["speed_ahead"])
            if terminated or truncated:
                return reward > 0, reward + float(numpy.mean(hints))

    random = numpy.random.default_rng(1)
    mean, spread = numpy.zeros(WEIGHTS), numpy.ones(WEIGHTS)
    before = sum(play(random.normal(mean, spread), seed)[0] for seed in TEST_SEEDS)
    for number in range(ROUNDS):
        candidates = random.normal(mean, spread, (CANDIDATES, WEIGHTS))
        seeds = random.integers(TEST_SEEDS.stop, 1 << 31, EPISODES).tolist()
        scores = numpy.array([[play(weights, seed)[1] for seed in seeds] for weights in candidates]).mean(axis=1)
        best = candidates[scores.argsort()[-KEPT:]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        print(f"round {number + 1}: mean score {scores.mean():.2f}", flush=True)
    after = sum(play(mean, seed)[0] for seed in TEST_SEEDS)
    print(f"Escapes in {len(TEST_SEEDS)} chases that it did not learn from: {before} at first, {after} now")
    numpy.save("weights.npy", mean)


if __name__ == "__main__":
    if sys.argv[1:]:
        serve_policy(functools.partial(policy, numpy.load(sys.argv[1])))
    else:
        learn()
