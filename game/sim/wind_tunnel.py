"""The wind tunnel: forces on a fixed aircraft or box in an airflow from the north."""

import itertools
import math
from typing import NamedTuple

import msgspec
from panda3d.core import LQuaternionf

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.bluff_body_drag import RAYS_PER_SIDE, DragBox, cast_ray
from game.aircraft.body_config import BodyConfig
from game.aircraft.forces import Airflow, Force, sum_forces
from game.aircraft.model_factory import create_flight_model, create_systems
from game.aircraft.powerplant_factory import get_powerplant
from game.aircraft.realistic import list_fuselage_boxes
from game.common.controls import Controls
from game.common.coordinates import ZERO, Quaternion, Vector
from game.physics.pose import Pose, compute_body_axes
from game.sim.snapshot import Snapshot, compute_motion_fields
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

MOUNT_HEIGHT_RATIO = 0.3
RAY_RANGE_RATIO = 0.62
RAY_SPREAD = 1.35  # grid size / outline size, so that the outer rays miss


class TunnelSetting(msgspec.Struct, frozen=True):
    speed_mps: float = 30.0
    aoa_deg: float = 8.0
    slip_deg: float = 0.0
    throttle: float = 0.0
    flaps: float = 0.0
    pitch: float = 0.0
    roll: float = 0.0
    yaw: float = 0.0


class FlowRay(NamedTuple):
    start: Vector
    end: Vector
    is_hit: bool


class TunnelReading(NamedTuple):
    snapshot: Snapshot
    forces: list[Force]
    lift_n: float
    drag_n: float  # excludes propeller thrust


class WindTunnel:
    def __init__(self, subject: Aircraft | BodyConfig) -> None:
        self.subject = subject
        if isinstance(subject, Aircraft):
            self.mass_kg, self.size_m = subject.mass.gross_kg, max(subject.span_m, subject.length_m)
            self._boxes = list_fuselage_boxes(subject.hull)
            self._model = create_flight_model(subject, "realistic", self.mass_kg)
        else:
            self.mass_kg, self.size_m = subject.mass_kg, 2 * math.hypot(*subject.size_m)
            self._boxes = [DragBox(ZERO, subject.size_m)]
        self.position: Vector = (0.0, 0.0, MOUNT_HEIGHT_RATIO * self.size_m)

    def measure_forces(self, setting: TunnelSetting) -> TunnelReading:
        pose, subject = self._make_pose(setting), self.subject
        wind_mps = (0.0, -setting.speed_mps, 0.0)
        air = Airflow(*pose.compute_air_velocity(wind_mps))
        snapshot = Snapshot(0.0, *compute_motion_fields(pose, air, 0.0))
        snapshot = msgspec.structs.replace(
            snapshot, agl_m=self.position[2], wind_mps=wind_mps, mass_kg=self.mass_kg
        )
        if isinstance(subject, Aircraft):
            inputs = (setting.throttle, setting.pitch, setting.roll, setting.yaw)
            controls = Controls(*inputs, flaps=setting.flaps)
            actuators, engine = create_systems(subject, "realistic", controls)
            engine.settle_rotor(get_powerplant(subject, "realistic"), air.u, air.density_kg_m3)
            forces = self._model.compute_forces(air, controls, actuators, engine)
            snapshot = msgspec.structs.replace(
                snapshot,
                rpm=engine.rpm,
                flaps=actuators.flaps,
                flaps_deg=actuators.flaps_deg,
                aileron_deg=actuators.aileron_deg,
                elevator_deg=actuators.elevator_deg,
                rudder_deg=actuators.rudder_deg,
            )
        else:
            drag = subject.create_drag_model()
            forces = [drag.compute_force(air.s, air.u, air.w, ZERO, SEA_LEVEL_DENSITY_KG_M3 / 2)]
        net_force_n, _ = sum_forces([force for force in forces if force.name != "thrust"])
        _, forward_n, up_n = pose.to_world(net_force_n)
        return TunnelReading(snapshot, forces, up_n, -forward_n)

    def cast_rays(self, setting: TunnelSetting) -> list[FlowRay]:
        """Cast a grid of rays along the flow, covering the outline of the drag boxes."""
        pose, range_m = self._make_pose(setting), RAY_RANGE_RATIO * self.size_m
        corners = [
            pose.to_world((x + i * width, y + j * length, z + k * height))
            for (x, y, z), (width, length, height) in self._boxes
            for i, j, k in itertools.product((-0.5, 0.5), repeat=3)
        ] or [ZERO]
        fractions = [
            RAY_SPREAD * (step / (RAYS_PER_SIDE - 1) - 0.5) for step in range(RAYS_PER_SIDE)
        ]
        grid_lines = []
        for axis in (0, 2):
            low, high = (extremum(corner[axis] for corner in corners) for extremum in (min, max))
            grid_lines.append(
                [(low + high) / 2 + fraction * (high - low) for fraction in fractions]
            )
        direction, rays = pose.to_body((0.0, -1.0, 0.0)), []
        for east_m, up_m in itertools.product(*grid_lines):
            hit = cast_ray(self._boxes, pose.to_body((east_m, range_m, up_m)), direction)
            alt_m, end_m = self.position[2] + up_m, range_m - hit.distance_m if hit else -range_m
            rays.append(FlowRay((east_m, range_m, alt_m), (east_m, end_m, alt_m), hit is not None))
        return rays

    def _make_pose(self, setting: TunnelSetting) -> Pose:
        rotation = LQuaternionf()
        rotation.set_hpr((setting.slip_deg, setting.aoa_deg, 0.0))
        attitude: Quaternion = (rotation[0], rotation[1], rotation[2], rotation[3])
        return Pose(self.position, ZERO, ZERO, attitude, *compute_body_axes(attitude))
