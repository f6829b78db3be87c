"""What Low, Medium and High mean. No other code branches on the name of a quality level."""

from dataclasses import dataclass, fields
from typing import NamedTuple

from game.common.enums import Quality


class TreeRanges(NamedTuple):
    """The distances from the camera at which each representation of a tree ends."""

    near_mesh_m: float
    middle_mesh_m: float
    understorey_m: float
    sorted_m: float  # impostors that sway, and are drawn nearest first; also boulders
    full_density_m: float  # impostors thin out beyond this
    impostor_m: float


class ClutterLayer(NamedTuple):
    plant_count: int  # on each terrain patch
    range_m: float
    scale: float = 1.0


@dataclass(frozen=True, kw_only=True)
class QualityPreset:
    """Every shader gets each scalar field as a macro: `shadow_maps` is `QUALITY_SHADOW_MAPS`."""

    hdr: bool  # a linear scene buffer, with ambient occlusion, bloom and eye adaptation
    multisample_count: int
    post_antialiasing: bool  # an edge filter in the output pass, for presets without HDR
    planar_reflections: bool  # requires HDR
    shadow_maps: bool  # without them, buildings have blob shadows
    per_pixel_aircraft_lighting: bool
    per_pixel_cabin_lighting: bool
    cabin_glass: bool  # reflections and scratches on the windows, seen from inside
    per_pixel_water_reflections: bool
    cirrus_clouds: bool
    star_count: int
    aurora_layer_count: int  # the sheets that give each curtain its thickness
    cumulus_count: int
    cloud_puff_detail: float = 1.0  # scales the range of the smaller billboards in a deck
    volumetric_cloud_rows: int = 0  # 0 draws the weather's cloud as sheets and billboards
    precipitation_particle_count: int  # in the air, at a precipitation of 1
    windscreen_batch_count: int  # each of PRECIPITATION_BATCH_SIZE drops
    max_particle_size: float  # as a fraction of the image height
    wreck_puff_fraction: float = 1.0  # fewer dust puffs are made denser

    aircraft_shadow_opacity: float
    aircraft_shadow_blur_px: tuple[int, ...]
    aircraft_shadow_border_m: float

    terrain_lod_ranges_m: tuple[float, ...]  # finest level first
    terrain_fine_pattern_lod_count: int  # the finest levels, which sample the fine pattern
    terrain_trilinear_filtering: bool
    terrain_simple_shading: bool  # broad pattern per vertex nearby
    terrain_full_shading: bool  # anisotropic materials, blended rock projections, layered ripples
    wave_mesh_range_m: float  # at most the distance at which the finest level starts to morph
    wave_mesh_subdivisions: int  # of each of that level's cells, along each side
    spray_fraction: float = 1.0  # fewer spray particles are made denser
    outcrop_range_m: float
    outcrop_block_count: int  # in each outcrop
    talus_range_m: float
    talus_block_count: int  # per 24 m square
    driftwood_range_m: float

    # The terrain's canopy texture has the opacity distance / canopy_fade_m - canopy_fade_offset.
    canopy_fade_m: float
    canopy_fade_offset: float
    forest_floor_shade: float  # unused with shadow maps
    tree_ranges: TreeRanges
    tree_blob_shadow_range_m: float  # 0 for none
    near_tree_detail: float  # the fraction of a tree's cards and branches that its mesh keeps
    middle_tree_detail: float
    far_side_foliage: bool  # the cards on the side of a crown that faces away from the camera
    solid_far_impostors: bool  # untextured polygons beyond tree_ranges.sorted_m
    boulder_side_count: int

    prop_detail_range_m: float  # of the thinnest parts of buildings; thicker ones reach further

    stone_count: int  # this and cobble_count are per 12 m square
    cobble_count: int  # only near the camera
    herb_layers: tuple[ClutterLayer, ...]  # on the 12 m patches of the finest terrain level
    herb_fraction: float  # scales the share of ferns, berries and fireweed among the grass
    shrub_layers: tuple[ClutterLayer, ...]  # on 48 m patches
    cards_per_shrub: int

    # preset_adaptation.py sets these for each flight.
    weather: bool = False  # any of the next three, or haze other than a clear day's
    cloud: bool = False
    fog: bool = False
    precipitation: bool = False
    night: bool = False
    summer: bool = False
    winter: bool = False

    def get_shader_macros(self) -> dict[str, float]:
        """Booleans become 0 or 1, for use in `#if`."""
        values = {f"QUALITY_{f.name.upper()}": getattr(self, f.name) for f in fields(self)}
        return {
            name: int(value) if isinstance(value, bool) else value
            for name, value in values.items()
            if isinstance(value, int | float)
        }


