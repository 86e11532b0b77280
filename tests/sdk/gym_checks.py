"""The checks of dragnet.gym, which gym_test.c runs one at a time: gym_checks.py NAME."""
import itertools
import subprocess
import sys
import unittest
import warnings
from pathlib import Path

import gymnasium
import numpy
from gymnasium.utils.env_checker import check_env

from dragnet import named
from dragnet.gym import EvaderEnv

ID = "Dragnet/Evader-v0"
SMALL = {"city.size": 600, "duration": 8, "traffic.cars": 20, "traffic.pedestrians": 10}
IDLE, FORWARD = (0, 0, 0), (1, 0, 0)
expect = unittest.TestCase()


def scene(player, rest="", buildings="[]"):
    Path("scene.yaml").write_text(
        f"map: {{roads: [{{points: [[-900, 0], [900, 0]]}}], buildings: {buildings}, spawns: [[0, -8]]}}\n"
        f"players: [{player}]\n{rest}")
    return EvaderEnv(Path("scene.yaml"))


def finish(env, action):
    """The last step of an episode, and how many it had."""
    env.reset(seed=1)
    for count in itertools.count(1):
        _, reward, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            return count, (reward, terminated, truncated, info)


def gymnasium_accepts_it():
    warnings.simplefilter("error")
    check_env(gymnasium.make(ID, overrides=SMALL).unwrapped)


def endings():
    wanted = "{at: [0, -8], script: [{do: heat, amount: 60}]}"
    assert finish(scene(wanted, "posts: [{at: [-20, -6]}]"), IDLE)[1] == (-1, True, False, {"outcome": "arrest"})
    env = scene(wanted, "police: {units_one: 0, cool_delay: 500}")
    assert finish(env, IDLE)[1] == (1, True, False, {"outcome": "escape"})
    expect.assertRaises(gymnasium.error.ResetNeeded, env.step, IDLE)
    # Of 33 ticks, reset takes 6, and the last step has 3.
    assert finish(scene(wanted, "duration: 1.1"), IDLE) == (5, (0, False, True, {}))


def only_what_a_player_sees():
    def view(rest, buildings="[]"):
        return named(scene("{at: [0, 0], heading: 90, car: true}", rest, buildings).reset(seed=1)[0])

    post = "posts: [{at: [-30, 100]}]\n"
    clear = view(post)
    assert clear["police"]["present"].tolist() == [1, 0, 0, 0, 0, 0]
    numpy.testing.assert_allclose(clear["police"][0].tolist(), (1, 0.5, 0.15, 0, 0, 1), atol=0.001)
    assert clear["in_car"] == clear["car_health"] == clear["heading_north"] == 1
    wall = "[[[-50, 40], [50, 40], [50, 50], [-50, 50]]]"
    assert view(post, wall) == view("", wall)
    numpy.testing.assert_allclose(view(post, wall)["walls"][::4], (0.4, 1, 1, 1), atol=0.001)
    assert view(post + "police: {player_sight: 90}") == view("posts: [{at: [0, 210]}]") == view("")


def vector_forms():
    single = EvaderEnv(overrides=SMALL)
    for mode in "sync", "async":
        envs = gymnasium.make_vec(ID, 2, mode, overrides=SMALL)
        envs.reset(seed=5)
        single.reset(seed=6)
        # Past the end of the first episodes, after which each is reset by a step.
        over, ends = False, 0
        for _ in range(50):
            observations, _, terminated, truncated, _ = envs.step(numpy.array([FORWARD] * 2))
            assert (observations[1] == (single.reset() if over else single.step(FORWARD))[0]).all()
            assert (observations[0] != observations[1]).any()
            over = terminated[1] or truncated[1]
            ends += over
        assert ends and named(observations)["walls"].shape == (2, 16)
        envs.close()


def restless(observation):
    """Hangs on every bit of the observation, so that any difference grows."""
    mixed = int(observation.view(numpy.uint32).sum())
    return 1, mixed % 3, mixed % 5 if mixed % 7 == 0 else 0


def a_service_observes_the_same():
    Path("agent.py").write_text(
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        "from dragnet import serve_policy\nfrom gym_checks import restless\n"
        "log = open('seen', 'wb', 0)\n"
        "serve_policy(lambda observation: (log.write(observation), restless(observation))[1], ticks_per_step=4)")
    subprocess.run(["dragnet", "run", "chase", "--seed=3", "--no-report", "--check=chain",
                    *[f"--set={key}={value}" for key, value in SMALL.items()],
                    f"--service=players={sys.executable} -B agent.py"], check=True)
    env = EvaderEnv(overrides=SMALL, ticks_per_step=4)
    observation, seen, over = env.reset(seed=3)[0], [], [False]
    while not any(over):
        seen.append(observation)
        observation, _, *over, _ = env.step(restless(observation))
    assert len(seen) > 10 and named(numpy.array(seen))["police"]["present"].any()
    assert Path("seen").read_bytes() == numpy.array(seen).tobytes()


def mistakes_are_named():
    expect.assertRaisesRegex(ValueError, "did you mean", EvaderEnv, overrides={"police.sight_raech": 5})
    expect.assertRaisesRegex(ValueError, "no player 1", EvaderEnv, player=1)
    expect.assertRaisesRegex(ValueError, "ticks_per_step", EvaderEnv, ticks_per_step=0)
    expect.assertRaisesRegex(ValueError, "ends before", scene("{join: 5}", "duration: 1").reset)
    env = EvaderEnv(overrides=SMALL)
    env.reset()
    for action in 1, (0, 0), (0, 3, 0), (-1, 0, 0), (0.5, 0, 0):
        expect.assertRaisesRegex(ValueError, "an action is", env.step, action)
    env.close()
    env.close()
    expect.assertRaises(ValueError, env.reset)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
