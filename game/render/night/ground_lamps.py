"""Flare pots along the strips, lanterns at docks, camp fires, and the glow of lit windows."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np
from panda3d.core import LVecBase4f, LVector3f, NodePath

from game.render.frame_context import FrameContext
from game.render.night.glows import (
    GLOW_CHANNEL_COUNT,
    Glow,
    attach_additive_geom,
    build_glow_mesh,
    build_pool_mesh,
)
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.scenery.settlements.site_meshes import (
    BUOY_HEIGHT_M,
    LAMP_POST_HEIGHT_M,
    LANTERN_HEIGHT_M,
)
from game.render.shader_loader import REFLECTION_CAMERA_MASK
from game.render.uniform_arrays import make_vector_array
from game.world.sites.camp import iter_lane_markers
from game.world.sites.dock import CABIN_SETBACK_M
from game.world.strip import Strip
from game.world.terrain import Terrain

FLARE_SPACING_M = 30.0  # the most between two pots of a row
FLARE_MARGIN_M = 1.5  # outside the strip's edge
_DWELLING_KINDS = ("house", "cabin", "tent")


class Channel(IntEnum):
    FLARE = 0
    THRESHOLD = 1
    FIRE = 2
    WINDOW = 3


# Display colours, and the depth of the flicker. The excess over 1 whitens a flame's core.
_LAMP_COLOURS = (
    (2.6, 1.45, 0.5, 0.12),
    (0.5, 2.2, 0.9, 0.0),
    (2.6, 1.15, 0.3, 0.3),
    (0.9, 0.6, 0.26, 0.0),
)
_POOL_COLOURS = (
    (0.42, 0.24, 0.07, 0.14),
    (0.03, 0.2, 0.06, 0.0),
    (0.6, 0.28, 0.06, 0.25),
    (0.26, 0.16, 0.05, 0.0),
)
_POOL_RADII_M = (5.0, 3.5, 8.0, 11.0)


class GroundLamps:
    """Two static meshes have all of the region's lamps, so they are visible at any distance."""

    def __init__(self, parent: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._node = parent.attach_new_node("ground lamps")
        DrawLayer.SUN.assign_node(self._node)  # Clouds are drawn over them.
        self._lamp_colours = make_vector_array(GLOW_CHANNEL_COUNT)
        self._pool_colours = make_vector_array(GLOW_CHANNEL_COUNT)
        self._brightness = 0.0
        lamps = [lamp for strip in terrain.strips for lamp in iter_strip_lamps(strip, terrain)]
        lamps += _iter_settlement_lamps(terrain)
        self._terrain, self._quality, self._has_dock_lamps = terrain, quality, False
        self._attach_lamps(lamps)

    def _attach_lamps(self, lamps: Sequence[Glow]) -> None:
        terrain, quality = self._terrain, self._quality
        if not lamps:
            return
        flames = attach_additive_geom(self._node, "glow", build_glow_mesh(lamps), quality)
        flames.set_shader_input("glow_colours", self._lamp_colours)
        pools = [Glow(lamp.position, lamp.channel, _POOL_RADII_M[lamp.channel]) for lamp in lamps]
        pool_mesh = build_pool_mesh(pools, terrain)
        pool_node = attach_additive_geom(self._node, "glow", pool_mesh, quality, "POOL")
        pool_node.set_shader_input("glow_colours", self._pool_colours)
        pool_node.hide(REFLECTION_CAMERA_MASK)

    def update_uniforms(self, frame: FrameContext, darkness: float) -> None:
        self._node.set_pos(-frame.origin[0], -frame.origin[1], 0.0)
        if not self._has_dock_lamps and self._terrain.are_water_sites_derived:
            self._has_dock_lamps = True
            self._attach_lamps(list(iter_dock_lamps(self._terrain)))
        if darkness != self._brightness:
            self._brightness = darkness
            # A flame is visible at sunset, but lights the ground only once it is dark.
            for uniforms, colours, brightness in (
                (self._lamp_colours, _LAMP_COLOURS, min(3 * darkness, 1.0)),
                (self._pool_colours, _POOL_COLOURS, darkness**2),
            ):
                for index, (*colour, flicker) in enumerate(colours):
                    uniforms[index] = LVecBase4f(LVector3f(*colour) * brightness, flicker)


def iter_strip_lamps(strip: Strip, terrain: Terrain) -> Iterator[Glow]:
    """Yield a row of flare pots along each edge, and green lanterns at each usable threshold."""

    def make_lamp(along_m: float, right_m: float, channel: Channel) -> Glow:
        east_m, north_m, _ = strip.get_position(along_m, right_m)
        return Glow(
            (east_m, north_m, terrain.get_elevation_m(east_m, north_m) + 0.35), channel, 0.8
        )

    end_m, edge_m = strip.length_m / 2, strip.width_m / 2 + FLARE_MARGIN_M
    pot_count = int(np.ceil(strip.length_m / FLARE_SPACING_M)) + 1
    for side in (-1, 1):
        for along_m in np.linspace(-end_m, end_m, pot_count).tolist():
            yield make_lamp(along_m, side * edge_m, Channel.FLARE)
        for along_m in (-end_m, end_m)[: len(strip.corridors)]:
            for offset_m in (3.0, 6.0):
                yield make_lamp(along_m, side * (edge_m + offset_m), Channel.THRESHOLD)


def iter_dock_lamps(terrain: Terrain) -> Iterator[Glow]:
    """Yield the lamps of each water site's buoys, dock, lamp post and cabin."""
    for site, dock in zip(terrain.water_sites, terrain.docks, strict=True):
        lamps = [
            (buoy.position.real, buoy.position.imag, BUOY_HEIGHT_M, buoy.variant == 1)
            for buoy in iter_lane_markers(site)
        ]
        lamps += [(*position[:2], LANTERN_HEIGHT_M, False) for position in dock.lantern_positions]
        lamps.append((*dock.lamp_post_position[:2], LAMP_POST_HEIGHT_M, False))
        for east_m, north_m, height_m, is_threshold in lamps:
            position = east_m, north_m, terrain.get_elevation_m(east_m, north_m) + height_m
            yield Glow(position, Channel.THRESHOLD if is_threshold else Channel.FLARE, 0.8)
        east_m, north_m, _ = dock.get_position(0.0, -dock.shore_distance_m - CABIN_SETBACK_M)
        alt_m = terrain.get_elevation_m(east_m, north_m) + 1.8
        yield Glow((east_m, north_m, alt_m), Channel.WINDOW, 3.5, 260.0)


def _iter_settlement_lamps(terrain: Terrain) -> Iterator[Glow]:
    for settlement in terrain.settlements:
        for prop in settlement.props:
            east_m, north_m, alt_m = prop.position
            if prop.kind in _DWELLING_KINDS:
                # This stands for the windows where they are smaller than a pixel.
                yield Glow((east_m, north_m, alt_m + 1.8), Channel.WINDOW, 3.5, 260.0)
            elif prop.kind == "smoke" and alt_m < terrain.get_elevation_m(east_m, north_m) + 1:
                yield Glow((east_m, north_m, alt_m + 0.45), Channel.FIRE, 1.6)
