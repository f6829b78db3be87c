"""The aircraft's shadow on the terrain, which is the player's main height cue."""

import math

from panda3d.core import (
    Geom,
    LMatrix4f,
    LPoint3f,
    LVecBase4f,
    LVector3f,
    NodePath,
    TransparencyAttrib,
)

from game.aircraft.aircraft_file import Aircraft
from game.common.coordinates import Vector
from game.common.math_utils import map_to_unit
from game.render.aircraft.shadow_proxy import ShadowProxy, fit_shadow_boxes
from game.render.frame_context import FrameContext
from game.render.meshes import (
    attach_geom,
    disable_culling,
    make_geom,
    make_grid_indices,
    make_texture,
)
from game.render.quality import QualityPreset
from game.render.scenery.terrain_lighting import quantize_to_bytes
from game.render.shader_loader import REFLECTION_CAMERA_MASK, load_shader
from game.render.uniform_arrays import make_matrix_array, make_vector_array
from game.sim.snapshot import Snapshot
from game.world.environment import Environment
from game.world.raster_filters import blur_grid
from game.world.sun import compute_key_light_weight
from game.world.terrain import FloatArray, Terrain
from game.world.water import Water, compute_ripple

# A low sun would put the shadow off screen during a landing, so the light direction is limited to
# this horizontal offset per metre of height.
MAX_SLANT = 0.55
FADE_OUT_AGL_M = (12.0, 140.0)
SOFTEN_AGL_M = (0.0, 25.0)
GLASSY_WATER_OPACITY, RIPPLED_WATER_OPACITY = 0.2, 0.6  # relative to that on land
DEEP_WATER_RANGE_M = (2.0, 25.0)  # from the shore, in which the bed fades from sight
HIDDEN_WHEEL_OFFSET_M = 1000.0  # moves a wheel's contact shadow off the mesh
MAX_TERRAIN_GRADIENT = 1.2  # On a steeper slope, a slanted ray could miss the terrain plane.


def _build_cross_mesh() -> Geom:
    """Return a grid of 3 × 3 cells without its corners. x and y index the grid lines."""
    cells = make_grid_indices(4, 4).reshape(9, -1)[[1, 3, 4, 5, 7]]
    return make_geom(cells, [(x, y, 0) for y in range(4) for x in range(4)])


