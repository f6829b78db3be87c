"""Draws the propeller: solid blades at low rpm, which smear into a disc as the rpm rises."""

import math

import numpy as np
from panda3d.core import NodePath

from game.common.math_utils import map_to_unit
from game.render.aircraft.model import find_part
from game.render.aircraft.node_animation import insert_pivot
from game.render.aircraft.shadow_proxy import extract_triangles
from game.render.quality import QualityPreset
from game.sim.snapshot import Snapshot

DISC_FADE_IN_RPM = (70.0, 240.0)  # the solid blades are hidden at the end of this range
EXPOSURE_S = 1 / 50
MIN_CONTRAST = 0.2  # the faint lobes that remain at any rpm
# The true rate would alias, so the drawn rate falls to a slow drift as the blades fade.
DRIFT_RPM, DRIFT_AT_RPM = 28.0, 900.0
MAX_STEP_FRACTION = 0.25  # of the blade spacing per frame: at 0.5 the rotation appears to reverse
COCKPIT_OPACITY = 0.4
# Blending the disc over the windscreen is costly for a software renderer, so there it fades out.
COCKPIT_FADE_RPM = (1300.0, 800.0)
MAX_BLADE_COUNT = 8
DPS_PER_RPM = 6.0


def compute_drawn_step_deg(rpm: float, dt_s: float, blade_count: int) -> float:
    max_rpm = DISC_FADE_IN_RPM[1]
    drift_weight = map_to_unit(rpm, max_rpm, DRIFT_AT_RPM)
    drawn_rpm = min(rpm, max_rpm) + (DRIFT_RPM - max_rpm) * drift_weight
    return min(drawn_rpm * DPS_PER_RPM * dt_s, MAX_STEP_FRACTION * 360 / blade_count)


def compute_blade_contrast(rpm: float, blade_count: int) -> float:
    """Return 1 for sharp blades, and 0 for a uniform disc."""
    sweep_rad = math.radians(rpm * DPS_PER_RPM * EXPOSURE_S)
    return MIN_CONTRAST + (0.9 - MIN_CONTRAST) * math.exp(-0.4 * blade_count * sweep_rad)


def measure_blades(hub: NodePath, blades: NodePath) -> tuple[int, float]:
    """Return the blade count and one blade's angle, from the angular harmonics of the tips."""
    points = extract_triangles(hub, blades.find_all_matches("**/+GeomNode")).reshape(-1, 3)
    offsets = points[:, 0] + 1j * points[:, 2]
    tips = offsets[abs(offsets) > 0.9 * abs(offsets).max(initial=0.0)]
    for count in range(1, MAX_BLADE_COUNT + 1):
        harmonic = np.exp(1j * count * np.angle(tips)).sum()
        if abs(harmonic) > 0.7 * len(tips):
            return count, float(np.angle(harmonic)) / count
    return 2, 0.0


class PropellerView:
    def __init__(self, model: NodePath, quality: QualityPreset) -> None:
        self._has_cockpit_disc = quality.per_pixel_cabin_lighting
        self._hub = insert_pivot(find_part(model, "propeller"))
        self._disc = insert_pivot(find_part(model, "propeller_disc"))
        self._blades, self._bent = find_part(model, "blades"), find_part(model, "blades_bent")
        self._has_disc = bool(self._disc.get_num_children())
        self._has_bent_blades = bool(self._bent.get_num_children())
        self._blade_count, self._blade_angle_rad = measure_blades(self._hub, self._blades)
        if self._has_disc:
            points = extract_triangles(model, self._disc.find_all_matches("**/+GeomNode"))
            centre = self._disc.get_pos(model)
            radius_m = np.linalg.norm(points - np.array(centre), axis=2).max(initial=0.01)
            self._disc.set_shader_input("disc_axis", (*centre, 1 / radius_m))
        self._visibility: tuple[bool, bool, bool] | None = None
        self._blur: tuple[float, float] | None = None
        self._angle_deg = 0.0

    def update_rotation(self, dt_s: float, snapshot: Snapshot, cockpit_view: bool) -> None:
        rpm = 0.0 if snapshot.crashed else snapshot.rpm
        fade = map_to_unit(rpm, *DISC_FADE_IN_RPM) * self._has_disc
        is_bent = snapshot.crashed and self._has_bent_blades
        opacity = fade * COCKPIT_OPACITY if cockpit_view else fade
        if cockpit_view and not self._has_cockpit_disc:
            opacity *= map_to_unit(rpm, *COCKPIT_FADE_RPM)
        visibility = fade < 1 and not is_bent, is_bent, opacity > 0
        if visibility != self._visibility:
            self._visibility = visibility
            for node, is_visible in zip(
                (self._blades, self._bent, self._disc), visibility, strict=True
            ):
                if is_visible:
                    node.show()
                else:
                    node.hide()
        if rpm:
            # Without a disc, slow blades would look like a stopping engine.
            drawn_rpm = rpm if self._has_disc else min(rpm, DISC_FADE_IN_RPM[1])
            self._angle_deg += compute_drawn_step_deg(drawn_rpm, dt_s, self._blade_count)
            self._angle_deg %= 360
            self._hub.set_r(self._angle_deg)
            self._disc.set_r(self._angle_deg)
        if opacity:
            self._update_blur(rpm, opacity)

    def _update_blur(self, rpm: float, opacity: float) -> None:
        # Rounding avoids a new render state on every frame.
        blur = round(compute_blade_contrast(rpm, self._blade_count), 2), round(opacity, 2)
        if blur != self._blur:
            self._blur = blur
            self._disc.set_shader_input(
                "blade_blur", (self._blade_count, self._blade_angle_rad, *blur)
            )
