"""The least NPC service that carries a chase (proto/npc.md): officers drive to their goal, and pull up by it.

It keeps no traffic or pedestrians, rams and shoots no one, and remembers nothing.

    dragnet run sdk/examples/standstill.yaml --service 'npc=dragnet-python sdk/examples/minimal_npc.py'
"""
import cmath
import math

from dragnet import Action, Body, Brief, BriefFlag, City, Control, Frame, Npc, Setting, Task, serve

IDLE_TASKS = Task.PARK, Task.PATROL, Task.LEAVE
PULL_UP, CLOSE, LOOK_AHEAD, SLOWING, CORNER_SPEED = 4.0, 25, 8, 4, 6


def next_point(city: City, car: Body, goal: complex, layer: int) -> complex:
    """The goal if it is close and in sight; otherwise the next bend on the way to it."""
    if abs(goal - car.position) < CLOSE and city.can_see(car.position, goal):
        return goal
    here, there = city.nearest_road(car.position, car.layer), city.nearest_road(goal, layer)
    route = city.route(here, there, one_way=False) if here and there else []
    return next((point for point in route if abs(point - car.position) > LOOK_AHEAD), goal)


class MinimalNpc(Npc):
    speed = Setting(20.0, 0, 50, "m/s", "How fast officers drive")

    def tick(self, frame: Frame) -> None:
        for brief in frame.briefs.values():
            car = frame.bodies.get(brief.car)
            if car and car.link == brief.id and brief.task not in IDLE_TASKS:
                self.controls[brief.id] = self.drive(frame.city, brief, car)

    def drive(self, city: City, brief: Brief, car: Body) -> Control:
        goal, layer = brief.goal, brief.goal_layer
        if brief.flags & BriefFlag.RADIO:
            goal, layer = brief.target_position, brief.target_layer
        point = next_point(city, car, goal, layer)
        bearing = cmath.phase((point - car.position) / car.heading)
        wanted = min(self.speed if abs(bearing) < 0.3 else CORNER_SPEED,
                     math.sqrt(CORNER_SPEED ** 2 + 2 * SLOWING * abs(point - car.position)),
                     math.sqrt(2 * SLOWING * max(abs(goal - car.position) - PULL_UP, 0)))
        too_fast = abs(car.velocity) >= wanted
        stick = complex(min(max(2 * bearing, -1), 1), 0 if too_fast else 1)
        return Control(brief.id, stick, brake=255 if too_fast else 0, actions=Action.SIREN)


if __name__ == "__main__":
    serve(MinimalNpc)
