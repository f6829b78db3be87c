"""The immutable state of one tick, read by rendering, audio, the HUD and the pilots."""

import math

import msgspec

from game.aircraft.engine import EngineState
from game.aircraft.engine_health import EngineWarning
from game.aircraft.forces import Airflow
from game.aircraft.structural_parts import PRIMARY_PARTS_MASK
from game.common.coordinates import ZERO, Quaternion, Vector, compute_bearing_deg, wrap_angle_deg
from game.common.math_utils import clamp_value
from game.physics.debris_field import PartPose
from game.physics.gear.contact import ContactSnapshot
from game.physics.gear.nose_wheel import WARNING_STRESS
from game.physics.pose import Pose
from game.sim.part_poses import interpolate_attitude, interpolate_part_poses
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3
from game.world.surface_materials import SurfaceName
from game.world.weather.weather import CLEAR_VISIBILITY_M, STANDARD_TEMPERATURE_C

MIN_FLOW_ANGLE_SPEED_MPS = 0.5  # below this airspeed, aoa_deg and slip_deg are noise


class Snapshot(msgspec.Struct, frozen=True, gc=False):
    t: float = 0.0
    east_m: float = 0.0  # of the aircraft file's origin
    north_m: float = 0.0
    alt_m: float = 0.0
    agl_m: float = 0.0
    clearance_m: float = 0.0  # of the lowest wheel: 0 when standing
    v_east_mps: float = 0.0
    v_north_mps: float = 0.0
    v_up_mps: float = 0.0
    attitude: Quaternion = (1.0, 0.0, 0.0, 0.0)  # rotates body axes into world axes
    heading_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    pitch_rate_dps: float = 0.0  # about the body's axes, signed as the controls are
    roll_rate_dps: float = 0.0
    yaw_rate_dps: float = 0.0
    airspeed_mps: float = 0.0
    aoa_deg: float = 0.0
    slip_deg: float = 0.0  # positive when moving toward the right wing
    load_g: float = 1.0  # aerodynamic force along the body's up axis / weight
    stall: float = 0.0  # the horn sounds above 0; the wing has stalled at 1
    wind_mps: Vector = ZERO  # local wind velocity, in world axes
    mass_kg: float = 0.0
    throttle: float = 0.0
    engine_state: EngineState = "running"
    rpm: float = 0.0  # of the propeller; engine_state says whether the engine drives it
    reverse: float = 0.0
    flaps: float = 0.0  # actual position, 0..1
    air_brake: float = 0.0
    brake: float = 0.0
    parking_brake: bool = False
    trim: float = 0.0
    aileron_deg: float = 0.0  # positive rolls right: the right aileron is up
    elevator_deg: float = 0.0  # positive pitches up: its trailing edge is up
    rudder_deg: float = 0.0  # positive yaws right: its trailing edge is to the right
    flaps_deg: float = 0.0
    contacts: tuple[ContactSnapshot, ...] = ()  # in the order of GearConfig.list_contacts
    wheels_down: int = 0  # the number of contacts that bear load
    surface: SurfaceName = "grass"  # last sampled while near the ground
    crashed: bool = False
    fuel_fraction: float = 1.0  # of a full tank; always 1 if fuel is not simulated
    indicated_airspeed_mps: float = 0.0  # what the dial and the HUD show
    damage: float = 0.0  # of the worst structural part: 0 is none, 1 is failed
    damaged_parts: int = 0  # a mask of PART_BITS; it includes the failed parts
    failed_parts: int = 0
    load_warning: float = 0.0  # 0 well within the structural limit, 1 at it, and more past it
    speed_warning: float = 0.0  # likewise, for the never-exceed speed
    flap_warning: float = 0.0  # likewise, for the flap limit
    cg_forward_m: float = 0.0  # the centre of gravity, from the aircraft file's origin
    fuel_kg: float = 0.0  # 0 if fuel is not simulated
    engine_spool: float = 0.0  # the throttle after the engine's lag
    engine_power_loss: float = 0.0  # fraction of the commanded power lost to a failure or a misfire
    engine_warning: EngineWarning = "none"
    is_cranking: bool = False
    is_realistic: bool = False  # the flight model, which selects the airspeed dial's markings
    mud: float = 0.0  # on the airframe, from 0 to 1
    dust: float = 0.0
    detached_parts: tuple[PartPose, ...] = ()
    on_water: bool = False  # whether water supports any gear contact
    gear_down: bool = False  # the selected position of retractable wheels
    gear_extension: float = 0.0  # their actual position: 0 is raised, and 1 is lowered
    planing: float = 0.0  # the fraction of the floats' load that dynamic lift carries
    water_drag_n: float = 0.0
    is_aground: bool = False  # a keel touches the bed or the land
    is_tied: bool = False  # at a dock; elsewhere on water, `parking_brake` means at anchor
    paddle: float = 0.0  # the input, while it has an effect
    in_cloud: bool = False  # fog included
    visibility_m: float = CLEAR_VISIBILITY_M
    precipitation: float = 0.0  # from 0 to 1
    is_snowing: bool = False  # whether `precipitation` is snow
    temperature_c: float = STANDARD_TEMPERATURE_C  # of the outside air
    wetness: float = 0.0  # of the ground below, from 0 to 1
    ice: float = 0.0  # on the airframe, from 0 to 1
    landing_light: bool = False
    air_density_kg_m3: float = SEA_LEVEL_DENSITY_KG_M3

    @property
    def position(self) -> Vector:
        return self.east_m, self.north_m, self.alt_m

    @property
    def ground_speed_mps(self) -> float:
        return math.hypot(self.v_east_mps, self.v_north_mps)

    @property
    def wheels_alt_m(self) -> float:
        return self.alt_m - self.agl_m + self.clearance_m

    @property
    def is_engine_running(self) -> bool:
        return self.engine_state == "running"

    @property
    def is_nose_wheel_strained(self) -> bool:
        return any(contact.stress > WARNING_STRESS for contact in self.contacts)

    @property
    def is_broken_up(self) -> bool:
        return bool(self.failed_parts & PRIMARY_PARTS_MASK)

    @property
    def is_on_all_wheels(self) -> bool:
        return self.wheels_down > 0 and self.wheels_down >= len(self.contacts)

    @property
    def wheel_load_n(self) -> tuple[float, ...]:
        """The load on each of `contacts`."""
        return tuple([contact.load_n for contact in self.contacts])

    def get_contact(self, name: str) -> ContactSnapshot:
        """Return the contact called `name`, or one with all values zero if there is none."""
        for contact in self.contacts:
            if contact.name == name:
                return contact
        return ContactSnapshot(name)


