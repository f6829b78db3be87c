"""The position that retractable wheels need for a landing, and the warning if it differs."""

import math

from game.common.enums import GearKind
from game.sim.gear_selector import WHEELS_UP_SURFACES
from game.sim.snapshot import Snapshot
from game.world.ground import Ground
from game.world.season import Season
from game.world.sites.availability import list_usable_sites
from game.world.strip import Strip
from game.world.terrain import Terrain

MIN_SINK_MPS = 0.3
MAX_SITE_HEIGHT_M, MAX_OPEN_HEIGHT_M = 90.0, 30.0  # for a warning near a site, and elsewhere
# A site is the presumed destination within REACH_M plus GLIDE_RATIO times the height.
REACH_M, GLIDE_RATIO = 60.0, 15.0
# By the kind of gear and by `Snapshot.gear_down`.
_WARNINGS = {
    ("amphibious", True): "Wheels down over water",
    ("amphibious", False): "Wheels up over land",
    ("wheel_skis", True): "Wheels down over snow",
    ("wheel_skis", False): "Wheels up over bare ground",
}


def needs_wheels(site: Strip, gear: GearKind, season: Season) -> bool | None:
    """Return None if `gear` has no retractable wheels."""
    if gear not in WHEELS_UP_SURFACES:
        return None
    surface = "packed_snow" if season == "winter" and site.surface != "water" else site.surface
    return surface not in WHEELS_UP_SURFACES[gear]


class GearMonitor:
    def __init__(self, terrain: Terrain, gear: GearKind, season: Season) -> None:
        self._gear, self._season, self._ground = gear, season, Ground(terrain, season)
        self._sites = list_usable_sites(terrain, gear, season)

    def get_warning(self, snapshot: Snapshot) -> str:
        """Return "" unless the aircraft descends toward a surface that its wheels do not suit."""
        gear = self._gear
        if gear not in WHEELS_UP_SURFACES or snapshot.wheels_down or snapshot.crashed:
            return ""
        if snapshot.v_up_mps > -MIN_SINK_MPS or snapshot.clearance_m > MAX_SITE_HEIGHT_M:
            return ""

        def compute_range_m(site: Strip) -> float:
            along_m, right_m = site.compute_offsets_m(snapshot.east_m, snapshot.north_m)
            return math.hypot(max(abs(along_m) - site.length_m / 2, 0.0), right_m)

        site = min(self._sites, key=compute_range_m, default=None)
        if site and compute_range_m(site) < REACH_M + GLIDE_RATIO * snapshot.clearance_m:
            should_be_down = needs_wheels(site, gear, self._season)
        elif snapshot.clearance_m < MAX_OPEN_HEIGHT_M:
            surface = self._ground.get_surface(snapshot.east_m, snapshot.north_m)
            should_be_down = surface.name not in WHEELS_UP_SURFACES[gear]
        else:
            return ""
        return "" if should_be_down == snapshot.gear_down else _WARNINGS[gear, snapshot.gear_down]

    def get_hint(self, snapshot: Snapshot) -> str:
        if not (warning := self.get_warning(snapshot)):
            return ""
        verb = "Raise" if snapshot.gear_down else "Lower"
        return f"{warning}! {verb} them with {{gear_toggle}}"
