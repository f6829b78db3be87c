"""The steps of a lesson that are passed while taxiing at a water or snow site."""

import math

from msgspec.structs import replace

from game.autopilot.flight_envelope import FlightEnvelope
from game.gameplay.landing import MIN_FLIGHT_HEIGHT_M
from game.gameplay.lessons.lesson_config import LessonStep
from game.gameplay.mission_types import Objective
from game.gameplay.pattern_placement import PatternFrame
from game.gameplay.site_guide import SiteGuide, make_site_start
from game.sim.snapshot import Snapshot
from game.world.terrain import Terrain

CLEAR_OF_DOCK_M = 12.0
SITE_STEP_KINDS = ("cast_off", "line_up", "plane", "take_off", "park", "leave")


class SiteSteps:
    def __init__(self, terrain: Terrain, frame: PatternFrame, envelope: FlightEnvelope) -> None:
        self.guide, self._envelope = SiteGuide(terrain, frame.strip, envelope), envelope
        self.outbound = frame.strip.corridors[-1]
        self.start = make_site_start(terrain, frame.strip, self.outbound)

    def is_passed(self, step: LessonStep, snapshot: Snapshot) -> bool:
        """A pilot who is already further on has passed the earlier steps too."""
        if step.kind == "park":
            return self.guide.is_parked(snapshot)
        if snapshot.clearance_m > MIN_FLIGHT_HEIGHT_M:
            return True
        technique = self._envelope.float_technique
        is_planing = bool(technique and snapshot.ground_speed_mps > technique.step_mps)
        if step.kind == "cast_off":
            start = self.start.east_m, self.start.north_m
            return math.dist(start, snapshot.position[:2]) > CLEAR_OF_DOCK_M
        if step.kind == "line_up":
            return is_planing or self.guide.is_lined_up(snapshot, self.outbound)
        return step.kind == "plane" and is_planing

    def evaluate_objective(self, step: LessonStep, snapshot: Snapshot) -> Objective:
        if step.kind in ("land", "park"):
            return self.guide.evaluate_arrival(snapshot)
        objective = self.guide.evaluate_departure(snapshot, self.outbound)
        if step.kind == "leave":
            return replace(objective, hint=objective.hint or step.prompt)
        return Objective(step.goal, objective.position, objective.hint or step.prompt)
