"""What a scenario says of a world, apart from its map and its settings."""
import cmath
import math
from dataclasses import dataclass

from . import _wire as wire
from ._city import Point
from ._layout import read_rows, u8, u32


@dataclass(frozen=True)
class Step:
    tick: int
    action: int
    amount: float
    points: tuple[complex, ...]
    crime: int = 0  # the `kind`, if a step of Heat commits one of the scenario's crimes


@dataclass(frozen=True)
class Player:
    """`position` is None if the players service is to choose it. `heading` is a unit vector."""
    bot: int
    stars: int
    skill: float
    car: bool
    position: complex | None
    heading: complex
    speed: float
    join_tick: int
    script: tuple[Step, ...]


@dataclass(frozen=True)
class Post:
    position: complex
    heading: complex


@dataclass(frozen=True)
class Setup:
    tick_rate: int
    cars: int
    pedestrians: int
    patrols: int
    players: tuple[Player, ...]
    posts: tuple[Post, ...]


@dataclass
class WorldRow:
    tick_rate: u32
    cars: u32
    pedestrians: u32
    patrols: u32


@dataclass
class PlayerRow:
    bot: u8
    stars: u8
    placed: bool
    car: bool
    skill: float
    position: complex
    heading: float
    speed: float
    join_tick: u32
    first_step: u32
    step_count: u32


@dataclass
class StepRow:
    tick: u32
    action: u8
    amount: float
    first_point: u32
    point_count: u32


@dataclass
class CrimeRow:
    step: u32
    kind: u8


@dataclass
class PostRow:
    position: complex
    heading: float


def direction(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def read_setup(tables: wire.Tables) -> Setup:
    world, = read_rows(tables, "world", WorldRow)
    points = tuple(row.position for row in read_rows(tables, "points", Point))
    crimes = {row.step: row.kind for row in read_rows(tables, "crimes", CrimeRow)}
    steps = tuple(Step(row.tick, row.action, row.amount, points[row.first_point:row.first_point + row.point_count],
                       crimes.get(index, 0))
                  for index, row in enumerate(read_rows(tables, "steps", StepRow)))
    players = tuple(Player(row.bot, row.stars, row.skill, row.car, row.position if row.placed else None,
                           direction(row.heading), row.speed, row.join_tick,
                           steps[row.first_step:row.first_step + row.step_count])
                    for row in read_rows(tables, "players", PlayerRow))
    posts = tuple(Post(row.position, direction(row.heading)) for row in read_rows(tables, "posts", PostRow))
    return Setup(world.tick_rate, world.cars, world.pedestrians, world.patrols, players, posts)
