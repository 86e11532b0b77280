"""The numbers in the public tables: ids, kinds and flags. The role pages in proto/ say what each means."""
from enum import IntEnum

OWNERS = {"sim": 0, "players": 1, "police": 2, "npc": 3}
PERSON = 1 << 29
SLOTS, GENERATIONS = 1 << 20, 1 << 9


def body_id(role: str, person: int, slot: int, generation: int) -> int:
    if not 0 <= slot < SLOTS:
        raise ValueError(f"a body's slot is from 0 to {SLOTS - 1}, and cannot be {slot}")
    return OWNERS[role] << 30 | person | slot * GENERATIONS | generation % GENERATIONS


def player_id(player: int) -> int:
    """The id of a player's body."""
    return body_id("players", PERSON, player, 0)


def player_of(body: int) -> int:
    """The number of the player whose body has this id, or -1."""
    return body // GENERATIONS % SLOTS if body >> 29 == 3 else -1


def is_officer(body: int) -> bool:
    return body >> 29 == 5


class BodyKind(IntEnum):
    PLAYER, OFFICER, PEDESTRIAN, CAR, POLICE_CAR = range(5)


class BodyFlag(IntEnum):
    DOWN, CIVILIAN, PUNCTURED, SIREN, TUNED, OCCUPIED, IN_GARAGE = 1, 2, 4, 8, 16, 32, 64


class Action(IntEnum):
    ENTER, RIDE, EXIT, PUNCH, SHOOT, SIREN, HANDBRAKE = 1, 2, 4, 8, 16, 32, 64


class RequestType(IntEnum):
    ADD, REMOVE, TELEPORT, HEAT, ARREST, RESPAWN, TUNE, LAY_STRIP, LIFT_STRIP = range(9)


class EventType(IntEnum):
    JOINED, LEFT, REFUSED, COLLISION, PUNCH, SHOT, DOWN, WRECKED, ENTERED, EXITED = range(10)
    SCRIPTED_HEAT, TELEPORTED, GARAGE_ENTERED, REPAINTED, STRIP_LAID, STRIP_REMOVED = range(10, 16)
    PUNCTURE, ARREST, RESPAWNED = range(16, 19)
    CRIME, STARS, SEEN, UNSEEN, DISPATCH, RECRUIT, SEARCH, RELEASE, UNIT_REMOVED, RAM, RESPRAY = range(64, 75)
    HEARD, ARRIVED, ROADBLOCK, HELICOPTER = range(75, 79)


class Refusal(IntEnum):
    BLOCKED, OCCUPIED, UNKNOWN, FORBIDDEN = range(4)


class Harm(IntEnum):
    SHOT, CAR, PUNCH, WRECK = range(4)


class ArrestCause(IntEnum):
    STANDING, SHOT, CAR = range(3)


class Crime(IntEnum):
    HIT_CAR, PUNCH, STEAL_CAR, SPEEDING, RUN_OVER, SHOOT, PUNCH_OFFICER, RAM_POLICE, KILL = range(9)
    WRECK_CAR, SHOOT_OFFICER, RUN_OVER_OFFICER, STEAL_POLICE_CAR, KILL_OFFICER, SCRIPTED = range(9, 15)
    RESISTING = 15


class StarsCause(IntEnum):
    CRIME, COOLING, ESCAPE, RESPRAY, ARREST, DEATH, LEAVE = range(7)


class Task(IntEnum):
    PARK, PATROL, PURSUE, INTERCEPT, BOX, RESPOND, SEARCH, LEAVE = range(8)


class Profile(IntEnum):
    """A scenario's own follow these: each has its number in the setting `npc.profiles.NAME.number`."""
    TAIL, RAM, SHOOT, PATROL, LEAVE = range(5)


class BoxPlace(IntEnum):
    REAR, FRONT, LEFT, RIGHT = range(4)


class BriefFlag(IntEnum):
    DRIVER, SEES, RADIO, ON_FOOT = 1, 2, 4, 8


class Bot(IntEnum):
    IDLE, CITIZEN, OUTLAW, RAMPAGE, HUMAN, SCRIPT = range(6)


class StepAction(IntEnum):
    GO, HEAT, TELEPORT, STOP, ENTER, EXIT, PUNCH, SHOOT, LEAVE = range(9)