LOW = QualityPreset(
    hdr=False,
    multisample_count=0,
    post_antialiasing=False,
    planar_reflections=False,
    shadow_maps=False,
    per_pixel_aircraft_lighting=False,
    per_pixel_cabin_lighting=False,
    cabin_glass=False,
    per_pixel_water_reflections=False,
    cirrus_clouds=False,
    star_count=900,
    aurora_layer_count=1,
    cumulus_count=110,
    cloud_puff_detail=0.65,
    precipitation_particle_count=1400,
    windscreen_batch_count=3,
    max_particle_size=0.42,
    wreck_puff_fraction=0.6,
    aircraft_shadow_opacity=0.42,
    aircraft_shadow_blur_px=(1, 1),
    aircraft_shadow_border_m=0.4,
    terrain_lod_ranges_m=(42, 94, 190, 380, 760, 1550, 3300, 7200, 15_000, 33_000, 90_000),
    terrain_fine_pattern_lod_count=1,
    terrain_trilinear_filtering=False,
    terrain_simple_shading=True,
    terrain_full_shading=False,
    wave_mesh_range_m=29.0,
    wave_mesh_subdivisions=4,
    spray_fraction=0.55,
    outcrop_range_m=240.0,
    outcrop_block_count=3,
    talus_range_m=110.0,
    talus_block_count=8,
    driftwood_range_m=100.0,
    canopy_fade_m=220.0,
    canopy_fade_offset=0.7,
    forest_floor_shade=0.9,
    tree_ranges=TreeRanges(20.0, 36.0, 40.0, 190.0, 370.0, 1700.0),
    tree_blob_shadow_range_m=0.0,
    near_tree_detail=0.21,
    middle_tree_detail=0.17,
    far_side_foliage=False,
    solid_far_impostors=True,
    boulder_side_count=8,
    prop_detail_range_m=24.0,
    stone_count=8,
    cobble_count=0,
    herb_layers=(ClutterLayer(50, 26.0),),
    herb_fraction=1.0,
    shrub_layers=(),
    cards_per_shrub=0,
)

MEDIUM = QualityPreset(
    hdr=False,
    multisample_count=0,
    post_antialiasing=True,
    planar_reflections=False,
    shadow_maps=False,
    per_pixel_aircraft_lighting=False,
    per_pixel_cabin_lighting=True,
    cabin_glass=False,
    per_pixel_water_reflections=False,
    cirrus_clouds=True,
    star_count=2500,
    aurora_layer_count=3,
    cumulus_count=140,
    precipitation_particle_count=7000,
    windscreen_batch_count=8,
    max_particle_size=0.8,
    aircraft_shadow_opacity=0.42,
    aircraft_shadow_blur_px=(1, 1),
    aircraft_shadow_border_m=0.4,
    terrain_lod_ranges_m=(44, 105, 230, 520, 1250, 2600, 5500, 11_500, 24_000, 50_000, 90_000),
    terrain_fine_pattern_lod_count=2,
    terrain_trilinear_filtering=False,
    terrain_simple_shading=False,
    terrain_full_shading=False,
    wave_mesh_range_m=30.0,
    wave_mesh_subdivisions=4,
    outcrop_range_m=450.0,
    outcrop_block_count=5,
    talus_range_m=200.0,
    talus_block_count=20,
    driftwood_range_m=220.0,
    canopy_fade_m=700.0,
    canopy_fade_offset=0.1,
    forest_floor_shade=0.4,
    tree_ranges=TreeRanges(55.0, 140.0, 110.0, 480.0, 850.0, 2800.0),
    tree_blob_shadow_range_m=340.0,
    near_tree_detail=0.6,
    middle_tree_detail=0.25,
    far_side_foliage=True,
    solid_far_impostors=False,
    boulder_side_count=14,
    prop_detail_range_m=90.0,
    stone_count=22,
    cobble_count=120,
    herb_layers=(ClutterLayer(260, 38.0),),
    herb_fraction=0.7,
    shrub_layers=(ClutterLayer(40, 220.0),),
    cards_per_shrub=5,
)

HIGH = QualityPreset(
    hdr=True,
    multisample_count=4,
    post_antialiasing=False,
    planar_reflections=True,
    shadow_maps=True,
    per_pixel_aircraft_lighting=True,
    per_pixel_cabin_lighting=True,
    cabin_glass=True,
    per_pixel_water_reflections=True,
    cirrus_clouds=True,
    star_count=7000,
    aurora_layer_count=7,
    cumulus_count=200,
    volumetric_cloud_rows=540,
    precipitation_particle_count=16_000,
    windscreen_batch_count=12,
    max_particle_size=0.8,
    # The shadow map has the sun's shadow, so this one is only the occluded sky light.
    aircraft_shadow_opacity=0.36,
    aircraft_shadow_blur_px=(1, 2, 3, 7),
    aircraft_shadow_border_m=1.3,
    terrain_lod_ranges_m=(100, 210, 450, 1000, 2900, 6800, 15_000, 30_000, 48_000, 72_000, 110_000),
    terrain_fine_pattern_lod_count=2,
    terrain_trilinear_filtering=True,
    terrain_simple_shading=False,
    terrain_full_shading=True,
    wave_mesh_range_m=70.0,
    wave_mesh_subdivisions=6,
    outcrop_range_m=1300.0,
    outcrop_block_count=9,
    talus_range_m=330.0,
    talus_block_count=56,
    driftwood_range_m=400.0,
    canopy_fade_m=700.0,
    canopy_fade_offset=0.1,
    forest_floor_shade=0.0,
    tree_ranges=TreeRanges(110.0, 380.0, 240.0, 750.0, 2000.0, 4800.0),
    tree_blob_shadow_range_m=0.0,
    near_tree_detail=1.0,
    middle_tree_detail=0.4,
    far_side_foliage=True,
    solid_far_impostors=False,
    boulder_side_count=20,
    prop_detail_range_m=170.0,
    stone_count=50,
    cobble_count=900,
    herb_layers=(ClutterLayer(1500, 34.0), ClutterLayer(260, 94.0, 1.25)),
    herb_fraction=0.3,
    shrub_layers=(ClutterLayer(110, 400.0),),
    cards_per_shrub=11,
)

QUALITY_PRESETS: dict[Quality, QualityPreset] = {"low": LOW, "medium": MEDIUM, "high": HIGH}
