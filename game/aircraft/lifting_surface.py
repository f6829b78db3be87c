"""The aerodynamics of one wing, tailplane or fin panel in its local airflow."""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.aircraft.component_config import BodyPosition, Length, UnitFraction
from game.aircraft.forces import Force
from game.aircraft.icing import ADDED_DRAG_COEFFICIENT, LIFT_SLOPE_LOSS, PEAK_LIFT_LOSS
from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit

# The lift curve becomes a parabola where the linear lift coefficient is within this of the peak.
PEAK_ROUNDING = 0.1
SEPARATION_RAD = math.radians(13.0)  # from the peak to a fully separated flat plate
PLATE_DRAG_COEFFICIENT = 1.4  # perpendicular to the flow
# A plate's centre of pressure, in chords behind the quarter chord: at 0 degrees, and at 180.
PLATE_ARM_CHORDS = (0.07, 0.43)
# Boundary layer losses reduce a hinge's effect by a constant factor, and more at large deflections.
HINGE_EFFICIENCY = 0.85
HINGE_SATURATION_RAD = math.radians(35.0)
HINGE_DRAG, HINGE_DRAG_EXPONENT = 1.7, 1.38  # a plain flap's drag, from its chord fraction
SEPARATED_HINGE_FRACTION = 0.8
# In a skid the trailing wing is in the fuselage's wake and stalls first. This is the fraction of
# lift_max that it loses at 90 degrees of sideslip.
SKID_LIFT_LOSS = 0.7
# The fuselage's vortex lift: the tangents of the slip angles at which it has broken down fully and
# at which that begins, and the one below which it is negligible.
VORTEX_BREAKDOWN_TANGENTS, MIN_VORTEX_TANGENT = (0.8, 0.42), 0.01
VORTEX_WING_LIFT_COEFFICIENTS = (0.85, 1.2)  # for no vortex lift, and for all of it
VORTEX_LIFT_COEFFICIENT = 4.5  # fitted so that a full slip with flaps adds half to the sink

SmallAngle = Annotated[float, Meta(ge=-20, le=20)]


class HingeConfig(
    msgspec.Struct,
    frozen=True,
    rename={
        "chord_fraction": "chord_share",
        "span_fraction": "span_share",
        "stall_retention": "kept_at_stall",
    },
):
    control: Literal["aileron", "elevator", "rudder", "flaps"]
    chord_fraction: Annotated[float, Meta(ge=0.05, le=1)]
    span_fraction: UnitFraction = 1.0
    # fraction of the hinge's lift increment that is added to the peak lift
    stall_retention: UnitFraction = 0.6


class LiftingSurfaceConfig(msgspec.Struct, frozen=True):
    """A [[realistic.surface]] table. A surface with at_m[0] > 0 is mirrored on the left."""

    name: Annotated[str, Meta(min_length=1, max_length=24)]
    kind: Literal["wing", "tail", "fin"]  # wings produce downwash; tails receive it
    at_m: BodyPosition  # aerodynamic centre
    area_m2: Annotated[float, Meta(ge=0.01, le=200)]
    chord_m: Length
    aspect_ratio: Annotated[float, Meta(ge=0.1, le=40)]  # of the whole wing, not this panel
    lift_max: Annotated[float, Meta(ge=0.3, le=4)]
    lift_min: Annotated[float, Meta(ge=-4, le=-0.3)] | None = None  # default: -lift_max
    drag: Annotated[float, Meta(ge=0, le=0.5)] = 0.01
    span_efficiency: Annotated[float, Meta(ge=0.3, le=1)] = 0.75
    moment: Annotated[float, Meta(ge=-0.3, le=0.3)] = 0.0
    zero_lift_deg: SmallAngle = 0.0
    incidence_deg: SmallAngle = 0.0
    dihedral_deg: Annotated[float, Meta(ge=-60, le=60)] = 0.0
    wash: UnitFraction = 0.0  # fraction of the area in the propeller's slipstream
    hinge: HingeConfig | None = None

    def __post_init__(self) -> None:
        if self.at_m[0] < 0:
            raise ValueError(
                f"at_m[0] must not be negative, found {self.at_m[0]:g}; "
                "give only the right-hand surface, which is mirrored"
            )


