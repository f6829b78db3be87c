"""Choose a final approach to a strip, and detect whether an aircraft is on one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.flight_path import FlightPath
from game.autopilot.glide_path import GLIDE_GRADIENT, GlidePath, make_glide_path
from game.autopilot.inner_loop import compute_track_deg
from game.common.coordinates import Vector, convert_heading_to_vector, wrap_angle_deg
from game.gameplay.gear_position import needs_wheels
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M, is_on_site
from game.gameplay.mission_types import Marker
from game.gameplay.pattern_placement import make_airborne_start
from game.sim.initial_conditions import InitialConditions
from game.sim.snapshot import Snapshot
from game.world.season import DEFAULT_SEASON, Season
from game.world.strip import Corridor, Strip
from game.world.terrain import Terrain
from game.world.wind import Wind

FINAL_M = (150.0, 520.0)  # range of distances to the mark
FINAL_WIDTH_M, FINAL_HEIGHT_M, MAX_TRACK_ERROR_DEG = 120.0, 100.0, 50.0
RETRY_DISTANCE_M = 450.0  # every corridor is straight for this distance
TAILWIND_TOLERANCE_MPS = 0.75
GUIDE_STEP_M, GUIDE_LENGTH_M = 75.0, 1800.0


class FinalApproach(NamedTuple):
    strip: Strip
    corridor: Corridor

    @property
    def glide_path(self) -> GlidePath:
        return make_glide_path(self.strip, self.corridor)

    def compute_headwind_mps(self, wind: Wind, t: float = 0.0) -> float:
        heading_deg = self.corridor.landing_heading_deg
        return wind.compute_strip_components_mps(self.strip, heading_deg, t)[0]

    def sample_glide_path(self) -> list[Vector]:
        """Return wheel positions on the glide path, from far out in the corridor to the mark."""
        glide_path, corridor_path = self.glide_path, FlightPath(self.corridor.points)
        threshold_m = glide_path.compute_offsets_m(*self.corridor.points[0][:2])[0]
        length_m = min(corridor_path.length_m, GUIDE_LENGTH_M)
        distances_m = [step * GUIDE_STEP_M for step in range(int(length_m / GUIDE_STEP_M), -1, -1)]
        points = [
            (
                *corridor_path.get_position(distance_m)[:2],
                glide_path.compute_alt_m(distance_m + threshold_m),
            )
            for distance_m in distances_m
        ]
        return [*points, glide_path.mark]

    def make_start(
        self,
        terrain: Terrain,
        envelope: FlightEnvelope,
        wind: Wind,
        season: Season = DEFAULT_SEASON,
    ) -> InitialConditions:
        """Return a start on the glide path, at approach speed with full flaps."""
        glide_path = self.glide_path
        east_m, north_m, alt_m = glide_path.mark
        east, north = convert_heading_to_vector(glide_path.heading_deg)
        speed_mps = envelope.get_approach_speed_mps(alt_m)
        # In a headwind, the same ground gradient is a lower gradient through the air.
        gradient = GLIDE_GRADIENT * max(1 - self.compute_headwind_mps(wind) / speed_mps, 0.0)
        start_point = east_m - east * RETRY_DISTANCE_M, north_m - north * RETRY_DISTANCE_M
        start_alt_m = glide_path.compute_alt_m(RETRY_DISTANCE_M)
        path = FlightPath(
            [
                (*start_point, start_alt_m),
                (east_m, north_m, start_alt_m - gradient * RETRY_DISTANCE_M),
            ]
        )
        start = make_airborne_start(terrain, envelope, path, speed_mps, flaps=1.0)
        start.controls.gear_down = needs_wheels(self.strip, envelope.aircraft.gear_kind, season)
        return start


def is_on_final(glide_path: GlidePath, snapshot: Snapshot) -> bool:
    remaining_m, right_m = glide_path.compute_offsets_m(snapshot.east_m, snapshot.north_m)
    return (
        FINAL_M[0] < remaining_m < FINAL_M[1]
        and abs(right_m) < FINAL_WIDTH_M
        and snapshot.alt_m - glide_path.compute_alt_m(remaining_m) < FINAL_HEIGHT_M
        and abs(wrap_angle_deg(compute_track_deg(snapshot) - glide_path.heading_deg))
        < MAX_TRACK_ERROR_DEG
    )


def find_current_final(sites: Sequence[Strip], snapshot: Snapshot) -> FinalApproach | None:
    """Return the final approach that the aircraft is on, with wide tolerances."""
    if snapshot.clearance_m < MIN_FLIGHT_HEIGHT_M:
        return None
    for strip in sites:
        if (
            math.dist((strip.east_m, strip.north_m), snapshot.position[:2])
            > strip.length_m + FINAL_M[1]
        ):
            continue
        for corridor in strip.corridors:
            if is_on_final(make_glide_path(strip, corridor), snapshot):
                return FinalApproach(strip, corridor)
    return None


def choose_final(
    sites: Sequence[Strip],
    wind: Wind,
    position: Vector,
    markers: Sequence[Marker] = (),
    t: float = 0.0,
) -> FinalApproach | None:
    """Return the final for a landing marker, or else the nearest strip's best for `wind`."""
    for marker in markers:
        for strip in sites if marker.kind != "ring" else ():
            if is_on_site(strip, marker.position):
                return find_final_by_heading(strip, marker.heading_deg)
    if not sites:
        return None
    strip = min(sites, key=lambda strip: math.dist(strip.get_position(0.0), position))

    def compute_cost(final: FinalApproach) -> tuple[bool, float]:
        downwind = final.compute_headwind_mps(wind, t) < -TAILWIND_TOLERANCE_MPS
        return downwind, math.dist(final.corridor.points[0], position)

    return min((FinalApproach(strip, corridor) for corridor in strip.corridors), key=compute_cost)


def find_final_by_heading(strip: Strip, heading_deg: float) -> FinalApproach:
    corridors = strip.corridors
    return FinalApproach(
        strip,
        min(corridors, key=lambda c: abs(wrap_angle_deg(c.landing_heading_deg - heading_deg))),
    )
