"""A dropped crate or jumper, simulated as a rigid body with drag and wind."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from game.aircraft.body_config import BodyConfig
from game.common.coordinates import Quaternion, Vector
from game.common.math_utils import map_to_unit
from game.gameplay.career.mission_props import CRATE_SIZE_M, JUMPER_SIZE_M, UPRIGHT, MissionProp
from game.sim.free_body import FreeBody
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.terrain import Terrain
from game.world.wind import Wind

EXIT_OFFSET_M = 1.6
INFLATION_S = 1.2
INFLATION_STEP_TICKS = 12
MAX_FALL_S = 240.0
STEERING_FADE_M = 10.0


class PayloadConfig(NamedTuple):
    kind: Literal["crate", "jumper"]
    size_m: Vector
    deploy_delay_s: float
    drag_per_kg: float  # drag scale of the open canopy per kg, so that sink rate ignores mass
    glide_mps: float  # horizontal airspeed toward the target

    def get_exit_state(self, snapshot: Snapshot) -> tuple[Vector, Quaternion, Vector]:
        """Return the payload's position, attitude and velocity at release."""
        position = (snapshot.east_m, snapshot.north_m, snapshot.alt_m - EXIT_OFFSET_M)
        attitude = snapshot.attitude if self.kind == "crate" else UPRIGHT
        return position, attitude, (snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps)

    def compute_inflation(self, t: float) -> float:
        return map_to_unit(t, self.deploy_delay_s, self.deploy_delay_s + INFLATION_S)

    def compute_drag_scale(self, mass_kg: float, inflation: float) -> float:
        return max(self.drag_per_kg * mass_kg * inflation**2, 1.0)


CRATE = PayloadConfig("crate", CRATE_SIZE_M, 0.8, 0.13, 0.0)
JUMPER = PayloadConfig("jumper", JUMPER_SIZE_M, 2.5, 0.9, 5.5)


class _GlideWind(Wind):
    """Models a glide toward `target` by adding the glide velocity to `wind`."""

    def __init__(self, wind: Wind, target: Vector) -> None:
        super().__init__()
        self._wind, self._target = wind, target
        self.glide_mps = 0.0

    def sample_velocity(self, east_m: float, north_m: float, alt_m: float, t: float) -> Vector:
        wind_mps = self._wind.sample_velocity(east_m, north_m, alt_m, t)
        east_m, north_m = self._target[0] - east_m, self._target[1] - north_m
        gain = self.glide_mps / max(math.hypot(east_m, north_m), STEERING_FADE_M)
        return wind_mps[0] + east_m * gain, wind_mps[1] + north_m * gain, wind_mps[2]


class DroppedPayload:
    def __init__(
        self,
        config: PayloadConfig,
        mass_kg: float,
        terrain: Terrain,
        environment: Environment,
        snapshot: Snapshot,
        target: Vector,
        previous: DroppedPayload | None = None,
    ) -> None:
        """A payload shares a physics world with `previous`: pass both to `step_payloads`."""
        self._config, self._target = config, target
        self._glide_wind = _GlideWind(environment.wind, target)
        self.body: FreeBody = FreeBody(
            BodyConfig(mass_kg, config.size_m),
            terrain,
            environment._replace(wind=self._glide_wind),
            *config.get_exit_state(snapshot),
            previous.body if previous else None,
        )
        self.inflation = 0.0
        self.miss_m: float | None = None  # None until landed; infinite in water

    @property
    def prop(self) -> MissionProp:
        snapshot = self.body.snapshot
        return MissionProp(self._config.kind, snapshot.position, snapshot.attitude, self.inflation)

    @staticmethod
    def step_payloads(payloads: Sequence[DroppedPayload]) -> None:
        FreeBody.step_group([payload.body for payload in payloads])
        for payload in payloads:
            payload._update_from_body()

    def _update_from_body(self) -> None:
        body, config = self.body, self._config
        if self.miss_m is not None:
            return
        if body.has_landed or body.t > MAX_FALL_S:
            position = body.snapshot.position
            is_in_water = body.ground.get_surface(position[0], position[1]).name == "water"
            self.miss_m = math.inf if is_in_water else math.dist(position[:2], self._target[:2])
            self._set_inflation(0.0)
        elif self.inflation < 1 and body.tick_count % INFLATION_STEP_TICKS == 0:
            self._set_inflation(config.compute_inflation(body.t))

    def _set_inflation(self, inflation: float) -> None:
        if inflation != self.inflation:
            self.inflation = inflation
            self._glide_wind.glide_mps = inflation * self._config.glide_mps
            drag_scale = self._config.compute_drag_scale(self.body.config.mass_kg, inflation)
            self.body.open_canopy(drag_scale)
