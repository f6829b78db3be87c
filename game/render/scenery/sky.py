"""The sky dome with its cirrus layer, the sun, and the cumulus clouds."""

import numpy as np
from panda3d.core import DepthTestAttrib, Geom, NodePath, TransparencyAttrib

from game.render.meshes import (
    attach_geom,
    disable_culling,
    make_geom,
    make_grid_indices,
    make_texture,
)
from game.render.quality import QualityPreset
from game.render.scenery.clouds import build_cloud_mesh, load_cloud_atlas
from game.render.scenery.detail_textures import generate_base_noise, generate_fractal_noise
from game.render.scenery.draw_order import DrawLayer
from game.render.shader_loader import REFLECTION_CAMERA_MASK, load_shader
from game.world.grid import UInt8Array

DOME_NAME = "sky"
# The rings are densest near the horizon, where the colour gradient is steepest. The dome ends 9°
# below the horizon: terrain hides the rest, which a software renderer still pays for.
DOME_ELEVATIONS_RAD = np.pi / 2 * np.array([*(np.linspace(1, 0, 20) ** 1.8), -0.03, -0.1])
DOME_AZIMUTHS_RAD = np.linspace(0, 2 * np.pi, 65)


def attach_sky(parent: NodePath, quality: QualityPreset) -> None:
    dome = attach_geom(parent, DOME_NAME, _build_dome())
    dome.set_shader(load_shader("sky", quality))
    if quality.cirrus_clouds:
        dome.set_shader_input("cirrus_map", make_texture("cirrus", _generate_cirrus(), repeat=True))

    quad = make_geom(make_grid_indices(2, 2), [(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)])
    sun = attach_geom(parent, "sun", quad)
    sun.set_shader(load_shader("sky", quality, "SUN"))
    sun.hide(REFLECTION_CAMERA_MASK)  # The water draws its own glitter.
    sun.set_transparency(TransparencyAttrib.M_alpha)

    layers = [(dome, DrawLayer.SKY), (sun, DrawLayer.SUN)]
    if not quality.cloud:  # The weather draws its own clouds.
        clouds = attach_geom(parent, "clouds", build_cloud_mesh())
        clouds.set_shader(load_shader("cloud", quality))
        clouds.set_shader_input("cloud_atlas", load_cloud_atlas())
        clouds.set_two_sided(True)  # Half of the quads are mirrored.
        clouds.set_transparency(TransparencyAttrib.M_alpha)
        layers.append((clouds, DrawLayer.CLOUDS))
    for node, layer in layers:
        disable_culling(node)
        layer.assign_node(node)
        node.set_depth_write(False)
        node.set_attrib(DepthTestAttrib.make(DepthTestAttrib.M_less_equal))


def _build_dome() -> Geom:
    elevations, azimuths = DOME_ELEVATIONS_RAD, DOME_AZIMUTHS_RAD
    horizontal = np.outer(np.cos(elevations), np.exp(1j * azimuths))
    vertices = np.dstack(
        [horizontal.real, horizontal.imag, np.sin(elevations)[:, None] + 0 * azimuths]
    )
    return make_geom(make_grid_indices(len(elevations), len(azimuths)), vertices.reshape(-1, 3))


def _generate_cirrus() -> UInt8Array:
    thickness = generate_fractal_noise(9, 2, 9, 1.0) * 0.30 + generate_base_noise() * 0.17 - 0.05
    # Four channels, because the software renderer filters those fastest.
    return np.dstack([np.asarray(np.clip(thickness, 0, 1) ** 1.5 * 255, np.uint8)] * 4)
