"""The rows of the public tables. The role pages in proto/ say what each column means."""
from dataclasses import dataclass

from ._layout import i8, u8, u16, u32


@dataclass(slots=True)
class Body:
    id: u32
    position: complex = 0j
    heading: complex = 1 + 0j
    velocity: complex = 0j
    link: u32 = 0
    kind: u8 = 0
    flags: u8 = 0
    layer: i8 = 0
    health: u8 = 100


@dataclass(slots=True)
class Pocket:
    id: u32
    money: u32 = 0
    loaded: u16 = 0
    spare: u16 = 0


@dataclass(slots=True)
class Strip:
    id: u32
    position: complex = 0j
    heading: complex = 1 + 0j
    half_length: float = 0
    layer: i8 = 0


@dataclass(slots=True)
class Event:
    type: u8
    kind: u8 = 0
    player: int = -1
    actor: u32 = 0
    target: u32 = 0
    position: complex = 0j
    a: float = 0
    b: float = 0
    c: float = 0
    d: float = 0


@dataclass(slots=True)
class Control:
    id: u32
    stick: complex = 0j
    target: u32 = 0
    brake: u8 = 0
    actions: u8 = 0


@dataclass(slots=True)
class Request:
    type: u8
    id: u32
    other: u32 = 0
    position: complex = 0j
    heading: complex = 1 + 0j
    amount: float = 0
    kind: u8 = 0
    flags: u8 = 0
    layer: i8 = 0


@dataclass(slots=True)
class Suspect:
    id: u32
    heat: float = 0
    unseen_ticks: u32 = 0
    cool_ticks: u32 = 0
    lose_ticks: u32 = 0
    known_position: complex = 0j
    known_velocity: complex = 0j
    known_layer: i8 = 0
    stars: u8 = 0
    seen: bool = False


@dataclass(slots=True)
class Unit:
    id: u32
    car: u32 = 0
    player: int = -1
    goal: complex = 0j
    task: u8 = 0
    profile: u8 = 0
    crew: u8 = 1


@dataclass(slots=True)
class Brief:
    id: u32
    car: u32 = 0
    unit: u32 = 0
    target: u32 = 0
    target_position: complex = 0j
    target_velocity: complex = 0j
    goal: complex = 0j
    target_layer: i8 = 0
    goal_layer: i8 = 0
    task: u8 = 0
    profile: u8 = 0
    place: u8 = 0
    flags: u8 = 0


@dataclass(slots=True)
class Sighting:
    player: u32
    officer: u32


@dataclass(slots=True)
class Reason:
    player: u32
    subject: u32 = 0
    a: float = 0
    b: float = 0
    code: u8 = 0


@dataclass(slots=True)
class RoadblockCar:
    id: u32
    roadblock: u32
    target: u32
    tick: u32
    position: complex
    heading: complex
    half_length: float
    layer: i8 = 0


@dataclass(slots=True)
class AirUnit:
    id: u32
    player: int
    position: complex
    heading: complex
    speed: float = 0
    goal: complex = 0j
    task_tick: u32 = 0
    task: u8 = 0
    legs: u8 = 0
    sees: u8 = 0


@dataclass(slots=True)
class RoutePoint:
    unit: u32
    position: complex


@dataclass(slots=True)
class Input:
    id: u32
    keys: u32


PUBLIC_TABLES: dict[str, type] = {
    "sim.bodies": Body, "sim.pockets": Pocket, "sim.strips": Strip, "sim.events": Event,
    "players.controls": Control, "players.requests": Request,
    "police.suspects": Suspect, "police.units": Unit, "police.briefs": Brief, "police.sightings": Sighting,
    "police.reasons": Reason, "police.requests": Request, "police.events": Event,
    "police.roadblock_cars": RoadblockCar, "police.air_units": AirUnit,
    "npc.controls": Control, "npc.requests": Request, "npc.routes": RoutePoint,
    "orchestrator.inputs": Input,
}

# The public tables that say what holds in one tick alone, and so start each tick empty.
FLEETING = {"events", "requests", "controls", "briefs", "sightings", "reasons", "routes"}
