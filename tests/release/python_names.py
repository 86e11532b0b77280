"""Prints the Python SDK's public names: each with its codes, or with its fields in their order."""
import dataclasses
import enum

import dragnet

for name in dragnet.__all__:
    thing = getattr(dragnet, name)
    if isinstance(thing, enum.EnumMeta):
        print(name, *(f"{word}={member.value}" for word, member in thing.__members__.items()))
    elif dataclasses.is_dataclass(thing):
        print(name, *(f"{place}:{field.name}" for place, field in enumerate(dataclasses.fields(thing))))
    else:
        print(name)
