"""Draws checkpoint rings, landing spots, ground lines and the approach guide."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from panda3d.core import NodePath, TransparencyAttrib

from game.common.coordinates import Vector
from game.common.math_utils import move_toward
from game.gameplay.mission_types import Marker
from game.render.frame_context import FrameContext
from game.render.marker_meshes import (
    build_guide_mesh,
    build_ring_mesh,
    build_spot_mesh,
    build_warmup_mesh,
)
from game.render.meshes import attach_geom, disable_culling
from game.render.quality import QualityPreset
from game.render.shader_loader import load_shader
from game.world.terrain import Terrain

OPACITIES = (1.0, 0.9, 0.55)  # of the next marker and those after it
FADE_S = 0.4
PASSED_RING_GROWTH = 0.35
PASSED_WITHIN_RADII = 3.0
DRAW_ORDER = 10

# marker.vert receives these in the component that holds a ring's radius.
SHAPE_CODES = {"spot": 0.0, "line": -1.0, "guide": -2.0}


@dataclass
class _MarkerVisual:
    node: NodePath
    opacity: float = 0.0
    highlight: float = 0.0


class MarkerRenderer:
    def __init__(self, root: NodePath, terrain: Terrain, quality: QualityPreset) -> None:
        self._terrain = terrain
        self._root = root.attach_new_node("markers")
        self._root.set_shader(load_shader("marker", quality))
        self._root.set_shader_input("marker_style", (0, 0, 0, 1))
        self._root.set_transparency(TransparencyAttrib.M_alpha)
        self._root.set_depth_write(False)
        self._root.set_two_sided(True)
        self._root.set_bin("fixed", DRAW_ORDER)
        disable_culling(self._root)
        # A zero-width mesh makes the driver compile the shader during loading.
        attach_geom(self._root, "warmup", build_warmup_mesh())
        self._visuals: dict[Marker, _MarkerVisual] = {}
        self._markers: Sequence[Marker] = ()
        self._origin = (math.nan, math.nan)
        self._fading = False
        self._glide_path: Sequence[Vector] = ()
        self._guide = self._root.attach_new_node("guide")
        self._guide.set_shader_input("marker_style", (0.9, 1.0, SHAPE_CODES["guide"], 1.0))

    def update_guide(self, frame: FrameContext, glide_path: Sequence[Vector]) -> None:
        if glide_path is not self._glide_path:
            self._glide_path = glide_path
            self._guide.node().remove_all_children()
            if glide_path:
                attach_geom(self._guide, "brackets", build_guide_mesh(glide_path))
        if glide_path:
            self._guide.set_pos(frame.to_scene_position(glide_path[-1]))

    def update_markers(self, frame: FrameContext, markers: Sequence[Marker]) -> Marker | None:
        """Fade to `markers`, and return the ring that the aircraft has just passed, if any."""
        passed_ring = None
        changed = markers is not self._markers
        if changed:
            passed_ring = self._find_passed_ring(frame, markers) if frame.dt_s else None
            self._markers = markers
            for marker in markers[: len(OPACITIES)]:
                if marker not in self._visuals:
                    self._visuals[marker] = _MarkerVisual(self._create_node(marker))
        if changed or frame.origin != self._origin:
            self._origin = frame.origin
            for marker, visual in self._visuals.items():
                visual.node.set_pos(frame.to_scene_position(marker.position))
        if changed or self._fading:
            self._update_fades(frame.dt_s / FADE_S if frame.dt_s else 1.0)
        return passed_ring

    def clear(self) -> None:
        for visual in self._visuals.values():
            visual.node.remove_node()
        self._visuals.clear()
        self._markers = ()

    def destroy_nodes(self) -> None:
        self._root.remove_node()

    def _find_passed_ring(self, frame: FrameContext, markers: Sequence[Marker]) -> Marker | None:
        if not self._markers:
            return None
        previous = self._markers[0]
        distance_m = math.dist(previous.position, frame.snapshot.position)
        is_near = distance_m < PASSED_WITHIN_RADII * previous.radius_m
        return previous if is_near and previous.kind == "ring" and previous not in markers else None

    def _update_fades(self, step: float) -> None:
        opacities = dict(zip(self._markers, OPACITIES, strict=False))
        self._fading = False
        for marker, visual in list(self._visuals.items()):
            opacity = opacities.get(marker, 0.0)
            highlight = float(marker == self._markers[0]) if opacity else visual.highlight
            visual.opacity = move_toward(visual.opacity, opacity, step)
            visual.highlight = move_toward(visual.highlight, highlight, step)
            self._fading |= (visual.opacity, visual.highlight) != (opacity, highlight)
            radius_m = SHAPE_CODES.get(marker.kind, marker.radius_m)
            is_passed_ring = radius_m > 0 and not opacity
            scale = 1.0 + PASSED_RING_GROWTH * (1.0 - visual.opacity) if is_passed_ring else 1.0
            visual.node.set_shader_input(
                "marker_style", (visual.opacity, visual.highlight, radius_m, scale)
            )
            if not visual.opacity and not opacity:
                self._visuals.pop(marker).node.remove_node()

    def _create_node(self, marker: Marker) -> NodePath:
        mesh = (
            build_ring_mesh(marker.radius_m)
            if marker.kind == "ring"
            else build_spot_mesh(marker, self._terrain)
        )
        node = attach_geom(self._root, marker.kind, mesh)
        node.set_h(-marker.heading_deg)
        return node
