# wanderers.py
from dataclasses import dataclass

from dragnet import BodyKind, Control, Frame, Npc, Request, RequestType, Setting, serve, u32


@dataclass
class Walker:
    id: u32
    goal: complex


class Wanderers(Npc):
    count = Setting(5, 0, 100, "count", "How many people wander")
    walkers: dict[int, Walker]

    def tick(self, frame: Frame) -> None:
        for slot in range(self.count):
            body = frame.bodies.get(self.person_id(slot))
            if not body:
                self.requests.append(Request(RequestType.ADD, self.person_id(slot), position=complex(slot, 0),
                                             kind=BodyKind.PEDESTRIAN))
                continue
            walker = self.walkers.setdefault(body.id, Walker(body.id, body.position))
            if abs(walker.goal - body.position) < 1:
                walker.goal += complex(frame.random("x", slot, frame.tick), frame.random("y", slot, frame.tick)) * 20
            self.controls[body.id] = Control(body.id, stick=(walker.goal - body.position) / 20)


serve(Wanderers)
