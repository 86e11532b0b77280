"""A whole police in one file, which passes the checker of docs/rules.md. Most of its numbers are fixed at the defaults.

It is plainer than the stock police: units make straight for the player and do not box them in, strips lie only dead
ahead, a stuck unit is not replaced, and it gives `why` no reasons.

    dragnet ab --b-service 'police=dragnet-python sdk/examples/short_police.py'
"""
from collections.abc import Iterator
from dataclasses import dataclass

from dragnet import (ArrestCause, Body, BodyFlag, BodyKind, Brief, BriefFlag, Crime, Event, EventType, Frame, Harm,
                     Police, Profile, Request, RequestType, RoadSpot, Setting, Sighting, StarsCause, Suspect, Task,
                     Unit, is_officer, player_id, player_of, serve, u8, u32)

CRIME_HEAT = dict(zip(Crime, (2, 5, 15, 15, 18, 30, 45, 45, 50, 70, 80, 80, 80, 200)))
STAR_HEAT, MOST_HEAT = (50, 180, 550), 875
# By stars.
LOSE_SECONDS, UNITS, FINES = (0, 30, 37.5, 45), (0, 1, 2, 4), (0, 100, 200, 400)
PROFILES = Profile.LEAVE, Profile.TAIL, Profile.RAM, Profile.SHOOT


@dataclass
class File:
    """What the police keep to themselves about a player."""
    id: u32
    start: complex
    next_unit: int = 0
    next_strip: int = 0
    standing_ticks: int = 0
    on_foot: bool = False
    seen_entering_garage: bool = False


@dataclass
class Charge:
    player: u32
    crime: u8
    victim: u32
    until: int


@dataclass
class Duty:
    """The same about a unit: whom it was called for and when, and when it began its task."""
    id: u32
    player: int = -1
    called: int = 0
    since: int = 0


def stars_at(heat: float) -> int:
    return sum(heat >= least for least in STAR_HEAT)


def in_view(frame: Frame, point: complex) -> bool:
    """U2: whether a player sees any of a car there, or will in the coming step."""
    return any(frame.city.can_see(player.position + player.velocity * frame.step * moved, point + corner)
               for player in frame.players if abs(player.position - point) < 205
               for moved in (0, 1) for corner in (0, 3, -3, 3j, -3j))


def hidden_spot(frame: Frame, centre: complex, farthest: float, key: int) -> RoadSpot | None:
    spots = frame.city.road_spots(centre, 152, farthest)
    first = int(frame.random("spot", key, frame.tick) * len(spots))
    return next((spot for spot in spots[first:] + spots[:first]
                 if not in_view(frame, spot.position) and not frame.near(spot.position, 10)), None)


def impacts(frame: Frame) -> Iterator[tuple[Body, Body]]:
    """H4: each car that ran into something, and what it hit."""
    for event in frame.sim_events:
        if event.type == EventType.COLLISION and event.a != event.b and max(event.a, event.b) > 3:
            ids = (event.actor, event.target) if event.a > event.b else (event.target, event.actor)
            car, other = map(frame.bodies.get, ids)
            if car and other and car.kind >= BodyKind.CAR:
                yield car, other


def deeds(frame: Frame, body: Body) -> Iterator[tuple[Crime, int, float]]:
    """H2: a player's crimes in the last step, each with its victim and, if scripted, its Heat."""
    crashes = [other for car, other in impacts(frame) if car.link == body.id]
    for other in crashes:
        by_kind = Crime.RUN_OVER, Crime.RUN_OVER_OFFICER, Crime.RUN_OVER, Crime.HIT_CAR, Crime.RAM_POLICE
        yield by_kind[other.kind], other.id, 0
    for event in frame.sim_events:
        victim, officer = event.target, is_officer(event.target)
        if event.actor != body.id:
            continue
        if event.type == EventType.SCRIPTED_HEAT:
            yield Crime.SCRIPTED, 0, event.a
        elif event.type == EventType.PUNCH and victim:
            yield Crime.PUNCH_OFFICER if officer else Crime.PUNCH, victim, 0
        elif event.type == EventType.SHOT:
            yield Crime.SHOOT_OFFICER if officer else Crime.SHOOT, victim, 0
        elif event.type == EventType.ENTERED and event.a:
            is_theirs = frame.bodies[victim].kind == BodyKind.POLICE_CAR
            yield Crime.STEAL_POLICE_CAR if is_theirs else Crime.STEAL_CAR, victim, 0
        elif event.type == EventType.WRECKED and (crashes or not body.link):
            yield Crime.WRECK_CAR, victim, 0
        elif event.type == EventType.DOWN and event.a and (crashes or event.kind in (Harm.SHOT, Harm.PUNCH)):
            yield Crime.KILL_OFFICER if officer else Crime.KILL, victim, 0


