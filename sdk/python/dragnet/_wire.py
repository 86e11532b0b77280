"""The messages of the services' protocol."""
from ._descriptor import messages

globals().update(messages("_wire.desc", "wire"))