MotionFields = tuple[*Vector, float, float, *Vector, Quaternion, *Vector, *Vector, *Vector]


def compute_motion_fields(pose: Pose, air: Airflow, clearance_m: float) -> MotionFields:
    """Return the Snapshot fields from east_m to slip_deg, which apply to any moving body."""
    airspeed_mps, degrees = math.hypot(air.s, air.u, air.w), math.degrees
    has_airflow = airspeed_mps > MIN_FLOW_ANGLE_SPEED_MPS
    return (
        *pose.position,
        air.agl_m,
        max(clearance_m, 0.0),
        *pose.velocity,
        pose.attitude,
        compute_bearing_deg(pose.forward_axis[0], pose.forward_axis[1]),
        degrees(math.asin(clamp_value(pose.forward_axis[2]))),
        degrees(math.atan2(-pose.right_axis[2], pose.up_axis[2])),
        degrees(air.angular_velocity[0]),
        degrees(air.angular_velocity[1]),
        -degrees(air.angular_velocity[2]),
        airspeed_mps,
        degrees(math.atan2(-air.w, air.u)) if has_airflow else 0.0,
        degrees(math.asin(clamp_value(air.s / airspeed_mps))) if has_airflow else 0.0,
    )


_FIELDS = msgspec.structs.fields(Snapshot)
_FLOAT_FIELD_NAMES = [field.name for field in _FIELDS if field.type is float]
_VECTOR_FIELD_NAMES = [field.name for field in _FIELDS if field.type == Vector]


def _interpolate_contact(
    earlier: ContactSnapshot, later: ContactSnapshot, fraction: float
) -> ContactSnapshot:
    remainder = 1.0 - fraction
    return ContactSnapshot(
        later.name,
        earlier.load_n * remainder + later.load_n * fraction,
        earlier.rotation_deg * remainder + later.rotation_deg * fraction,
        earlier.compression_deg * remainder + later.compression_deg * fraction,
        earlier.bend_deg * remainder + later.bend_deg * fraction,
        earlier.steer_deg + wrap_angle_deg(later.steer_deg - earlier.steer_deg) * fraction,
        earlier.stress * remainder + later.stress * fraction,
        earlier.ski_pitch_deg * remainder + later.ski_pitch_deg * fraction,
        earlier.sinkage_m * remainder + later.sinkage_m * fraction,
        earlier.spray * remainder + later.spray * fraction,
    )


def interpolate_snapshots(earlier: Snapshot, later: Snapshot, fraction: float) -> Snapshot:
    """Interpolate linearly from `earlier` (`fraction` 0) to `later` (`fraction` 1)."""
    remainder = 1.0 - fraction
    blended = {
        name: getattr(earlier, name) * remainder + getattr(later, name) * fraction
        for name in _FLOAT_FIELD_NAMES
    }
    for name in _VECTOR_FIELD_NAMES:
        pairs = zip(getattr(earlier, name), getattr(later, name), strict=True)
        blended[name] = tuple([a * remainder + b * fraction for a, b in pairs])
    contacts = [
        _interpolate_contact(earlier.get_contact(contact.name), contact, fraction)
        for contact in later.contacts
    ]
    turn_deg = wrap_angle_deg(later.heading_deg - earlier.heading_deg)
    blended["heading_deg"] = (earlier.heading_deg + turn_deg * fraction) % 360.0
    roll_deg = wrap_angle_deg(later.roll_deg - earlier.roll_deg)
    blended["roll_deg"] = wrap_angle_deg(earlier.roll_deg + roll_deg * fraction)
    blended["attitude"] = interpolate_attitude(earlier.attitude, later.attitude, fraction)
    if parts := later.detached_parts:
        blended["detached_parts"] = interpolate_part_poses(earlier.detached_parts, parts, fraction)
    return msgspec.structs.replace(later, **blended, contacts=tuple(contacts))
