# helicopter.py
from dragnet import (ArrestCause, Body, BodyKind, Brief, BriefFlag, Event, EventType, Frame, Police, Profile, Request,
                     RequestType, Setting, StarsCause, Suspect, Task, Unit, player_of, serve)


class Helicopter(Police):
    cars = Setting(2, 0, 10, "count", "How many cars are sent")
    reach = Setting(10.0, 0, 100, "m", "How close an officer must be to make an arrest")

    units_sent: int  # annotated, so it is state: hashed, stored and restored like the tables

    def tick(self, frame: Frame) -> None:
        for event in frame.sim_events:
            if event.type == EventType.SCRIPTED_HEAT and event.actor not in self.suspects:
                self.suspects[event.actor] = Suspect(event.actor, heat=event.a, stars=1, seen=True)
                self.events.append(Event(EventType.STARS, StarsCause.CRIME, event.player, a=0, b=1))
        for player in frame.players:
            if suspect := self.suspects.get(player.id):
                suspect.known_position = player.position
                self.pursue(frame, player)

    def pursue(self, frame: Frame, player: Body) -> None:
        units = [unit for unit in self.units.values() if unit.player == player_of(player.id)]
        if len(units) < self.cars and frame.tick % frame.ticks(2) == 0:
            self.dispatch(frame, player)
        for unit in units:
            officer = self.person_id(unit.id)
            unit.goal = player.position
            self.briefs[officer] = Brief(
                officer, unit.car, unit.id, player.id, player.position, player.velocity, unit.goal,
                task=unit.task, profile=unit.profile, flags=BriefFlag.DRIVER | BriefFlag.RADIO)
        officers = [body for body in frame.near(player.position, self.reach) if body.kind == BodyKind.OFFICER]
        if officers and abs(player.velocity) < 10:
            self.arrest(frame, player, units)

    def dispatch(self, frame: Frame, player: Body) -> None:
        spots = [spot for spot in frame.city.road_spots(player.position, 100, 150)
                 if not frame.city.can_see(player.position, spot.position) and not frame.near(spot.position, 10)]
        if not spots:
            return
        spot = spots[int(frame.random("spot", player.id, frame.tick) * len(spots))]
        self.units_sent += 1
        unit = Unit(self.units_sent, self.car_id(self.units_sent), player_of(player.id), player.position,
                    Task.PURSUE, Profile.TAIL)
        self.units[unit.id] = unit
        self.requests += [
            Request(RequestType.ADD, unit.car, 0, spot.position, spot.direction, kind=BodyKind.POLICE_CAR),
            Request(RequestType.ADD, self.person_id(unit.id), unit.car, spot.position, kind=BodyKind.OFFICER)]
        self.events.append(Event(EventType.DISPATCH, 0, unit.player, unit.id, position=spot.position, c=1))

    def arrest(self, frame: Frame, player: Body, units: list[Unit]) -> None:
        self.requests.append(Request(RequestType.ARREST, player.id, position=frame.city.spawns[0], amount=100,
                                     kind=ArrestCause.STANDING, flags=1))
        self.events.append(Event(EventType.STARS, StarsCause.ARREST, player_of(player.id), a=1, b=0))
        del self.suspects[player.id]
        for unit in units:
            self.requests += [Request(RequestType.REMOVE, body) for body in (unit.car, self.person_id(unit.id))]
            del self.units[unit.id]


serve(Helicopter)