class AircraftShadow:
    def __init__(
        self,
        root: NodePath,
        proxy: ShadowProxy,
        aircraft: Aircraft,
        terrain: Terrain,
        quality: QualityPreset,
    ) -> None:
        self._terrain, self._gear = terrain, aircraft.gear
        self._has_tyres = aircraft.gear_kind in ("wheels", "wheel_skis")
        self._water = Water(terrain, Environment(season="winter" if quality.winter else "autumn"))
        self._blur_px = quality.aircraft_shadow_blur_px
        self._max_opacity = quality.aircraft_shadow_opacity
        self._ambient_only = quality.shadow_maps  # The shadow maps draw the sun's shadow.
        self.node = attach_geom(root, "shadow", _build_cross_mesh())
        disable_culling(self.node)
        self.node.set_shader(load_shader("aircraft_shadow", quality))
        self.node.set_transparency(TransparencyAttrib.M_alpha)
        self.node.set_depth_write(False)
        self.node.set_two_sided(True)
        self.node.set_bin("aircraft_shadow", 0)
        self.node.hide(REFLECTION_CAMERA_MASK)

        self._model_matrix = make_matrix_array(1)
        self._projection = make_vector_array(2)
        min_corner_m, max_corner_m = proxy.min_corner_m, proxy.max_corner_m
        self._proxy, self._boxes = proxy, make_vector_array(4)
        self.set_coverage(proxy.coverage)
        self.show_wheel_contacts(True)
        self.node.set_shader_inputs(
            slice_z=LVector3f(*proxy.slice_z_m),
            box_centre=LVecBase4f(LPoint3f(*(min_corner_m + max_corner_m) / 2), proxy.size_m),
            boxes=self._boxes,
            model_matrix=self._model_matrix,
            projection=self._projection,
        )

    def set_coverage(self, coverage: FloatArray) -> None:
        texels = quantize_to_bytes(blur_grid(coverage, self._blur_px))
        self.node.set_shader_input("coverage_map", make_texture("shadow proxy", texels))
        for index, vector in enumerate(fit_shadow_boxes(self._proxy._replace(coverage=coverage))):
            self._boxes[index] = LVecBase4f(*vector, 0.0)

    def show_wheel_contacts(self, is_shown: bool) -> None:
        gear, steered = self._gear, self._gear.steered_wheel
        is_shown = is_shown and self._has_tyres
        offset = LVecBase4f(0.0 if is_shown else HIDDEN_WHEEL_OFFSET_M, 0, 0, 0)
        self.node.set_shader_inputs(
            main_wheel=LVecBase4f(*gear.wheel_m, gear.wheel_radius_m) + offset,
            steered_wheel=LVecBase4f(*steered.position_m, steered.radius_m) + offset,
        )

    def _compute_water_fade(self, snapshot: Snapshot) -> float:
        """Deep water scatters little light, and a mirror shows no shadow to judge height by."""
        offshore_m = self._water.get_offshore_distance_m(snapshot.east_m, snapshot.north_m)
        ripple = compute_ripple(math.hypot(*snapshot.wind_mps[:2]))
        deep_fade = GLASSY_WATER_OPACITY + (RIPPLED_WATER_OPACITY - GLASSY_WATER_OPACITY) * ripple
        return 1.0 + (deep_fade - 1.0) * map_to_unit(offshore_m, *DEEP_WATER_RANGE_M)

    def update_projection(
        self, frame: FrameContext, sun_direction: Vector, model_matrix: LMatrix4f
    ) -> None:
        snapshot = frame.snapshot
        fade = map_to_unit(snapshot.agl_m, FADE_OUT_AGL_M[1], FADE_OUT_AGL_M[0])
        opacity = self._max_opacity * fade * (self._compute_water_fade(snapshot) if fade else 0.0)
        if not opacity:
            self.node.hide()
            return
        self.node.show()

        slant_scale = (
            0.0
            if self._ambient_only
            else 1 / max(sun_direction[2], math.hypot(*sun_direction[:2]) / MAX_SLANT)
        )
        # In twilight the shadow moves under the aircraft, so that it does not jump to the moon's.
        environment = frame.environment
        slant_scale *= compute_key_light_weight(
            environment.get_hour(snapshot.t), environment.season
        )
        east_slant, north_slant = sun_direction[0] * slant_scale, sun_direction[1] * slant_scale
        # At zero clearance this samples the plane under the wheels, so they touch their shadow.
        clearance_m = max(snapshot.clearance_m, 0.0)
        east_m = snapshot.east_m - east_slant * clearance_m
        north_m = snapshot.north_m - north_slant * clearance_m
        elevation_m, east_slope, north_slope = self._terrain.get_tangent_plane(east_m, north_m)
        gradient = math.hypot(east_slope, north_slope)
        slope_scale = MAX_TERRAIN_GRADIENT / max(MAX_TERRAIN_GRADIENT, gradient)
        east_slope, north_slope = east_slope * slope_scale, north_slope * slope_scale
        plane_point: LPoint3f = frame.to_scene_position((east_m, north_m, elevation_m))
        plane_offset_m = plane_point.z - east_slope * plane_point.x - north_slope * plane_point.y

        softness = 1.0 if self._ambient_only else map_to_unit(snapshot.agl_m, *SOFTEN_AGL_M)
        self._model_matrix[0] = model_matrix
        self._projection[0] = LVecBase4f(-east_slope, -north_slope, 1.0, -plane_offset_m)
        self._projection[1] = LVecBase4f(east_slant, north_slant, opacity, softness)
