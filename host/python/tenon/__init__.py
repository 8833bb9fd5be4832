"""Game physics with every part replaceable. Start from Simulation."""

from .actors import Actor, Step
from .bodies import Body, Contact, Group
from .chunks import Chunk, Hull, Mesh, Terrain
from .errors import Error, NotFoundError, UnsupportedError
from .events import Event
from .joints import Joint
from .levels import TextMap, World
from .queries import Contents, Hit, Passage
from .ragdolls import Ragdoll
from .simulation import Checkpoint, Simulation
from .vectors import EARTH_GRAVITY, Pose, Quat, Vec3, forward
from .vehicles import Car, Dashboard, Kart, KartStatus, Vehicle, Wheel
from .walking import Move, compass_name

__all__ = [
    "EARTH_GRAVITY",
    "Actor",
    "Body",
    "Car",
    "Checkpoint",
    "Chunk",
    "Contact",
    "Contents",
    "Dashboard",
    "Error",
    "Event",
    "Group",
    "Hit",
    "Hull",
    "Joint",
    "Kart",
    "KartStatus",
    "Mesh",
    "Move",
    "NotFoundError",
    "Passage",
    "Pose",
    "Quat",
    "Ragdoll",
    "Simulation",
    "Step",
    "Terrain",
    "TextMap",
    "UnsupportedError",
    "Vec3",
    "Vehicle",
    "Wheel",
    "World",
    "compass_name",
    "forward",
]
