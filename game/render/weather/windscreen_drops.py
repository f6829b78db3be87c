"""Simulates drops and flakes on the cabin's glass, in body axes. The figures are chosen by eye."""

import math

import numpy as np
from panda3d.core import LQuaterniond, LVector3d

from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.sim.snapshot import Snapshot
from game.world.terrain import FloatArray

SITE_COUNT = 4096  # random points on the glass, where a drop can land
SURFACE_OFFSET_M = 0.004
RADIUS_RANGE_M = (0.0022, 0.0072)
SLIDING_RADIUS_M = 0.0058  # On vertical glass in still air, a larger drop slides.
SLIDING_AIRFLOW_MPS = 11.0  # Its drag on such a drop equals the drop's weight.
SLIDING_SPEED_MPS = 0.04  # for each multiple of the adhesion by which the force exceeds it
MAX_SPEED_MPS = 0.55
# A drop follows the tangent plane of its site, which diverges from curved glass.
MAX_RUN_M = 0.42
FULL_PROPWASH_MPS = 20.0
EVAPORATION_MPS = 0.00016  # of the radius, in still air
IMPACT_RATE_PER_S = 0.2  # for each free slot, in still air at a precipitation of 1
MELTING_TIMES_S = (4.0, 12.0)  # at 0 and -20 Celsius outside; the cabin warms the glass


def compute_airflow_mps(snapshot: Snapshot) -> float:
    """Return the speed of the air over the windscreen, including the propeller's slipstream."""
    power = snapshot.engine_spool * snapshot.is_engine_running
    return math.hypot(snapshot.airspeed_mps, FULL_PROPWASH_MPS * power)


class WindscreenDrops:
    """Each array has one row for each slot. A slot with a radius of 0 is free."""

    def __init__(self, glass: FloatArray, eye: Vector, slot_count: int) -> None:
        """`glass` is indexed [triangle, vertex, axis]. If it is empty, no drop lands."""
        self._rng = np.random.default_rng(5)
        self._sites_m, self._site_normals = _sample_sites(self._rng, glass, eye)
        self.positions_m = np.zeros((slot_count, 3))
        self.velocities_mps = np.zeros((slot_count, 3))
        self.radii_m = np.zeros(slot_count)
        self.frozen_fractions = np.zeros(slot_count)
        self.runs_m = np.zeros(slot_count)  # the distance from the site
        self._normals = np.zeros((slot_count, 3))

    def advance_time(
        self, dt_s: float, snapshot: Snapshot, intensity: float, snow_fraction: float
    ) -> None:
        airflow_mps = compute_airflow_mps(snapshot)
        self._move_drops(dt_s, snapshot, airflow_mps)
        cold_fraction = map_to_unit(snapshot.temperature_c, 0.0, -20.0)
        melting_s = float(np.interp(cold_fraction, (0, 1), MELTING_TIMES_S))
        melting = dt_s * (1 + airflow_mps / 60) / melting_s
        self.frozen_fractions = np.maximum(self.frozen_fractions - melting, 0.0)
        loss_m = EVAPORATION_MPS * (1 + airflow_mps / 8) * dt_s
        self.radii_m = np.maximum(self.radii_m - loss_m, 0.0)
        impact_rate_per_s = IMPACT_RATE_PER_S * intensity * (1 + (airflow_mps / 8) ** 1.7)
        self._add_drops(-math.expm1(-impact_rate_per_s * dt_s), airflow_mps, snow_fraction)

    def _move_drops(self, dt_s: float, snapshot: Snapshot, airflow_mps: float) -> None:
        """Forces are multiples of the adhesion, which is proportional to a drop's radius."""
        down = LQuaterniond(*snapshot.attitude).conjugate().xform(LVector3d(0, 0, -1))
        sizes = self.radii_m / SLIDING_RADIUS_M
        forces = np.outer(sizes * sizes, tuple(down))
        drags = sizes * (airflow_mps / SLIDING_AIRFLOW_MPS) ** 2
        forces[:, 1] -= drags
        # The flow divides around the cabin, and meanders.
        x_m, y_m, z_m = self.positions_m.T
        forces[:, 0] += drags * 0.7 * x_m
        forces[:, 0] += (drags + sizes) * 0.12 * np.sin(70 * (y_m - z_m) + 160 * x_m)
        forces -= self._normals * np.einsum("ij,ij->i", forces, self._normals)[:, None]
        magnitudes = np.linalg.norm(forces, axis=1) + 1e-9
        speeds_mps = np.clip(SLIDING_SPEED_MPS * (magnitudes - 1), 0.0, MAX_SPEED_MPS)
        speeds_mps *= self.frozen_fractions < 0.3
        self.velocities_mps = forces * (speeds_mps / magnitudes)[:, None]
        self.positions_m += self.velocities_mps * dt_s
        self.runs_m += speeds_mps * dt_s
        # A running drop leaves its water behind as a film.
        self.radii_m -= speeds_mps * dt_s * (RADIUS_RANGE_M[1] / MAX_RUN_M / 2)
        self.radii_m[self.runs_m > MAX_RUN_M] = 0.0

    def _add_drops(self, probability: float, airflow_mps: float, snow_fraction: float) -> None:
        if not len(self._sites_m):
            return
        is_hit = self._rng.random(len(self.radii_m)) < probability
        (slots,) = np.nonzero(is_hit & (self.radii_m == 0))
        sites = self._rng.integers(len(self._sites_m), size=len(slots))
        sizes, phases = self._rng.random((2, len(slots)))
        min_m, max_m = RADIUS_RANGE_M
        # A fast impact breaks a drop up.
        max_m *= 1 - 0.3 * map_to_unit(airflow_mps, 10.0, 45.0)
        self.positions_m[slots] = self._sites_m[sites]
        self._normals[slots] = self._site_normals[sites]
        self.radii_m[slots] = min_m + (max_m - min_m) * sizes**2
        self.frozen_fractions[slots] = phases < snow_fraction
        self.velocities_mps[slots] = self.runs_m[slots] = 0.0


def _sample_sites(
    rng: np.random.Generator, glass: FloatArray, eye: Vector
) -> tuple[FloatArray, FloatArray]:
    """Return positions and outward normals. Most are near `eye`, on glass that faces forward."""
    normals = np.cross(glass[:, 1] - glass[:, 0], glass[:, 2] - glass[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    if not areas.sum():
        return np.zeros((0, 3)), np.zeros((0, 3))
    rays = glass.mean(axis=1) - eye
    normals *= (np.sign((normals * rays).sum(axis=1)) / (areas + 1e-12))[:, None]
    weights = areas * (0.1 + np.maximum(normals[:, 1], 0)) / (0.3 + (rays * rays).sum(axis=1))
    weights *= np.where(rays[:, 1] > 0, 1.0, 0.3)
    indices = rng.choice(len(glass), SITE_COUNT, p=weights / weights.sum())
    positions = np.einsum("ij,ijk->ik", rng.dirichlet((1, 1, 1), SITE_COUNT), glass[indices])
    return positions + SURFACE_OFFSET_M * normals[indices], normals[indices]
