"""The stars, the Milky Way, the moon and the aurora."""

import math

import numpy as np
from panda3d.core import DepthTestAttrib, Geom, LQuaternionf, LVector3f, NodePath

from game.render.frame_context import FrameContext
from game.render.meshes import make_geom, make_grid_indices, make_quad_indices, make_texture
from game.render.night import sky_textures
from game.render.night.glows import QUAD_CORNERS, attach_additive_geom
from game.render.quality import QualityPreset
from game.render.scenery.draw_order import DrawLayer
from game.render.shader_loader import REFLECTION_CAMERA_MASK
from game.render.uniform_arrays import make_vector_array
from game.world.sun import compute_moon_direction, compute_sun_direction

_CELESTIAL_POLE = LVector3f(0.0, math.cos(math.radians(62)), math.sin(math.radians(62)))
# The galaxy's plane in the sky's axes at midnight, when its band arches high from west to east.
_GALAXY_AXES = np.linalg.qr([[-0.8, 0.1, 0.0], [-0.45, 0.3, 1.0], [0.4, 0.95, 0.0]])[0].T
_BAND_HALF_WIDTH = 0.26  # as a tangent
_AURORA_CURTAIN_COUNT = 2


class NightSky:
    def __init__(self, parent: NodePath, quality: QualityPreset) -> None:
        node = parent.attach_new_node("night sky")
        DrawLayer.SUN.assign_node(node)
        node.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))
        self._uniforms = make_vector_array(2)
        rays = sky_textures.generate_aurora_rays()
        is_layered = quality.aurora_layer_count > 1
        node.set_shader_inputs(
            night_sky=self._uniforms,
            milky_way=make_texture("milky way", sky_textures.generate_milky_way(), repeat=True),
            moon_face=make_texture("moon", sky_textures.generate_moon_face(), mipmaps=True),
            aurora_rays=make_texture("aurora", rays, repeat=True, mipmaps=is_layered),
        )
        self._celestial_sphere = sphere = node.attach_new_node("celestial sphere")
        attach_additive_geom(sphere, "star", _build_stars(quality.star_count), quality)
        attach_additive_geom(sphere, "milky_way", _build_band(), quality)
        quad = make_geom(make_quad_indices(1), np.column_stack([QUAD_CORNERS, np.zeros(4)]))
        moon = attach_additive_geom(node, "moon", quad, quality)
        for part in (sphere, moon):
            part.hide(REFLECTION_CAMERA_MASK)  # The water draws its own glitter.
        attach_additive_geom(node, "aurora", _build_aurora(quality.aurora_layer_count), quality)

    def update_uniforms(self, frame: FrameContext, hour: float) -> None:
        season, rotation = frame.environment.season, LQuaternionf()
        rotation.set_from_axis_angle(-15.0 * hour, _CELESTIAL_POLE)
        self._celestial_sphere.set_quat(rotation)
        aurora_strength = 0.8 + 0.2 * math.cos(hour * math.tau / 3)
        self._uniforms[0] = (*compute_moon_direction(hour, season), aurora_strength)
        self._uniforms[1] = (*compute_sun_direction(hour, season), frame.snapshot.t)


def _build_stars(count: int) -> Geom:
    """A smaller `count` gives the brightest stars of a larger one, so all levels share a sky."""
    samples = np.random.default_rng(5).normal(size=(count, 4))
    ranks = np.arange(count)
    samples[:, 2] *= np.where(ranks % 5 < 2, 0.2, 1.0)  # These crowd toward the Milky Way.
    directions = samples[:, :3] / np.linalg.norm(samples[:, :3], axis=1, keepdims=True)
    tints = 0.9 + np.tanh(samples[:, 3:]) * (0.12, 0.0, -0.16)
    colours = np.column_stack([tints, 1.25 * (1 + ranks / 14) ** -0.42])
    return make_geom(
        make_quad_indices(count),
        (directions @ _GALAXY_AXES).repeat(4, axis=0),
        corner=np.tile(QUAD_CORNERS, (count, 1)),
        color=colours.repeat(4, axis=0),
    )


def _build_band() -> Geom:
    v, u = np.mgrid[0:1:4j, 0:1:49j]
    points = np.dstack([np.cos(u * math.tau), np.sin(u * math.tau), (2 * v - 1) * _BAND_HALF_WIDTH])
    return make_geom(
        make_grid_indices(*u.shape),
        points.reshape(-1, 3) @ _GALAXY_AXES,
        texcoord=np.dstack([u, v]),
    )


def _build_aurora(layer_count: int) -> Geom:
    """Each curtain has `layer_count` parallel sheets, which give it thickness."""
    up, along = np.mgrid[0:1:2j, -1 : 1 : (100 + 60 * layer_count) * 1j]
    sheets = [
        np.dstack([along, up, np.full_like(up, curtain), np.full_like(up, layer)])
        for curtain in range(_AURORA_CURTAIN_COUNT + (layer_count > 1))
        for layer in (2 * np.arange(layer_count) + 1) / layer_count - 1
    ]
    indices = [make_grid_indices(*up.shape) + index * up.size for index in range(len(sheets))]
    vertices = np.reshape(sheets, (-1, 4))
    return make_geom(indices, vertices[:, :3], layer=vertices[:, 3])
