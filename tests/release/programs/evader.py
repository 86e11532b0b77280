"""A players service whose every player is a getaway driver. It reads no scripts, and commits no crimes: it asks
for the Heat that gives a player their `stars`. It knows only of the police that a player can see.

    dragnet run chase --service 'players=dragnet-python sdk/examples/evader.py'
"""
import cmath
import math
from dataclasses import dataclass

from dragnet import (Action, Body, BodyFlag, BodyKind, Control, Frame, Player, Players, Request, RequestType,
                     RoadSpot, Setting, player_id, serve, u32)

HEAT_FOR_STARS = 0, 100, 400, 800
REST, RETHINK, STUCK, BACK_UP = 3, 4, 1.5, 1.5  # seconds
CHOICES, CORNER_SPEED, SLOWING = 12, 7, 5


@dataclass
class Driver:
    id: u32
    next_crime: int = 0
    next_plan: int = 0
    slow_ticks: int = 0
    last_point: complex = 0j


@dataclass
class Waypoint:
    driver: u32
    position: complex


class Evader(Players):
    speed = Setting(24.0, 1, 60, "m/s", "How fast an evader drives on a straight")
    lookout = Setting(150.0, 0, 1000, "m", "How far off an evader notices the police")

    drivers: dict[int, Driver]
    waypoints: list[Waypoint]

    def tick(self, frame: Frame) -> None:
        for number, player in enumerate(frame.setup.players):
            if body := frame.bodies.get(player_id(number)):
                self.controls[body.id] = self.play(frame, player, body)
            elif frame.tick >= player.join_tick:
                self.join(frame, number, player)

    def join(self, frame: Frame, number: int, player: Player) -> None:
        position, heading, layer = player.position or 0j, player.heading, 0
        if player.position is None and (spots := frame.city.road_spots(0j, 0, math.inf)):
            spot = spots[int(frame.random("start", number) * len(spots))]
            position, heading, layer = spot.position, spot.direction, spot.road.layer
        car = self.car_id(number)
        for body, seat, kind in (car, 0, BodyKind.CAR), (player_id(number), car, BodyKind.PLAYER):
            self.requests.append(Request(RequestType.ADD, body, seat, position, heading, kind=kind, layer=layer))

    def play(self, frame: Frame, player: Player, body: Body) -> Control:
        driver = self.drivers.setdefault(body.id, Driver(body.id))
        suspect = frame.suspects.get(body.id)
        is_wanted = bool(suspect and suspect.stars)
        if is_wanted or frame.tick >= driver.next_crime:
            driver.next_crime = frame.tick + frame.ticks(REST)
            if not is_wanted:
                self.requests.append(Request(RequestType.HEAT, body.id, amount=HEAT_FOR_STARS[player.stars]))
        if not body.link:
            return self.find_car(frame, body)
        route = [waypoint for waypoint in self.waypoints if waypoint.driver == body.id]
        if frame.tick >= driver.next_plan:
            route = self.plan(frame, driver, body)
        while route and abs(route[0].position - body.position) < 5 + abs(body.velocity) / 4:
            driver.last_point = route.pop(0).position
        self.waypoints = [waypoint for waypoint in self.waypoints if waypoint.driver != body.id] + route
        return self.drive(frame, driver, body, [waypoint.position for waypoint in route])

    def find_car(self, frame: Frame, body: Body) -> Control:
        cars = [car for car in frame.near(body.position, 100)
                if car.kind == BodyKind.CAR and not car.flags & (BodyFlag.DOWN | BodyFlag.OCCUPIED)
                and frame.city.can_see(body.position, car.position, body.layer, car.layer)]
        if not cars:
            return Control(body.id)
        car = min(cars, key=lambda car: abs(car.position - body.position))
        way = car.position - body.position
        return Control(body.id, way / max(abs(way), 1), car.id, actions=Action.ENTER)

    def plan(self, frame: Frame, driver: Driver, body: Body) -> list[Waypoint]:
        """Of some routes, takes the one that keeps farthest from the police and needs no turn in the road."""
        driver.next_plan, driver.last_point = frame.tick + frame.ticks(RETHINK), body.position
        here, spots = frame.city.nearest_road(body.position, body.layer), frame.city.road_spots(body.position, 200, 300)
        if not here or not spots:
            return []
        police = [other.position for other in frame.near(body.position, self.lookout)
                  if other.kind == BodyKind.OFFICER and frame.city.can_see(body.position, other.position)]

        def worth(route: list[complex]) -> float:
            if len(route) < 2:
                return -math.inf
            room = min((abs(point - officer) for point in route[1:] for officer in police), default=0)
            turns_round = ((route[1] - route[0]) / body.heading).real < 0
            return room - 200 * turns_round

        goals: list[RoadSpot] = [spots[int(frame.random("goal", body.id, frame.tick, choice) * len(spots))]
                                 for choice in range(CHOICES)]
        best = max((frame.city.route(here, goal) for goal in goals), key=worth)
        driver.last_point = here.position
        return [Waypoint(body.id, point) for point in best[1:]]

    def drive(self, frame: Frame, driver: Driver, body: Body, route: list[complex]) -> Control:
        if not route:
            return Control(body.id, brake=255)
        speed, leg = abs(body.velocity), route[0] - driver.last_point
        # It aims at the centre line some way ahead, which takes it between the two streams of traffic.
        left = ((route[0] - body.position) / (leg or 1)).real
        aim = route[0] - leg * max(left - (6 + speed / 2) / max(abs(leg), 1), 0)
        bearing = cmath.phase((aim - body.position) / body.heading)
        steering = min(max(bearing * (2 + speed / 5), -1), 1)

        is_backing = driver.slow_ticks > frame.ticks(STUCK)
        driver.slow_ticks = (driver.slow_ticks + 1) % frame.ticks(STUCK + BACK_UP) if is_backing or speed < 1 else 0
        if is_backing:
            return Control(body.id, complex(-math.copysign(1, steering), -1))
        wanted = self.speed if abs(bearing) < 0.4 else CORNER_SPEED
        for before, point, after in zip([driver.last_point, *route], route, route[1:]):
            if before != point and abs(cmath.phase((after - point) / (point - before))) > 0.4:
                wanted = min(wanted, math.sqrt(CORNER_SPEED ** 2 + 2 * SLOWING * abs(point - body.position)))
        return Control(body.id, complex(steering, speed < wanted), brake=255 if speed > wanted + 1 else 0)


if __name__ == "__main__":
    serve(Evader)
