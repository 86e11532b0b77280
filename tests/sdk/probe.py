"""A police that prints the city's answers to random questions, and the SDK's numbers, for a test to check."""
import itertools

import dragnet
from dragnet import Frame, Police, serve


class Probe(Police):
    def tick(self, frame: Frame) -> None:
        def point(*keys):
            return complex(int(frame.random("x", *keys) * 900) - 450.25, int(frame.random("y", *keys) * 900) - 450.25)

        city = frame.city
        for number in range(300):
            start = point("start", number)
            end = start + point("end", number) / 4
            here, there = city.nearest_road(start), city.nearest_road(end)
            route = city.route(here, there, one_way=False)
            assert abs(route[0] - here.position) < 0.01 and abs(route[-1] - there.position) < 0.01
            for before, after in itertools.pairwise(route):
                middle = (before + after) / 2
                assert abs(city.nearest_road(middle).position - middle) < 0.01
            print("look", start.real, start.imag, end.real, end.imag, int(city.can_see(start, end)),
                  abs(here.position - start))
        for event in dragnet.EventType:
            print("event", event.value, event.name.lower())
        for event, kinds in ("CRIME", "Crime"), ("STARS", "StarsCause"), ("ARREST", "ArrestCause"), ("DOWN", "Harm"):
            for kind in getattr(dragnet, kinds):
                print("kind", dragnet.EventType[event].value, kind.value, kind.name.lower())


serve(Probe)
