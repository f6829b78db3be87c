"""Constants shared by Python and the shaders. Every shader gets each as a #define."""

from game.world import grid, ground, river_currents, water
from game.world.weather import weather, weather_map

CELL_M = grid.CELL_SIZE_M
CENTRE_NODE = (grid.GRID_SIZE - 1) / 2
TERRAIN_LOD_COUNT = 11
MAX_STRIPS = 48
STRIP_RANGE_M = 6000.0  # a strip's surface has faded out at this distance
PACKED_MARGIN_M, MIN_BARE_ROCK_GRADIENT = ground.PACKED_MARGIN_M, ground.MIN_BARE_ROCK_GRADIENT
SHORE_RANGE_M = 72.0  # the range of the light map's shore distance byte, centred on 0
CURRENT_STEP_MPS = river_currents.CURRENT_STEP_MPS
WAVE_START_M, WAVE_FULL_M = water.WAVE_SHORE_RANGE_M
WAVE_CURRENT_LIMIT_MPS = water.WAVE_CURRENT_LIMIT_MPS

# A terrain shadow's penumbra extends this far below and above the shadow height.
PENUMBRA_BELOW_M, PENUMBRA_ABOVE_M = 22.0, 6.0

INSTANCE_TEXTURE_WIDTH = 64  # in texels, one per copy of a mesh
# The height and radius of a tree, boulder or building are each quantized to one byte.
HEIGHT_STEPS_PER_M, RADIUS_STEPS_PER_M = 8.0, 32.0
TREE_TRANSITION_START = 0.7  # the fraction of a mesh's range at which its impostor starts to grow

CLOUD_CELL_M, CLOUD_RANGE_M = 4600.0, 52_000.0  # each cell of a grid has at most one cumulus
CLOUD_ATLAS_COLUMNS, CLOUD_ATLAS_ROWS = 2, 4
CLOUD_MIN_HEIGHT, CLOUD_HEIGHT_STEP = 0.48, 0.046  # the fraction of each cell that is not empty
SKY_TABLE_COLUMNS, SKY_TABLE_ROWS = 32, 48
VISIBILITY_OPTICAL_DEPTH = 3.912  # leaves 2% of the contrast, which defines visibility
CLOUD_EXTINCTION_PER_M = VISIBILITY_OPTICAL_DEPTH / weather.CLOUD_VISIBILITY_M
FOG_EXTINCTION_PER_M = VISIBILITY_OPTICAL_DEPTH / weather.FOG_VISIBILITY_M
RAIN_EXTINCTION_PER_M = VISIBILITY_OPTICAL_DEPTH / weather.RAIN_VISIBILITY_M
SNOW_EXTINCTION_PER_M = VISIBILITY_OPTICAL_DEPTH / weather.SNOW_VISIBILITY_M
WEATHER_MAP_WIDTH_M = weather_map.MAP_WIDTH_M
FULL_SHADE_THICKNESS_M = 4000.0  # a cloud of this thickness has the darkest base
OPAQUE_BASE_SHADE = 0.23  # a base of this shade is opaque, whatever its pattern
SHEET_CLEARANCE_M = 150.0  # a cloud sheet fades out within this height of the terrain
BASE_TILE_RANGE_M = 11_000.0  # of the flat bases of scattered clouds
PUFF_CORNER_COUNT = 8  # of a cloud billboard
PUFF_OPACITY_GAIN = 1.04  # saturates a billboard's opacity, which widens its opaque core
SHOWER_RANGE_M, SHOWER_TABLE_ROWS = 20_000.0, 28
PARTICLE_RANGE_M = 3000.0
WINDSOCK_LENGTH_M, WINDSOCK_BAND_COUNT = 3.4, 5
GLASS_LAYER = 0  # of the texture array in scenery/settlements/materials.py
# Paths fade out with distance, and sooner from a low camera, which sees them edge-on.
PATH_RANGE_M, PATH_RANGE_PER_HEIGHT = 1500.0, 30.0

PRECIPITATION_BATCH_SIZE = 128  # particles in one instance
PRECIPITATION_PERIOD_M, PRECIPITATION_PERIOD_S = 40.0, 320.0  # after which the particles repeat