def compute_lift_slope(aspect_ratio: float) -> float:
    """Return the slope per radian, by Helmbold's formula, which also fits low aspect ratios."""
    return math.tau * aspect_ratio / (2 + math.sqrt(aspect_ratio * aspect_ratio + 4))


def compute_slip_lift(
    s: float, u: float, half_density: float, side_m2: float, wing_lift_coefficient: float
) -> Force:
    """Return the side force from the vortices in the lee of a slipping fuselage. `u` is positive.

    It grows with the square of the slip, so it leaves the small-disturbance modes unchanged. The
    wing's circulation feeds the vortices, so it is absent in cruise.
    """
    strength = map_to_unit(abs(s) / u, *VORTEX_BREAKDOWN_TANGENTS)
    strength *= map_to_unit(wing_lift_coefficient, *VORTEX_WING_LIFT_COEFFICIENTS)
    side_n = -half_density * side_m2 * VORTEX_LIFT_COEFFICIENT * strength * s * abs(s)
    return Force("slip lift", (side_n, 0.0, 0.0))


class LiftingSurface:
    def __init__(self, config: LiftingSurfaceConfig, side: int) -> None:
        """`side` is 1 on the right or in the middle, and -1 on the left."""
        x, y, z = config.at_m
        self.name = f"{'right' if side > 0 else 'left'} {config.name}" if x else config.name
        self.position_m: Vector = (side * x, y, z)
        self.kind, self.area_m2, self.wash = config.kind, config.area_m2, config.wash
        # The swirl crosses a fin above the propeller's axis one way, and one below it the other.
        self.swirl_fraction = math.copysign(config.wash, z) if config.kind == "fin" else 0.0
        self.lift_coefficient = 0.0  # as of the latest compute_force call
        self.lift_past_peak = -1.0  # linear lift coefficient beyond the stall; positive if stalled

        dihedral = math.radians(config.dihedral_deg)
        self._normal = (-side * math.sin(dihedral), math.cos(dihedral))
        if config.kind == "fin":
            self._normal = (-side * math.cos(dihedral), -math.sin(dihedral))
        self._inboard_sign = -side if x and config.kind == "wing" else 0
        self._config = config
        self._incidence = math.radians(config.incidence_deg)
        self._zero_lift = math.radians(config.zero_lift_deg)
        self.set_ice(0.0)
        self._induced_drag_factor = 1 / (math.pi * config.span_efficiency * config.aspect_ratio)

        # Thin-aerofoil theory: the angle of attack shift per deflection, and the moment arm.
        hinge = config.hinge or HingeConfig("flaps", chord_fraction=1.0, span_fraction=0.0)
        theta = math.acos(2 * hinge.chord_fraction - 1)
        effectiveness = math.pi - theta + math.sin(theta)
        self._hinge_effectiveness = HINGE_EFFICIENCY * hinge.span_fraction * effectiveness / math.pi
        self._hinge_arm = math.sin(theta) * (1 - math.cos(theta)) / (4 * effectiveness)
        self._hinge_drag = (
            HINGE_DRAG * hinge.chord_fraction**HINGE_DRAG_EXPONENT * hinge.span_fraction
        )
        self._stall_retention = hinge.stall_retention
        self.control = hinge.control
        sign = {"aileron": -side, "elevator": -1, "rudder": side, "flaps": 1}[hinge.control]
        self._deflection_rad_per_deg = math.radians(sign)

    def set_ice(self, ice: float) -> None:
        """Only a wing loses lift, so that an iced aircraft keeps its stability and control."""
        config = self._config
        wing_ice = ice if config.kind == "wing" else 0.0
        peak_factor = 1 - PEAK_LIFT_LOSS * wing_ice
        self._lift_max = config.lift_max * peak_factor
        self._lift_min = (config.lift_min or -config.lift_max) * peak_factor
        self._slope_factor = 1 - LIFT_SLOPE_LOSS * wing_ice
        self._lift_slope = compute_lift_slope(config.aspect_ratio) * self._slope_factor
        self._drag = config.drag + ADDED_DRAG_COEFFICIENT * ice

    def compute_coefficients(
        self, aoa: float, hinge_deg: float = 0.0, induced_factor: float = 1.0, skid: float = 0.0
    ) -> tuple[float, float, float]:
        """Return the lift, drag and moment coefficients at any `aoa`, in radians.

        `induced_factor` is the fraction of the induced flow that remains in ground effect. It acts
        as a higher aspect ratio.
        """
        config = self._config
        slope = (
            self._lift_slope
            if induced_factor == 1
            else compute_lift_slope(config.aspect_ratio / induced_factor) * self._slope_factor
        )
        drag = self._drag
        moment = config.moment
        lift_max = self._lift_max
        lift_min = self._lift_min
        lift_max *= 1 - SKID_LIFT_LOSS * skid
        aoa_shift = 0.0
        if hinge_deg:
            deflection = hinge_deg * self._deflection_rad_per_deg
            saturation = math.hypot(1.0, deflection / HINGE_SATURATION_RAD)
            aoa_shift = self._hinge_effectiveness * deflection / saturation
            lift_increment = slope * aoa_shift
            lift_max += lift_increment * self._stall_retention
            lift_min += lift_increment * self._stall_retention
            moment -= lift_increment * self._hinge_arm
            drag += self._hinge_drag * math.sin(deflection) ** 2

        lift = slope * (aoa - self._zero_lift + aoa_shift)
        above, below = lift - lift_max, lift_min - lift
        excess, sign = (above, 1.0) if above > below else (below, -1.0)
        self.lift_past_peak = lift_past_peak = excess - PEAK_ROUNDING
        if lift_past_peak > 0:
            lift -= sign * excess
        elif excess > -PEAK_ROUNDING:
            lift -= sign * (excess + PEAK_ROUNDING) ** 2 / (4 * PEAK_ROUNDING)
        induced = self._induced_drag_factor * induced_factor * lift * lift
        if lift_past_peak <= 0:
            return lift, drag + induced, moment

        separation = min(lift_past_peak / (slope * SEPARATION_RAD), 1.0)
        separation *= separation * (3 - 2 * separation)
        plate_aoa = aoa + aoa_shift * SEPARATED_HINGE_FRACTION
        sin = math.sin(plate_aoa)
        # An empirical fit to the normal force on a stalled plate.
        normal = PLATE_DRAG_COEFFICIENT * sin / (0.56 + 0.44 * abs(sin))
        arm = PLATE_ARM_CHORDS[0] + (PLATE_ARM_CHORDS[1] - PLATE_ARM_CHORDS[0]) * abs(aoa) / math.pi
        return (
            lift + separation * (normal * math.cos(plate_aoa) - lift),
            drag + induced + separation * (normal * sin - induced),
            moment + separation * (-normal * arm - moment),
        )

    def compute_force(
        self,
        s: float,
        u: float,
        w: float,
        half_density: float,
        hinge_deg: float,
        induced_factor: float,
    ) -> Force:
        """`s`, `u` and `w` are the panel's air-relative velocity. Spanwise flow adds no force."""
        nx, nz = self._normal
        normal_mps = s * nx + w * nz
        aoa = math.atan2(-normal_mps, u) + self._incidence
        speed_mps, inboard_mps = math.hypot(u, normal_mps), s * self._inboard_sign
        skid = inboard_mps / math.hypot(inboard_mps, speed_mps) if inboard_mps > 0 else 0.0
        lift, drag, moment = self.compute_coefficients(aoa, hinge_deg, induced_factor, skid)
        self.lift_coefficient = lift
        scale = half_density * self.area_m2 * speed_mps
        normal_n = scale * (lift * u - drag * normal_mps)
        moment_nm = scale * speed_mps * self._config.chord_m * moment
        return Force(
            self.name,
            (normal_n * nx, -scale * (lift * normal_mps + drag * u), normal_n * nz),
            self.position_m,
            (moment_nm * nz, 0.0, -moment_nm * nx),
            self.lift_past_peak > 0,
        )
