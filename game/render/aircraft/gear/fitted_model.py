"""Loads an aircraft's model with its fitted gear, which is generated unless the model has it."""

from dataclasses import replace
from functools import partial

import numpy as np
from panda3d.core import NodePath, Texture

from game.aircraft.aircraft_file import Aircraft
from game.render.aircraft.gear.float_hull import FloatHullSurface
from game.render.aircraft.gear.float_paint import draw_float_texels
from game.render.aircraft.gear.floats import build_floats
from game.render.aircraft.gear.fuselage_skin import FuselageSkin
from game.render.aircraft.gear.parts import attach_part, make_gear_state
from game.render.aircraft.gear.skis import build_ski, draw_ski_texels
from game.render.aircraft.gear.wheel_removal import remove_wheels
from game.render.aircraft.model import (
    extract_exterior_triangles,
    get_cached_model,
    load_model,
)
from game.render.aircraft.paint import DEFAULT_GEAR_COLOURS, GEAR_TEXTURE_NAME, GearPaint
from game.render.aircraft.shadow_proxy import ShadowProxy, build_shadow_proxy
from game.render.meshes import make_texture
from game.render.modelling.mesh import to_array
from game.world.raster_filters import blur_grid

WATERLINE_BLUR_STEPS_PX = (1, 2)


def load_fitted_model(aircraft: Aircraft, gsg: object = None) -> tuple[NodePath, ShadowProxy]:
    """Like `load_model`. `get_cached_model` then returns an original that has the gear too."""
    kind = aircraft.gear_kind
    model, shadow_proxy = load_model(aircraft.model_path, aircraft.upgrades, gsg, kind)
    if kind == "wheels":
        return model, shadow_proxy
    cached = get_cached_model(model)
    # A ski goes on the leg or the fork that held the wheel.
    wheels = {c.name: model.find(f"**/wheel_{c.name}") for c in aircraft.gear.list_contacts()}
    mounts = {name: wheel.get_parent() if wheel else model for name, wheel in wheels.items()}
    if kind != "wheel_skis":
        remove_wheels(model, aircraft.gear, includes_legs=aircraft.fitted_floats is not None)
    gear_paint = None
    if not model.find(f"**/fitted_{kind}"):
        colours = (cached.paint.base, cached.paint.trim) if cached.paint else DEFAULT_GEAR_COLOURS
        gear_paint = _select_gear_paint(aircraft)
        texture = make_texture(GEAR_TEXTURE_NAME, gear_paint(*colours), mipmaps=True)
        _attach_gear(model, mounts, aircraft, texture)
    original = NodePath(model.node().copy_subgraph())
    original.set_python_tag("cached_model", cached)  # keeps the wheeled model in the cache
    shadow_proxy = build_shadow_proxy(extract_exterior_triangles(model))
    if aircraft.fitted_floats:  # A wider shadow darkens the waterline, so the floats do not hover.
        gear_slice = shadow_proxy.coverage[..., 0]
        gear_slice[:] = np.minimum(3 * blur_grid(gear_slice, WATERLINE_BLUR_STEPS_PX), 1.0)
    fitted = replace(cached, model=original, shadow_proxy=shadow_proxy, gear_paint=gear_paint)
    model.set_python_tag("cached_model", fitted)
    return model, shadow_proxy


def _select_gear_paint(aircraft: Aircraft) -> GearPaint:
    if floats := aircraft.fitted_floats:
        return partial(draw_float_texels, FloatHullSurface(floats))
    return partial(draw_ski_texels, aircraft.gear_kind == "wheel_skis")


def _attach_gear(
    model: NodePath, mounts: dict[str, NodePath], aircraft: Aircraft, texture: Texture
) -> None:
    triangles = extract_exterior_triangles(model, ("cabin_outside", "leg_nose"))
    skin, state = FuselageSkin(to_array(triangles), aircraft.gear.hinge_m), make_gear_state(texture)
    if floats := aircraft.fitted_floats:
        part = build_floats(FloatHullSurface(floats), skin, aircraft.gear_kind == "amphibious")
        attach_part(model, model, part, state)
    for contact in aircraft.list_contacts():
        if contact.ski:
            attach_part(model, mounts[contact.name], build_ski(contact, contact.ski, skin), state)
