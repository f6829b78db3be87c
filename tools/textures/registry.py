"""Maps each texture's name to the function that builds its RGBA texels."""

from collections.abc import Callable

from game.render.scenery.ground_materials import (
    ROCK_TEXTURE_NAME,
    SMALL_ROCK_TEXTURE_NAME,
    GroundMaterial,
)
from game.world.grid import UInt8Array
from tools.textures import ground, patterns, rock

_MATERIAL_BUILDERS = {
    GroundMaterial.GRASS: ground.build_grass,
    GroundMaterial.TUNDRA: ground.build_tundra,
    GroundMaterial.LITTER: ground.build_litter,
    GroundMaterial.COBBLES: ground.build_cobbles,
    GroundMaterial.GRAVEL: ground.build_gravel,
    GroundMaterial.SCREE: ground.build_scree,
    GroundMaterial.SAND: ground.build_sand,
    GroundMaterial.TURF_PATTERN: patterns.build_turf_pattern,
    GroundMaterial.STONE_PATTERN: patterns.build_stone_pattern,
    GroundMaterial.WATER_PATTERN: patterns.build_water_pattern,
}
TEXTURE_BUILDERS: dict[str, Callable[[], UInt8Array]] = {
    ROCK_TEXTURE_NAME: rock.build_rock,
    SMALL_ROCK_TEXTURE_NAME: rock.build_small_rock,
    **{material.name.lower(): builder for material, builder in _MATERIAL_BUILDERS.items()},
}
