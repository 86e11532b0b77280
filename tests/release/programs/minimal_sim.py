"""The least sim that carries a chase (proto/sim.md): bodies follow their controls, and nothing collides.

    dragnet run sdk/examples/standstill.yaml --service 'sim=dragnet-python sdk/examples/minimal_sim.py'
"""
import cmath
import math

from dragnet import (Action, Body, BodyFlag, BodyKind, Control, Event, EventType, Frame, Refusal, Request,
                     RequestType, Setting, Sim, player_of, serve)

BRAKING, DRAG, REVERSE_SPEED, GRIP, TURN_RADIUS, RUN_SPEED = 9, 0.6, 10, 10, 4.5, 6


def is_car(body: Body) -> bool:
    return body.kind >= BodyKind.CAR


class MinimalSim(Sim):
    top_speed = Setting(40.0, 1, 100, "m/s", "A car's top speed")
    acceleration = Setting(3.3, 0, 20, "m/s2", "A car's acceleration")

    def tick(self, frame: Frame) -> None:
        placed = set()
        for requests in frame.player_requests, frame.police_requests, frame.npc_requests:
            for request in sorted(requests, key=lambda request: request.id):
                self.apply(request)
                if request.type in (RequestType.ADD, RequestType.TELEPORT, RequestType.ARREST):
                    placed.add(request.id)
        controls = dict([*frame.player_controls.items(), *frame.npc_controls.items()])
        for body in self.bodies.values():
            if is_car(body) and not placed & {body.id, body.link}:
                self.drive(body, controls.get(body.link or body.id, Control(0, brake=255)), frame.step)
            elif not is_car(body) and body.id not in placed:
                self.act(body, controls.get(body.id, Control(0)), frame.step)
        for body in self.bodies.values():
            if body.link and not is_car(body):
                car = self.bodies[body.link]
                body.position, body.heading, body.velocity = car.position, car.heading, car.velocity

    def report(self, what: EventType, body: Body, kind: int = 0, *numbers: float) -> None:
        self.events.append(Event(what, kind, player_of(body.id), body.id, 0, body.position, *numbers))

    def refuse(self, request: Request, cause: Refusal) -> None:
        self.events.append(Event(EventType.REFUSED, cause, player_of(request.id), request.id, a=request.type))

    def apply(self, request: Request) -> None:
        body = self.bodies.get(request.id)
        if request.type == RequestType.ADD and body:
            self.refuse(request, Refusal.OCCUPIED)
        elif request.type == RequestType.ADD:
            self.add(request)
        elif not body:
            self.refuse(request, Refusal.UNKNOWN)
        elif request.type == RequestType.REMOVE:
            self.remove(body, request)
        elif request.type == RequestType.HEAT:
            self.report(EventType.SCRIPTED_HEAT, body, 0, request.amount)
        elif request.type == RequestType.TELEPORT:
            moved = self.bodies.get(body.link, body)
            moved.position, moved.velocity = request.position, 0j
            self.report(EventType.TELEPORTED, body)
        elif request.type == RequestType.ARREST:
            spawn = request.position
            self.report(EventType.ARREST, body, request.kind, spawn.real, spawn.imag, request.flags, request.amount)
            self.get_out(body)
            body.position, body.velocity = spawn, 0j
        elif request.type == RequestType.TUNE:
            body.flags = body.flags & ~BodyFlag.TUNED | request.flags & BodyFlag.TUNED
        else:
            self.refuse(request, Refusal.FORBIDDEN)

    def add(self, request: Request) -> None:
        body = self.bodies[request.id] = Body(request.id, request.position, request.heading,
                                              request.heading * request.amount, 0, request.kind, request.flags)
        if car := self.bodies.get(request.other):
            body.link, car.link = car.id, car.link or body.id
            car.flags |= BodyFlag.OCCUPIED if body.kind == BodyKind.PLAYER else 0
        if body.kind == BodyKind.PLAYER:
            self.report(EventType.JOINED, body)

    def remove(self, body: Body, request: Request) -> None:
        if body.flags & BodyFlag.OCCUPIED:
            self.refuse(request, Refusal.OCCUPIED)
            return
        for person in [other for other in self.bodies.values() if other.link == body.id] if is_car(body) else [body]:
            self.get_out(person)
        if body.kind == BodyKind.PLAYER:
            self.report(EventType.LEFT, body)
        del self.bodies[body.id]

    def get_out(self, person: Body) -> None:
        if car := self.bodies.get(person.link):
            self.events.append(Event(EventType.EXITED, 0, player_of(person.id), person.id, car.id, car.position))
            person.link, person.position = 0, car.position + 1.5j * car.heading
            car.link = 0 if car.link == person.id else car.link
            if not any(other.link == car.id and other.kind == BodyKind.PLAYER for other in self.bodies.values()):
                car.flags &= ~BodyFlag.OCCUPIED

    def drive(self, car: Body, control: Control, step: float) -> None:
        speed, throttle = (car.velocity / car.heading).real, control.stick.imag
        slowing = BRAKING * control.brake / 255 if control.brake or throttle else DRAG
        speed = math.copysign(max(abs(speed) - slowing * step, 0), speed) + self.acceleration * throttle * step
        speed = min(max(speed, -REVERSE_SPEED), self.top_speed)
        curvature = control.stick.real * GRIP / max(speed * speed, GRIP * TURN_RADIUS)
        car.heading = cmath.rect(1, cmath.phase(car.heading) + speed * curvature * step)
        car.velocity = car.heading * speed
        car.position += car.velocity * step

    def act(self, person: Body, control: Control, step: float) -> None:
        if person.link and control.actions & Action.EXIT:
            self.get_out(person)
        elif not person.link:
            person.velocity = control.stick / max(abs(control.stick), 1) * RUN_SPEED
            person.heading = control.stick / abs(control.stick) if control.stick else person.heading
            person.position += person.velocity * step


if __name__ == "__main__":
    serve(MinimalSim)
