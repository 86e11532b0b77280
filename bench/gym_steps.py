"""Plays in dragnet.gym the episodes that library.c plays, and prints their steps and seconds of processor time."""

import time

import numpy

from dragnet.gym import EvaderEnv

SEEDS = 40


def main() -> None:
    env, throttle = EvaderEnv("chase", ticks_per_step=6), numpy.array([1, 0, 0])
    started, steps = time.process_time(), 0
    for seed in range(1, SEEDS + 1):
        env.reset(seed=seed)
        # The reset took a step, and so does the one that ends the episode.
        steps += 2
        while not any(env.step(throttle)[2:4]):
            steps += 1
    print(steps, time.process_time() - started)


if __name__ == "__main__":
    main()
