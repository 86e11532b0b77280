# helicopter.py
from dragnet import EventType, Frame, Police, serve


class Helicopter(Police):
    def tick(self, frame: Frame) -> None:
        for event in frame.sim_events:
            if event.type == EventType.SCRIPTED_HEAT:
                print("player", event.player, "did something at tick", frame.tick)


serve(Helicopter)
