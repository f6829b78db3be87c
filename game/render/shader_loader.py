"""Loads shaders, and defines the clip planes and camera masks that all renderers share."""

import re
from functools import cache

from panda3d.core import BitMask32, NodePath, RenderAttrib, Shader, TransparencyAttrib

from game.common.paths import get_asset_directory
from game.render import shader_constants
from game.render.quality import QualityPreset

# One projection covers both the instrument panel and the horizon. A 24-bit depth buffer suffices
# because no distant surfaces are nearly coplanar: water is part of the terrain mesh.
COCKPIT_NEAR_PLANE_M = 0.12
EXTERIOR_NEAR_PLANE_M = 0.6
FAR_PLANE_M = 250_000.0

SCENERY_SHADOW_CAMERA_MASK = BitMask32.bit(1)
AIRCRAFT_SHADOW_CAMERA_MASK = BitMask32.bit(3)
SHADOW_CAMERA_MASK = SCENERY_SHADOW_CAMERA_MASK | AIRCRAFT_SHADOW_CAMERA_MASK
REFLECTION_CAMERA_MASK = BitMask32.bit(2)
CLOUD_DEPTH_CAMERA_MASK = BitMask32.bit(4)
# A node that is hidden from the main camera is also hidden from these two.
MAIN_CAMERA_MASK = BitMask32.bit(0) | REFLECTION_CAMERA_MASK | CLOUD_DEPTH_CAMERA_MASK

_INCLUDE_PATTERN = re.compile(r'^#include "(.+)"$', re.MULTILINE)
_COMMENT_PATTERN, _MACRO_PATTERN = re.compile("//.*"), re.compile("[A-Z][A-Z0-9_]+")


def build_shader_source(file_name: str, quality: QualityPreset, *defines: str) -> str:
    """Return render/shaders/`file_name` with #version, the macros and its includes expanded."""
    constants = {name: value for name, value in vars(shader_constants).items() if name.isupper()}
    body, names = _read_shader(file_name)
    header = ["#version 330 core"]
    # An unused macro would make the driver compile an identical program again when it changes.
    macros = constants | quality.get_shader_macros()
    header += [f"#define {name} {value}" for name, value in macros.items() if name in names]
    header += [f"#define {name}" for name in defines]
    return "\n".join([*header, body])


@cache
def load_shader(name: str, quality: QualityPreset, *defines: str) -> Shader:
    """Return the program made of `name`.vert and `name`.frag, with `defines` defined."""
    vertex = build_shader_source(f"{name}.vert", quality, *defines)
    fragment = build_shader_source(f"{name}.frag", quality, *defines)
    return Shader.make(Shader.SL_GLSL, vertex, fragment)


def enable_shadow_casting(node: NodePath, *, is_aircraft: bool = False) -> None:
    """Draw `node` into the sun's shadow maps, if the quality preset has them.

    The aircraft has a cascade of its own, which covers `FrameContext.aircraft_radius_m`.
    """
    node.show_through(AIRCRAFT_SHADOW_CAMERA_MASK if is_aircraft else SCENERY_SHADOW_CAMERA_MASK)


def make_alpha_coverage_attrib(quality: QualityPreset) -> RenderAttrib:
    """Return the transparency mode for a mesh whose shader uses alpha_coverage.glsl."""
    if quality.multisample_count:
        return TransparencyAttrib.make(TransparencyAttrib.M_multisample_mask)
    return TransparencyAttrib.make(TransparencyAttrib.M_none)


@cache
def _read_shader(file_name: str) -> tuple[str, frozenset[str]]:
    """Return the source with its includes expanded, and the upper-case names in it."""
    source = _expand_includes(file_name, set())
    return source, frozenset(_MACRO_PATTERN.findall(source))


def _expand_includes(file_name: str, included: set[str]) -> str:
    """Each file gets an include guard. Files in `included` are certain to precede this one."""
    if file_name in included:
        return ""
    included.add(file_name)
    parts, if_depth = list(_split_at_includes(file_name)), 0
    for index in range(1, len(parts), 2):
        if_depth += parts[index - 1].count("#if") - parts[index - 1].count("#endif")
        parts[index] = _expand_includes(parts[index], included.copy() if if_depth else included)
    guard = f"INCLUDED_{file_name.replace('.', '_').upper()}"
    return f"#if !defined {guard}\n#define {guard}\n{''.join(parts)}\n#endif"


@cache
def _split_at_includes(file_name: str) -> tuple[str, ...]:
    """Return the file's text without comments, alternating with the names that it includes."""
    text = (get_asset_directory("render/shaders") / file_name).read_text(encoding="utf-8")
    return tuple(_INCLUDE_PATTERN.split(_COMMENT_PATTERN.sub("", text)))
