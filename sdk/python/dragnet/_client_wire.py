"""The messages of the clients' protocol."""
from ._descriptor import messages

globals().update(messages("_client_wire.desc", "client"))
