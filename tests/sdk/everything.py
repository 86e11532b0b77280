"""everything.py ROLE: a service that declares every public table of its role, and reads all that there are."""
import sys

import dragnet
from dragnet._layout import layout_of
from dragnet._public import PUBLIC_TABLES

role = sys.argv[1]
tables = {title.split(".")[1]: dict[int, row] if layout_of(row).is_keyed else list[row]
          for title, row in PUBLIC_TABLES.items() if title.startswith(role + ".")}
reads = tuple(title for title in PUBLIC_TABLES if not title.startswith(role + "."))


def tick(self, frame):
    for title in reads:
        frame.columns(title)


dragnet.serve(type("Everything", (getattr(dragnet, role.title()),),
                   {"__annotations__": tables, "reads": reads, "tick": tick}))
