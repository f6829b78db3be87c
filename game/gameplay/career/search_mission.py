"""The search mission: find a camp's smoke, and land on the clearing beside it."""

import math
from collections.abc import Sequence

from game.gameplay.career.job_mission import JobMission
from game.gameplay.career.mission_props import MissionProp
from game.gameplay.mission_types import Objective
from game.sim.events import Event
from game.sim.snapshot import Snapshot

DETECTION_RADIUS_M = 600.0
AREA_RADIUS_M = 2000.0
SEARCH_TIMEOUT_S = 90.0  # from entering the area until the camp's position is revealed
CAMP_OFFSET_M = 18.0
LANDING_MARGIN_M = 150.0  # beyond the clearing's edge, so the player may choose another spot


class SearchMission(JobMission):
    def init_state(self) -> None:
        clearing = self.job.destination
        east_m, north_m, _ = clearing.get_position(0.0, CAMP_OFFSET_M)
        self._camp_position = (east_m, north_m, self.terrain.get_elevation_m(east_m, north_m))
        self.props = (MissionProp("camp", self._camp_position),)
        self.markers, self.is_found = (), False
        self._area_entry_t, self._is_revealed = math.inf, False

    def on_tick(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        camp_range_m = math.dist(snapshot.position, self._camp_position)
        if not self.is_found and camp_range_m < DETECTION_RADIUS_M:
            self.is_found, self.markers = True, (self._touchdown_marker,)
            self.notifications.append(("There they are!", "The mark shows the way to land"))
        area = self.job.search_area
        if (
            area
            and snapshot.t < self._area_entry_t
            and math.dist(snapshot.position[:2], area[:2]) < AREA_RADIUS_M
        ):
            self._area_entry_t = snapshot.t
        has_timed_out = snapshot.t > self._area_entry_t + SEARCH_TIMEOUT_S
        if has_timed_out and not (self.is_found or self._is_revealed):
            self._is_revealed = True
            self.notifications.append(
                ("“We can hear your engine!”", "The pointer now leads to them")
            )

    def has_arrived(self, snapshot: Snapshot) -> bool:
        return self.job.destination.contains_point(
            snapshot.east_m, snapshot.north_m, LANDING_MARGIN_M
        )

    def evaluate_objective(self, snapshot: Snapshot) -> Objective:
        area = self.job.search_area
        if self.is_found or not area:
            return super().evaluate_objective(snapshot)
        has_entered_area = snapshot.t >= self._area_entry_t
        hint = (
            "Look for orange smoke, and fly over it"
            if has_entered_area
            else "Fly to the search area"
        )
        position = self._camp_position if self._is_revealed else area
        return Objective("Search for smoke", position, self.get_general_hint(snapshot) or hint)
