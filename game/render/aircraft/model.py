"""Loads an aircraft's glTF model and assigns the game's shaders to its meshes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args
from weakref import WeakValueDictionary

import numpy as np
from panda3d.core import (
    AlphaTestAttrib,
    ColorAttrib,
    CullBinAttrib,
    DepthWriteAttrib,
    GeomNode,
    MaterialAttrib,
    NodePath,
    RenderState,
    ShaderAttrib,
    TextureAttrib,
    TransparencyAttrib,
)

from game.aircraft.upgrades import TYRE_RADIUS_SCALE, TYRE_WIDTH_SCALE
from game.common.enums import GearKind
from game.common.errors import InputError
from game.render.aircraft.cabin_windows import CabinWindows, build_cabin_windows
from game.render.aircraft.gltf_import import import_gltf
from game.render.aircraft.gltf_merge import BACKLIT_MATERIAL
from game.render.aircraft.paint import FactoryPaint, GearPaint
from game.render.aircraft.shadow_proxy import ShadowProxy, build_shadow_proxy, extract_triangles
from game.render.aircraft.vertex_data import add_rest_column
from game.render.quality import QualityPreset
from game.render.scenery.settlements.materials import get_minification_filter
from game.render.shader_loader import load_shader, make_alpha_coverage_attrib
from game.world.terrain import FloatArray

SIZE_RANGE_M = (0.1, 200)
NON_CASTER_NODES = ("cockpit", "cabin", "pilot", "propeller", "propeller_disc")
# Blended materials with any other name are glass.
DISC_MATERIAL, DECAL_MATERIAL = "blur", "registration"
# The shader variant of the meshes under each of these nodes. No dirt reaches any of them.
DEFINES_BY_NODE = {"cockpit": "INTERIOR", "cabin": "CLEAN", "pilot": "CLEAN", "propeller": "CLEAN"}


@dataclass
class CachedModel:
    model: NodePath
    shadow_proxy: ShadowProxy
    windows: CabinWindows
    paint: FactoryPaint | None
    registration: str
    source: (
        NodePath  # has the nodes of every kind of gear, and `model` only those of the fitted one
    )
    gear_paint: GearPaint | None = None  # of generated floats or skis


# Copies share the cached model's meshes and textures, so an entry lives as long as any copy.
_model_cache: WeakValueDictionary[object, CachedModel] = WeakValueDictionary()


def load_model(
    path: Path, upgrades: Sequence[str] = (), gsg: object = None, gear_kind: GearKind = "wheels"
) -> tuple[NodePath, ShadowProxy]:
    """The cache is per `gsg`, because textures keep no RAM copy to upload to another."""
    try:
        file_stat = path.stat()
        cache_key = path, file_stat.st_mtime_ns, file_stat.st_size, gsg
        cached = _model_cache[cache_key] = _model_cache.get(cache_key) or _read_model(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except Exception as error:  # The loader validates nothing, so a bad file may raise anything.
        cause = f"{type(error).__name__}: {error}"[:200]
        raise InputError(f"{path}: cannot be read as a glTF model ({cause})") from None
    model = _copy_with_gear(cached.source, gear_kind)
    model.set_python_tag("cached_model", cached)
    _apply_upgrades(model, upgrades)
    return model, cached.shadow_proxy


def get_cached_model(model: NodePath) -> CachedModel:
    """Return the original that `load_model` copied to make `model`."""
    cached = model.get_python_tag("cached_model")
    assert isinstance(cached, CachedModel)
    return cached


def apply_shaders(model: NodePath, quality: QualityPreset) -> None:
    """Replace each glTF material of `model` with the matching variant of the aircraft shader."""
    for texture in model.find_all_textures():
        if texture.uses_mipmaps():
            texture.minfilter = get_minification_filter(quality.terrain_trilinear_filtering)
    groups = [(find_part(model, name), define) for name, define in DEFINES_BY_NODE.items()]
    for mesh in model.find_all_matches("**/+GeomNode"):
        node = mesh.node()
        defines = [define for group, define in groups if group.is_ancestor_of(mesh)][:1]
        assert isinstance(node, GeomNode)
        for index, state in enumerate(node.get_geom_states()):
            node.set_geom_state(index, _convert_material(state, quality, defines))


def _read_model(path: Path) -> CachedModel:
    source, paint, registration = import_gltf(path)
    add_rest_column(source)
    for texture in source.find_all_textures():
        texture.keep_ram_image = False
    model = _copy_with_gear(source, "wheels")
    base_model = NodePath(model.node().copy_subgraph())
    _apply_upgrades(base_model, ())  # Upgrade parts are too small to change the shadow.
    triangles = extract_exterior_triangles(base_model)
    if not len(triangles):
        raise InputError("the model has no meshes outside the cockpit, cabin, pilot and propeller")
    size_m = np.ptp(triangles, axis=(0, 1)).max()
    if not SIZE_RANGE_M[0] < size_m < SIZE_RANGE_M[1]:
        raise InputError(
            f"the model's size must be {SIZE_RANGE_M[0]} to {SIZE_RANGE_M[1]} units (metres), "
            f"found {size_m:.4g}"
        )
    glass = extract_triangles(model, find_part(model, "glass").find_all_matches("**/+GeomNode"))
    windows = build_cabin_windows(glass, triangles)
    return CachedModel(model, build_shadow_proxy(triangles), windows, paint, registration, source)


def _copy_with_gear(source: NodePath, gear_kind: GearKind) -> NodePath:
    """Return a copy without the nodes that belong to another kind of gear."""
    model = NodePath(source.node().copy_subgraph())
    for kind in get_args(GearKind):
        if kind != gear_kind:
            model.find_all_matches(f"**/fitted_{kind}").detach()
    return model


def extract_exterior_triangles(model: NodePath, excluded_names: Sequence[str] = ()) -> FloatArray:
    excluded = [find_part(model, name) for name in (*NON_CASTER_NODES, *excluded_names)]
    meshes = model.find_all_matches("**/+GeomNode")
    return extract_triangles(
        model, [m for m in meshes if not any(p.is_ancestor_of(m) for p in excluded)]
    )


def find_part(model: NodePath, name: str) -> NodePath:
    """Return the node `name`, or a detached empty node if `model` has none."""
    return model.find(f"**/{name}") or NodePath(name)


def _apply_upgrades(model: NodePath, upgrades: Sequence[str]) -> None:
    """A model has the parts of every upgrade. Detach those that are not in `upgrades`."""
    for part in model.find_all_matches("**/upgrade_*"):
        if not any(part.name.startswith(f"upgrade_{name}") for name in upgrades):
            part.detach_node()
    if "tyres" in upgrades:
        for name in ("wheel_left", "wheel_right", "wheel_nose"):
            find_part(model, name).set_scale(TYRE_WIDTH_SCALE, TYRE_RADIUS_SCALE, TYRE_RADIUS_SCALE)


def _convert_material(
    state: RenderState, quality: QualityPreset, node_defines: list[str]
) -> RenderState:
    attrib, textures = state.get_attrib(MaterialAttrib), state.get_attrib(TextureAttrib)
    assert isinstance(attrib, MaterialAttrib)
    name = attrib.get_material().name
    shader_name, defines = "aircraft", [*node_defines]
    if isinstance(textures, TextureAttrib) and textures.get_num_on_stages():
        defines.append("TEXTURED")
    if attrib.get_material().twoside:
        defines.append("DOUBLE_SIDED")
    if alpha_test := state.get_attrib(AlphaTestAttrib):
        defines.append("MASKED")
    if name == BACKLIT_MATERIAL:
        defines.append("BACKLIT")
    if state.has_attrib(TransparencyAttrib):
        shader_name = "propeller_disc" if name == DISC_MATERIAL else shader_name
        defines.append("DECAL" if name == DECAL_MATERIAL else "GLASS")
        state = state.set_attrib(DepthWriteAttrib.make(DepthWriteAttrib.M_off))
        state = state.set_attrib(CullBinAttrib.make("transparent", 0))
    shader = ShaderAttrib.make(load_shader(shader_name, quality, *defines))
    if isinstance(alpha_test, AlphaTestAttrib):  # A core profile has no fixed-function alpha test.
        state = state.set_attrib(make_alpha_coverage_attrib(quality))
        assert isinstance(shader, ShaderAttrib)
        shader = shader.set_shader_input("alpha_cutoff", alpha_test.reference_alpha)
        state = state.remove_attrib(AlphaTestAttrib)
    return state.set_attrib(shader).set_attrib(ColorAttrib.make_vertex())
