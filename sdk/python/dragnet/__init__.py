"""Write a Dragnet service: subclass a role, write `tick`, and call `serve`. Only the names here are public."""
from ._city import Barrier, City, Garage
from ._client import Arrest, Client, ClientRefused, Key, Ticket, View
from ._codes import (Action, ArrestCause, BodyFlag, BodyKind, Bot, BoxPlace, BriefFlag, Crime, EventType, Harm,
                     Profile, Refusal, RequestType, StarsCause, StepAction, Task, is_officer, player_id, player_of)
from ._frame import Frame
from ._layout import i8, u8, u16, u32
from ._own import OwnCrime, OwnEvent, OwnMetric
from ._policy import Observation, named, serve_policy
from ._public import (AirUnit, Body, Brief, Control, Event, Input, Pocket, Reason, Request, RoadblockCar, RoutePoint,
                      Sighting, Strip, Suspect, Unit)
from ._roads import Road, RoadSpot
from ._serve import serve
from ._service import Npc, Players, Police, Setting, Sim
from ._setup import Player, Post, Setup, Step
from ._stock_police import StockPolice

__all__ = [
    "serve", "Sim", "Police", "Npc", "Players", "Setting", "Frame", "i8", "u8", "u16", "u32",
    "StockPolice", "serve_policy", "Observation", "named", "OwnCrime", "OwnEvent", "OwnMetric",
    "Client", "ClientRefused", "Key", "Ticket", "View", "Arrest",
    "Barrier", "City", "Garage", "Road", "RoadSpot", "Setup", "Player", "Post", "Step",
    "Body", "Brief", "Control", "Event", "Input", "Pocket", "Reason", "Request", "RoutePoint", "Sighting", "Strip",
    "Suspect", "Unit", "AirUnit", "RoadblockCar",
    "Action", "ArrestCause", "BodyFlag", "BodyKind", "Bot", "BoxPlace", "BriefFlag", "Crime", "EventType", "Harm",
    "Profile", "Refusal", "RequestType", "StarsCause", "StepAction", "Task", "is_officer", "player_id", "player_of",
]
