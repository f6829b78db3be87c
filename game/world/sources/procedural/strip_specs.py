"""The strips to place on every island, and the site requirements of each kind."""

from typing import NamedTuple

from game.world.strip import StripKind
from game.world.surface_materials import SurfaceName

MAX_TWO_WAY_SLOPE_DEG = 2.0


class StripSpec(NamedTuple):
    kind: StripKind
    length_m: float
    width_m: float


# In placement order: home, then the long strips, so that they get the best sites near home.
STRIP_SPECS = (
    StripSpec("village_field", 500, 36),
    StripSpec("gravel_bar", 360, 24),
    StripSpec("forest_slot", 340, 20),
    StripSpec("village_field", 440, 30),
    StripSpec("beach", 400, 26),
    StripSpec("ridge_top", 300, 20),
    StripSpec("uphill", 220, 18),
    StripSpec("gravel_bar", 260, 20),
    StripSpec("gravel_bar", 180, 16),
    StripSpec("gravel_bar", 120, 14),
    StripSpec("beach", 300, 22),
    StripSpec("beach", 190, 18),
    StripSpec("village_field", 380, 28),
    StripSpec("forest_slot", 250, 16),
    StripSpec("forest_slot", 180, 14),
    StripSpec("ridge_top", 250, 18),
    StripSpec("ridge_top", 210, 16),
    StripSpec("uphill", 160, 16),
    StripSpec("uphill", 105, 14),
    StripSpec("gravel_bar", 310, 22),
)


class SiteRequirements(NamedTuple):
    surface: SurfaceName
    slope_range_deg: tuple[float, float]
    min_shore_distance_m: float  # from the strip's side to water
    max_earthwork_m: float  # the maximum depth of cut or fill


SITE_REQUIREMENTS: dict[StripKind, SiteRequirements] = {
    "village_field": SiteRequirements("grass", (0.0, 1.0), 90, 5.5),
    "gravel_bar": SiteRequirements("gravel", (0.0, 1.0), 11, 0.3),
    "beach": SiteRequirements("sand", (0.0, 0.0), 32, 3),
    "forest_slot": SiteRequirements("grass", (0.0, MAX_TWO_WAY_SLOPE_DEG), 90, 5),
    "ridge_top": SiteRequirements("tundra", (0.0, 1.0), 100, 60),
    "uphill": SiteRequirements("grass", (5.0, 9.0), 100, 16),
}
