"""The interface between the airframe and one gear contact."""

import copy
from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple

import msgspec

from game.aircraft.gear_config import ContactConfig
from game.common.coordinates import ZERO, Vector
from game.physics.physics_world import Body, PhysicsSpace
from game.physics.pose import Pose
from game.world.ground import Ground
from game.world.surface_materials import SURFACE_MATERIALS


class ContactSnapshot(msgspec.Struct, frozen=True, gc=False):
    name: str
    load_n: float = 0.0
    rotation_deg: float = 0.0  # increases when rolling forward, and never wraps
    compression_deg: float = 0.0  # of the leg's hinge
    bend_deg: float = 0.0  # permanent deformation, in addition to compression_deg
    steer_deg: float = 0.0  # positive turns the aircraft right
    stress: float = 0.0  # recent peak load / limit load, for a contact that has a limit
    ski_pitch_deg: float = 0.0  # tip up, relative to the fuselage
    sinkage_m: float = 0.0  # of a ski below the snow's surface, or of a tyre below the water's
    spray: float = 0.0  # thrown by a tyre that skims water, from 0 to 1


class ContactPatch:
    """Where a contact meets the ground, as of its latest update."""

    # The crash that touching water causes, if the contact does not float. None while it skims.
    water_crash: Literal["water", "tyre_dig_in"] | None = "water"

    def __init__(self) -> None:
        self.load_n = 0.0
        self.clearance_m = 0.0  # negative while touching
        self.surface = SURFACE_MATERIALS["grass"]

    def release_deflection(self) -> None:
        """Release any elastic force along the ground."""


class SavedContact[State](NamedTuple):
    state: State
    patch: ContactPatch


class GearContact[State](ABC):
    """All that changes in flight is in `state`, `patch` and `bodies`, so that it can be saved."""

    state: State
    patch: ContactPatch
    bodies: tuple[Body, ...] = ()
    mass_kg = 0.0  # of `bodies`
    can_castor = False  # set by the flight model; False keeps a tail wheel locked to the steering
    gear_extension = 0.0  # of retractable wheels, from 0 (raised) to 1; set by the simulation

    def __init__(self, config: ContactConfig) -> None:
        self.config = config

    @property
    def extended_position_m(self) -> Vector:
        """The hub's position in body axes with no load."""
        return self.config.position_m

    def compute_mass_moment(self, reference_mass_kg: float) -> Vector:
        """The sum of position × mass over `bodies`, divided by `reference_mass_kg`."""
        return ZERO

    @abstractmethod
    def attach_bodies(
        self, space: PhysicsSpace, fuselage: Body, centre_m: Vector, first_layer: int
    ) -> None:
        """Create `bodies`, each with its own collision layer bit from `first_layer` upward.

        `centre_m` is the aircraft's centre of mass in the frame of `fuselage`.
        """

    @abstractmethod
    def set_centre(self, centre_m: Vector) -> None:
        """Update the attachment after the `centre_m` of attach_bodies has changed."""

    @abstractmethod
    def apply_ground_forces(
        self, ground: Ground, pose: Pose, brake: float, steering: float
    ) -> None:
        """Sample the ground under this contact, and apply its forces for one tick."""

    @abstractmethod
    def take_snapshot(self) -> ContactSnapshot: ...

    def enter_flight_mode(self) -> None:
        """Called when the ground goes out of range and apply_ground_forces stops being called."""
        self.patch.load_n = 0.0

    def read_joints(self) -> None:  # noqa: B027
        """Update `state` from the joints, on a tick without apply_ground_forces."""

    @property
    def is_on_water(self) -> bool:
        """Whether water is supporting this contact."""
        return False

    @property
    def is_damaged(self) -> bool:
        return False

    @property
    def is_collapsed(self) -> bool:
        return False

    def apply_damage(self) -> None:  # noqa: B027
        """Apply a hard landing's damage."""

    def save_state(self) -> SavedContact[State]:
        return SavedContact(copy.copy(self.state), copy.copy(self.patch))

    def restore_state(self, saved: SavedContact[State]) -> None:
        self.state, self.patch = copy.copy(saved.state), copy.copy(saved.patch)


type AnyContact = GearContact[Any]
