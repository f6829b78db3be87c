"""The autopilot program that demonstrates a lesson."""

import math

from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.ground_manoeuvres import TAXI_BRAKE, ControlSequence
from game.autopilot.manoeuvres import FlightController
from game.autopilot.path_tracker import PathTracker
from game.autopilot.site_manoeuvres import leave_site, park_at_site
from game.common.controls import Controls
from game.gameplay.hints import get_pattern_speed_mps
from game.gameplay.lessons.lesson_config import LessonConfig, LessonPoint
from game.gameplay.lessons.lesson_placement import LessonLayout
from game.gameplay.mission_types import Marker
from game.world.terrain import Terrain

SHORT_STRIP_M, SHORT_FIELD_FACTOR = 200.0, 0.5
PAUSE_S = 1.0
RING_PROXIMITY_M = 40.0


def get_target_speed_mps(envelope: FlightEnvelope, point: LessonPoint, alt_m: float) -> float:
    return envelope.get_approach_speed_mps(alt_m) if point.slow else get_pattern_speed_mps(envelope)


def fly_demonstration(
    controller: FlightController, terrain: Terrain, lesson: LessonConfig, layout: LessonLayout
) -> ControlSequence:
    envelope, frame = controller.envelope, layout.frame
    tracker = PathTracker(controller, layout.path)
    alt_m = frame.strip.elevation_m
    for step, marker in zip(lesson.steps, layout.markers, strict=True):
        if step.kind in ("cast_off", "line_up", "plane"):
            continue  # The take-off includes them.
        if step.kind == "park":
            yield from park_at_site(controller, terrain, frame.strip)
        elif marker is None and lesson.gear != "wheels":
            yield from leave_site(controller, terrain, frame.strip, frame.strip.corridors[-1])
        elif marker is None:
            yield from controller.take_off(frame.get_heading_deg(), frame.get_position(0.0)[:2])
        elif step.kind == "arch":
            for controls in controller.taxi_to_point(*marker.position[:2], tolerance_m=0.0):
                if frame.compute_ahead_m(controller.snapshot.position) > step.ahead_m:
                    break
                yield controls
        elif step.kind == "stop":
            yield from _stop_on_spot(controller, marker)
        elif step.has_ring:
            speed_mps = get_target_speed_mps(envelope, step, alt_m)
            flaps = float(step.flaps == "down")
            ring_m = layout.path.project_point(
                *marker.position[:2], _find_ring_along_m(layout, marker, tracker)
            ).along_m
            while tracker.along_m < ring_m:
                yield tracker.compute_controls(speed_mps, flaps)
        else:
            short_field = SHORT_FIELD_FACTOR * (frame.strip.length_m <= SHORT_STRIP_M)
            yield from controller.fly_landing(
                frame.glide_path, envelope.get_approach_speed_mps(alt_m, short_field)
            )
    if lesson.steps[-1].kind not in ("land", "park"):
        yield from controller.fly_straight_climb(controller.snapshot.heading_deg)


def _find_ring_along_m(layout: LessonLayout, ring: Marker, tracker: PathTracker) -> float:
    """Return the first path distance, from `tracker.along_m` on, that is near `ring`."""
    along_m = tracker.along_m
    while along_m < layout.path.length_m:
        if math.dist(layout.path.get_position(along_m)[:2], ring.position[:2]) < RING_PROXIMITY_M:
            break
        along_m += RING_PROXIMITY_M / 2
    return along_m


def _stop_on_spot(controller: FlightController, spot: Marker) -> ControlSequence:
    yield from controller.taxi_to_point(*spot.position[:2], tolerance_m=spot.radius_m / 2)
    end_t = controller.snapshot.t + PAUSE_S
    yield from controller.stop_taxiing()
    while controller.snapshot.t < end_t:
        yield Controls(brake=TAXI_BRAKE)
