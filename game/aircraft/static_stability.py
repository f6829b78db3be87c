"""The stick-fixed neutral point and static margin, computed from an aircraft file."""

from game.aircraft.aircraft_file import Aircraft
from game.aircraft.performance import Performance
from game.common.controls import Controls

AOA_STEP_DEG = 0.5  # central difference


def compute_mean_chord_m(aircraft: Aircraft) -> float:
    """Return the wing panels' chord, weighted by area."""
    panels = [
        (surface.area_m2 * (2 if surface.at_m[0] else 1), surface.chord_m)
        for surface in aircraft.realistic.surface
        if surface.kind == "wing"
    ]
    return sum(area * chord for area, chord in panels) / sum(area for area, _ in panels)


def compute_neutral_point_m(aircraft: Aircraft, mass_kg: float, speed_mps: float) -> float:
    """Return the neutral point ahead of the origin, in a flapless glide at sea level.

    About this point, the pitching moment does not change with the angle of attack. It depends on
    the speed, because the lift of a high wing tilts forward as the angle of attack rises.
    """
    performance = Performance(aircraft, "realistic", mass_kg, 0.0)
    trim = performance.solve_trim(speed_mps)
    (low_n, _, low_nm), (high_n, _, high_nm) = (
        performance.compute_loads(speed_mps, trim.aoa_deg + step_deg, Controls(pitch=trim.pitch))
        for step_deg in (-AOA_STEP_DEG, AOA_STEP_DEG)
    )
    return (high_nm[0] - low_nm[0]) / (high_n - low_n)


def compute_static_margin(
    aircraft: Aircraft, mass_kg: float, speed_mps: float, cg_forward_m: float
) -> float:
    """Return the margin as a fraction of the mean chord. It is positive if stable."""
    neutral_point_m = compute_neutral_point_m(aircraft, mass_kg, speed_mps)
    return (cg_forward_m - neutral_point_m) / compute_mean_chord_m(aircraft)
