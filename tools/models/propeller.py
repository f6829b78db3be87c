"""A propeller: its spinner, intact and bent blades, and the blur disc shown at speed."""

from collections.abc import Sequence

import numpy as np

from game.render.modelling.mesh import (
    Colour,
    Mesh,
    Y,
    join_meshes,
    loft_rings,
    make_revolved_mesh,
    make_transform,
    revolve_profile,
    sample_circle,
    to_array,
)
from game.render.modelling.palette import BLACK
from tools.models.glb import Part

TIP_START_FRACTION = 0.88
# (fraction of the radius, half chord in radii, pitch in degrees)
BLADE_STATIONS = [
    (0.06, 0.035, 70),
    (0.22, 0.05, 42),
    (0.45, 0.075, 28),
    (0.7, 0.07, 20),
    (TIP_START_FRACTION - 0.004, 0.056, 16),
    (TIP_START_FRACTION, 0.056, 16),
    (0.97, 0.04, 14),
    (1.0, 0.012, 14),
]
# (fraction of the radius, mean opacity for each blade)
BLUR_STOPS = [
    (0.1, 0.24),
    (0.45, 0.14),
    (TIP_START_FRACTION, 0.06),
    (0.91, 0.045),
    (0.97, 0.035),
    (1.0, 0.0),
]
BLUR_SEGMENTS = 48


def make_propeller(
    centre: Sequence[float],
    radius_m: float,
    blade_count: int,
    spinner: tuple[float, float, Colour],
    tip_tint: Colour,
) -> list[Part]:
    """`spinner` is (length ahead of `centre`, radius, colour)."""
    length_m, spinner_radius_m, tint = spinner
    ogive = [
        (length_m - t * (length_m + 0.1), spinner_radius_m * (t * (2 - t)) ** 0.62)
        for t in (0, 0.04, 0.2, 0.5, 1)
    ]
    angles = np.arange(blade_count) * 2 * np.pi / blade_count + 0.6
    blade_transforms = [
        make_transform(centre, (np.cos(a), 0, np.sin(a)), (-np.sin(a), 0, np.cos(a)))
        for a in angles
    ]

    def make_blade_set(name: str, bends_rad: Sequence[float]) -> Part:
        meshes = [
            _make_blade(radius_m, tip_tint, bends_rad[i]).apply_transform(transform)
            for i, transform in enumerate(blade_transforms)
        ]
        return Part(name, join_meshes(meshes), make_transform(centre), material="trim")

    blade_sets = [
        make_blade_set("blades", [0.0] * blade_count),
        make_blade_set("blades_bent", [2.1, 1.3, 1.7]),
    ]
    return [
        Part(
            "propeller",
            make_revolved_mesh(centre, Y, ogive, tint, 14),
            make_transform(centre),
            blade_sets,
        ),
        Part(
            "propeller_disc",
            _make_blur_disc(centre, radius_m, blade_count, tip_tint),
            make_transform(centre),
            material="blur",
        ),
    ]


def _make_blade(radius_m: float, tip_tint: Colour, bend_rad: float) -> Mesh:
    """Return a blade along x, curved backward by `bend_rad` per radius of length."""
    cos, sin = sample_circle(6)
    rings, tints, section_centre, previous_fraction = [], [], np.zeros(3), 0.0
    for fraction, half_chord, pitch_deg in BLADE_STATIONS:
        curl_rad, pitch_rad = bend_rad * max(0.0, fraction - 0.3), np.radians(pitch_deg)
        span_axis = to_array([np.cos(curl_rad), -np.sin(curl_rad), 0])
        forward_axis = to_array([np.sin(curl_rad), np.cos(curl_rad), 0])
        section_centre = section_centre + span_axis * (fraction - previous_fraction)
        previous_fraction = fraction
        chord = forward_axis * np.sin(pitch_rad) - to_array([0, 0, np.cos(pitch_rad)])
        thickness_axis = np.cross(span_axis, chord) * 0.025 * (1.1 - fraction)
        rings.append(
            section_centre + np.outer(cos, chord * half_chord) + np.outer(sin, thickness_axis)
        )
        tints += [tip_tint if fraction >= TIP_START_FRACTION else BLACK] * len(cos)
    return loft_rings(to_array(rings) * radius_m).apply_tint(tints)


def _make_blur_disc(
    centre: Sequence[float], radius_m: float, blade_count: int, tip_tint: Colour
) -> Mesh:
    """Return the blades averaged over a revolution. The game's shader adds their smear."""
    rings = revolve_profile(
        centre, Y, [(0, fraction * radius_m) for fraction, _ in BLUR_STOPS], BLUR_SEGMENTS
    )
    tints = [
        (*(tip_tint if fraction > TIP_START_FRACTION else BLACK)[:3], opacity * blade_count)
        for fraction, opacity in BLUR_STOPS
        for _ in range(BLUR_SEGMENTS + 1)
    ]
    return loft_rings(rings).apply_tint(tints)