class ShortPolice(Police):
    sight_reach = Setting(80.0, 0, 1000, "m", "How far an officer sees")
    cool_delay = Setting(10.0, 0, 600, "s", "Time unseen before Heat starts to fall")
    dispatch_interval = Setting(5.0, 0, 600, "s", "Time between one unit and the next")

    sightings: list[Sighting]
    files: dict[int, File]
    charges: list[Charge]
    duties: dict[int, Duty]
    last_unit: int

    def tick(self, frame: Frame) -> None:
        self.charges = [charge for charge in self.charges if charge.until > frame.tick]
        for gone in [suspect for suspect in self.suspects.values() if suspect.id not in frame.bodies]:
            self.set_heat(frame, gone, 0, StarsCause.LEAVE)
            del self.suspects[gone.id], self.files[gone.id]
        officers = [officer for unit in self.units.values() if unit.task != Task.LEAVE
                    for officer in map(frame.bodies.get, self.crew(unit))
                    if officer and not officer.flags & BodyFlag.DOWN]
        for body in frame.players:
            self.judge(frame, body, [officer for officer in officers if self.is_near(frame, officer, body)])
        for unit in list(self.units.values()):
            self.review(frame, unit)
        for body in frame.players:
            self.staff(frame, body, self.suspects[body.id])
        self.keep_patrols(frame)
        self.keep_strips(frame)
        for unit in self.units.values():
            self.brief(frame, unit)

    def report(self, what: EventType, player: int, place: complex, *numbers: float, kind: int = 0, actor: int = 0,
               target: int = 0) -> None:
        self.events.append(Event(what, kind, player, actor, target, place, *numbers))

    # Heat, sight and arrests.

    def is_near(self, frame: Frame, officer: Body, body: Body) -> bool:
        return (abs(body.position - officer.position) <= self.sight_reach
                and frame.city.can_see(officer.position, body.position, officer.layer, body.layer))

    def judge(self, frame: Frame, body: Body, near: list[Body]) -> None:
        suspect = self.suspects.setdefault(body.id, Suspect(body.id))
        file = self.files.setdefault(body.id, File(body.id, body.position))
        watchers = [officer for officer in near if abs(body.position - officer.position) <= 25
                    or ((body.position - officer.position) / officer.heading).real >= 0]
        news = [self.charge(frame, suspect, body, *deed, bool(watchers)) for deed in deeds(frame, body)]
        if near and body.link and frame.bodies[body.link].link == body.id and abs(body.velocity) > 9:
            spot = frame.city.nearest_road(body.position, body.layer)
            if spot and abs(spot.position - body.position) < 20 and abs(body.velocity) > spot.road.limit + 9:
                news.append(self.charge(frame, suspect, body, Crime.SPEEDING, 0, 0, True))
        self.respray(frame, suspect, file, body, bool(watchers))
        self.look(suspect, body, watchers if suspect.stars else [])
        if suspect.seen or any(news):
            suspect.known_position, suspect.known_velocity = body.position, body.velocity
            suspect.known_layer, suspect.unseen_ticks, file.on_foot = body.layer, 0, not body.link
            suspect.cool_ticks = frame.ticks(self.cool_delay)
            suspect.lose_ticks = frame.ticks(LOSE_SECONDS[suspect.stars])
        elif suspect.stars:
            self.run_clocks(frame, suspect)
        if not suspect.stars:
            suspect.heat = max(suspect.heat - frame.step, 0)
        self.arrest(frame, suspect, file, body, watchers)

    def set_heat(self, frame: Frame, suspect: Suspect, heat: float, cause: StarsCause) -> None:
        stars = stars_at(heat)
        if stars != suspect.stars:
            place = frame.bodies[suspect.id].position if suspect.id in frame.bodies else suspect.known_position
            self.report(EventType.STARS, player_of(suspect.id), place, suspect.stars, stars, kind=cause)
        if not suspect.stars:
            self.files[suspect.id].next_unit = frame.tick + frame.ticks(2)
        suspect.heat, suspect.stars, suspect.seen = heat, stars, suspect.seen and stars > 0

    def charge(self, frame: Frame, suspect: Suspect, body: Body, crime: Crime, victim: int, amount: float,
               seen: bool) -> bool:
        """H1, H3. Gives whether the police now know where the player is."""
        if any((old.player, old.crime, old.victim) == (body.id, crime, victim) for old in self.charges):
            return False
        if crime not in (Crime.SHOOT, Crime.SHOOT_OFFICER, Crime.SCRIPTED):
            self.charges.append(Charge(body.id, crime, victim, frame.tick + frame.ticks(10)))
        amount, stars = CRIME_HEAT.get(crime, amount), suspect.stars
        heat = min(max(suspect.heat + amount, STAR_HEAT[0] if seen and crime != Crime.HIT_CAR else 0), MOST_HEAT)
        self.report(EventType.CRIME, player_of(body.id), body.position, amount, heat, seen, kind=crime, target=victim)
        self.set_heat(frame, suspect, heat, StarsCause.CRIME)
        return suspect.stars > stars or (seen and suspect.stars > 0)

    def respray(self, frame: Frame, suspect: Suspect, file: File, body: Body, seen: bool) -> None:
        for event in frame.sim_events:
            if event.type == EventType.GARAGE_ENTERED and event.target == body.link:
                file.seen_entering_garage = seen
            elif event.type == EventType.REPAINTED and event.target == body.link and suspect.heat:
                self.report(EventType.RESPRAY, player_of(body.id), body.position, not file.seen_entering_garage)
                if not file.seen_entering_garage:
                    self.set_heat(frame, suspect, 0, StarsCause.RESPRAY)

    def look(self, suspect: Suspect, body: Body, watchers: list[Body]) -> None:
        self.sightings += [Sighting(body.id, officer.id) for officer in watchers]
        if watchers and not suspect.seen:
            self.report(EventType.SEEN, player_of(body.id), body.position, actor=watchers[0].id)
        elif suspect.seen and not watchers:
            self.report(EventType.UNSEEN, player_of(body.id), suspect.known_position)
        suspect.seen = bool(watchers)

    def run_clocks(self, frame: Frame, suspect: Suspect) -> None:
        suspect.unseen_ticks += 1
        if suspect.unseen_ticks >= suspect.lose_ticks:
            self.set_heat(frame, suspect, 0, StarsCause.ESCAPE)
        elif suspect.unseen_ticks > suspect.cool_ticks:
            self.set_heat(frame, suspect, max(suspect.heat - 20 * frame.step, STAR_HEAT[0]), StarsCause.COOLING)

    def arrest(self, frame: Frame, suspect: Suspect, file: File, body: Body, watchers: list[Body]) -> None:
        is_held = (suspect.stars == 1 and not body.link and abs(body.velocity) < 0.5
                   and any(abs(officer.position - body.position) <= 6 for officer in watchers))
        file.standing_ticks = file.standing_ticks + 1 if is_held else 0
        fall = next((event for event in frame.sim_events if event.type == EventType.DOWN and event.target == body.id),
                    None)
        if not fall and file.standing_ticks <= frame.ticks(3):
            return
        spawn = min(frame.city.spawns, key=lambda spawn: abs(spawn - body.position), default=file.start)
        if fall and not (suspect.stars and is_officer(fall.actor)):
            self.requests.append(Request(RequestType.RESPAWN, body.id, position=spawn))
            self.set_heat(frame, suspect, 0, StarsCause.DEATH)
            return
        cause = ArrestCause.STANDING if not fall else ArrestCause.SHOT if fall.kind == Harm.SHOT else ArrestCause.CAR
        self.requests.append(Request(RequestType.ARREST, body.id, position=spawn, amount=FINES[suspect.stars],
                                     kind=cause, flags=suspect.stars))
        self.set_heat(frame, suspect, 0, StarsCause.ARREST)

    # Units and strips.

    def crew(self, unit: Unit) -> list[int]:
        return [self.person_id(2 * (unit.id % 500_000) + seat) for seat in range(unit.crew)]

    def add_unit(self, position: complex, heading: complex, layer: int, task: Task, stars: int = 0) -> Unit:
        self.last_unit += 1
        number = self.last_unit
        unit = Unit(number, self.car_id(number % 500_000), -1, position, task, Profile.PATROL, 2 if stars == 3 else 1)
        self.units[number], self.duties[number] = unit, Duty(number)
        self.requests.append(Request(RequestType.ADD, unit.car, 0, position, heading, kind=BodyKind.POLICE_CAR,
                                     flags=BodyFlag.TUNED if stars == 3 else 0, layer=layer))
        self.requests += [Request(RequestType.ADD, officer, unit.car, position, heading, kind=BodyKind.OFFICER,
                                  layer=layer) for officer in self.crew(unit)]
        return unit

    def release(self, frame: Frame, unit: Unit) -> None:
        if unit.player >= 0:
            self.report(EventType.RELEASE, unit.player, frame.bodies[unit.car].position, actor=unit.id)
        unit.player, unit.task, unit.profile, self.duties[unit.id].since = -1, Task.LEAVE, Profile.LEAVE, frame.tick

    def review(self, frame: Frame, unit: Unit) -> None:
        """U6, U7: releases a unit that is lost or has no one to chase, and removes one whose time has come."""
        car, duty = frame.bodies.get(unit.car), self.duties[unit.id]
        bodies = [body for body in map(frame.bodies.get, [unit.car, *self.crew(unit)]) if body]
        if car and unit.task != Task.LEAVE:
            is_lost = car.flags & BodyFlag.OCCUPIED or any(body.flags & BodyFlag.DOWN for body in bodies[:2])
            if is_lost or (unit.player >= 0 and player_id(unit.player) not in self.suspects):
                self.release(frame, unit)
            return
        if car:
            waited = (frame.tick - duty.since) * frame.step
            is_due = waited >= 20 or all(abs(player.position - car.position) > 300 for player in frame.players)
            if car.flags & BodyFlag.OCCUPIED or not is_due or (
                    waited < 60 and any(in_view(frame, body.position) for body in bodies)):
                return
        self.requests += [Request(RequestType.REMOVE, body.id) for body in bodies]
        if duty.player >= 0:
            self.report(EventType.UNIT_REMOVED, duty.player, car.position if car else unit.goal, actor=unit.id)
        del self.units[unit.id], self.duties[unit.id]

    def staff(self, frame: Frame, body: Body, suspect: Suspect) -> None:
        """U1, U2, U8: gives a player as many units as their stars call for."""
        player, file, goal = player_of(body.id), self.files[body.id], suspect.known_position
        units = [unit for unit in self.units.values() if unit.player == player]
        for spare in sorted(units, key=lambda unit: self.duties[unit.id].called)[UNITS[suspect.stars]:]:
            self.release(frame, spare)
        if len(units) >= UNITS[suspect.stars] or frame.tick < file.next_unit:
            return
        unit = next((unit for unit in self.units.values() if unit.profile == Profile.PATROL
                     and Sighting(body.id, self.crew(unit)[0]) in self.sightings), None)
        if unit:
            self.report(EventType.RECRUIT, player, frame.bodies[unit.car].position, actor=unit.id)
        elif spot := hidden_spot(frame, body.position, 248, body.id):
            faces_away = spot.road.lanes_backward and ((goal - spot.position) / spot.direction).real < 0
            heading = -spot.direction if faces_away else spot.direction
            unit = self.add_unit(spot.position, heading, spot.road.layer, Task.RESPOND, suspect.stars)
            self.report(EventType.DISPATCH, player, spot.position, goal.real, goal.imag, unit.crew, actor=unit.id)
        else:
            file.next_unit = frame.tick + frame.ticks(0.5)
            return
        unit.player, unit.task, unit.profile = player, Task.RESPOND, PROFILES[suspect.stars]
        self.duties[unit.id] = Duty(unit.id, player, frame.tick, frame.tick)
        file.next_unit = frame.tick + frame.ticks(self.dispatch_interval)

    def keep_patrols(self, frame: Frame) -> None:
        if frame.tick == 0:
            for post in frame.setup.posts:
                self.add_unit(post.position, post.heading, 0, Task.PARK)
        is_short = sum(unit.task == Task.PATROL for unit in self.units.values()) < frame.setup.patrols
        if is_short and frame.tick % 10 == 1 and frame.players and (
                spot := hidden_spot(frame, frame.players[0].position, 500, 0)):
            self.add_unit(spot.position, spot.direction, spot.road.layer, Task.PATROL)

    def keep_strips(self, frame: Frame) -> None:
        """N1, N2. A strip has the id of the player whom it is for."""
        fleeing = {body.id: body for body in frame.players if self.suspects[body.id].stars == 3}
        for strip in frame.strips.values():
            runner = fleeing.get(strip.id)
            if not runner or ((strip.position - runner.position) / runner.heading).real < -5:
                self.requests.append(Request(RequestType.LIFT_STRIP, strip.id))
        for body in fleeing.values():
            speed, file = abs(body.velocity), self.files[body.id]
            if (speed <= 8 or not body.link or frame.bodies[body.link].link != body.id or body.id in frame.strips
                    or frame.tick < file.next_strip):
                continue
            ahead = body.position + body.velocity / speed * min(max(5 * speed, 65), 245)
            spot = frame.city.nearest_road(ahead, body.layer)
            if spot and abs(spot.position - ahead) < 4 and abs(along := (body.velocity / spot.direction).real) > 7:
                heading = spot.direction if along > 0 else -spot.direction
                self.requests.append(Request(RequestType.LAY_STRIP, body.id, body.id, spot.position, heading,
                                             spot.road.half_width, layer=body.layer))
                file.next_strip = frame.tick + frame.ticks(15)

    def direct(self, frame: Frame, unit: Unit, car: Body, suspect: Suspect) -> None:
        """U3 to U5. All that it knows of the player is in `suspect`."""
        duty, known = self.duties[unit.id], suspect.known_position
        unit.profile = PROFILES[suspect.stars]
        if bool(car.flags & BodyFlag.TUNED) != (suspect.stars == 3):
            self.requests.append(Request(RequestType.TUNE, car.id, flags=car.flags ^ BodyFlag.TUNED))
        if suspect.stars > 1 and any(rammer.id == car.id and suspect.id in (other.id, other.link)
                                     for rammer, other in impacts(frame)):
            self.report(EventType.RAM, unit.player, car.position, actor=unit.id)
        if suspect.seen:
            unit.task, unit.goal = Task.PURSUE, known
        elif unit.task != Task.SEARCH and abs(car.position - known) < 15:
            places = [spot.position for spot in frame.city.road_spots(known, 60, 150)] or [known]
            unit.task, duty.since = Task.SEARCH, frame.tick
            unit.goal = places[int(frame.random("search", unit.id, frame.tick) * len(places))]
            self.report(EventType.SEARCH, unit.player, car.position, actor=unit.id)
        elif unit.task != Task.SEARCH or not suspect.unseen_ticks or frame.tick - duty.since >= frame.ticks(15):
            unit.task, unit.goal = Task.RESPOND, known

    def brief(self, frame: Frame, unit: Unit) -> None:
        suspect = self.suspects[player_id(unit.player)] if unit.player >= 0 else Suspect(0)
        if suspect.id:
            unit.goal = unit.goal if unit.task == Task.SEARCH else suspect.known_position
            if car := frame.bodies.get(unit.car):
                self.direct(frame, unit, car, suspect)
        for seat, officer in enumerate(self.crew(unit)):
            flags = (BriefFlag.DRIVER * (seat == 0) | BriefFlag.RADIO * suspect.seen
                     | BriefFlag.SEES * (Sighting(suspect.id, officer) in self.sightings)
                     | BriefFlag.ON_FOOT * (suspect.id in self.files and self.files[suspect.id].on_foot))
            self.briefs[officer] = Brief(officer, unit.car, unit.id, suspect.id, suspect.known_position,
                                         suspect.known_velocity, unit.goal, suspect.known_layer, suspect.known_layer,
                                         unit.task, unit.profile, flags=flags)


if __name__ == "__main__":
    serve(ShortPolice)
