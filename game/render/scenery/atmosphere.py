"""Atmospheric scattering: Rayleigh, Mie and ozone, with multiple scattering, from lookup tables.

The method follows Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering
Technique" (2020). Lengths are in kilometres, and light is relative to the sun's irradiance outside
the atmosphere. The last axis of a colour array is red, green and blue.
"""

import numpy as np
from numpy.typing import ArrayLike

from game.world.terrain import FloatArray

PLANET_RADIUS_KM, THICKNESS_KM = 6360.0, 80.0
RAYLEIGH_PER_KM, RAYLEIGH_SCALE_HEIGHT_KM = np.array([6.6, 13.8, 31.5]) * 1e-3, 8.0
MIE_PER_KM, MIE_SCALE_HEIGHT_KM = np.array([0.85, 1.0, 1.2]) * 0.012, 1.4
MIE_ALBEDO, MIE_ASYMMETRY = 0.92, 0.74
OZONE_PER_KM, OZONE_PEAK_KM, OZONE_HALF_WIDTH_KM = np.array([2.3, 2.1, 0.1]) * 1e-3, 25.0, 15.0
GROUND_ALBEDO = 0.12

_MIN_SINE = -0.35  # of the sun's elevation in the tables, beyond which there is no twilight
_HORIZON_SOFTNESS = 0.008  # the sun's disc and the relief of the horizon, as a sine


class Atmosphere:
    """`turbidity` multiplies the density of aerosols. A sine is that of an angle of elevation.

    `air_mass_scale` multiplies the optical depth toward the sun, which reddens it earlier.
    """

    def __init__(self, turbidity: float = 1.0, air_mass_scale: float = 1.0) -> None:
        self._mie_per_km = MIE_PER_KM * turbidity
        altitudes_km, sines = _make_table_axes(32, 64)
        _, step_altitudes_km, steps_km = _march_rays(altitudes_km, sines, 24, stop_at_ground=False)
        extinction = self._compute_coefficients(step_altitudes_km)[2]
        self._optical_depths = (extinction * steps_km[..., None]).sum(axis=-2) * air_mass_scale
        self._log_multiple_scattering = np.log(self._build_multiple_scattering() + 1e-12)

    def compute_transmittance(self, altitude_km: ArrayLike, sun_sine: ArrayLike) -> FloatArray:
        """Return the fraction of sunlight that arrives, which is 0 in the planet's shadow."""
        clearance = np.asarray(sun_sine) - _compute_horizon_sine(np.asarray(altitude_km))
        visibility = np.clip(0.5 + clearance / (2 * _HORIZON_SOFTNESS), 0, 1)
        optical_depths = _sample_table(self._optical_depths, altitude_km, sun_sine)
        return np.asarray(np.exp(-optical_depths) * visibility[..., None])

    def compute_radiance(
        self, altitude_km: float, view_sine: FloatArray, azimuth_cosine: FloatArray, sun_sine: float
    ) -> FloatArray:
        """Return the sky's radiance. The azimuth is measured from the sun's."""
        cosine = compute_angle_cosine(view_sine, azimuth_cosine, np.asarray(sun_sine))
        altitudes_km, sun_sines, rayleigh, mie = self._trace_rays(
            np.asarray(altitude_km), view_sine, cosine, np.asarray(sun_sine), 20
        )
        cosine, g = cosine[..., None, None], MIE_ASYMMETRY
        rayleigh_phase = 3 / (16 * np.pi) * (1 + cosine**2)
        mie_phase = (1 - g * g) / (4 * np.pi * (1 + g * g - 2 * g * cosine) ** 1.5)
        sunlight = self.compute_transmittance(altitudes_km, sun_sines)
        skylight = np.exp(_sample_table(self._log_multiple_scattering, altitudes_km, sun_sines))
        single = sunlight * (rayleigh * rayleigh_phase + mie * mie_phase)
        return np.asarray((single + skylight * (rayleigh + mie)).sum(axis=-2))

    def _build_multiple_scattering(self) -> FloatArray:
        """Tabulate the mean radiance of scattered light, taking all scattering as isotropic."""
        altitudes_km, sun_sines = (axis[..., None, None] for axis in _make_table_axes(8, 24))
        view_sines = np.linspace(-0.9, 0.9, 10)[:, None]
        cosines = compute_angle_cosine(view_sines, np.array([-0.87, 0.0, 0.87]), sun_sines)
        step_altitudes_km, step_sun_sines, rayleigh, mie = self._trace_rays(
            altitudes_km, view_sines, cosines, sun_sines, 8
        )
        sunlight = self.compute_transmittance(step_altitudes_km, step_sun_sines)
        second_order = (sunlight * (rayleigh + mie)).sum(axis=-2).mean(axis=(2, 3)) / (4 * np.pi)
        sun_sines = sun_sines[..., 0, 0]
        irradiance = self.compute_transmittance(0.0, sun_sines) * np.abs(sun_sines[..., None])
        second_order += irradiance * GROUND_ALBEDO / (2 * np.pi)  # The ground fills a hemisphere.
        # Each order scatters the same fraction of the previous one: a geometric series.
        return np.asarray(second_order / (1 - (rayleigh + mie).sum(axis=-2).mean(axis=(2, 3))))

    def _trace_rays(
        self,
        altitude_km: FloatArray,
        view_sine: FloatArray,
        angle_cosine: FloatArray,
        sun_sine: FloatArray,
        step_count: int,
    ) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
        """Return each step's altitude, sun sine, and attenuated Rayleigh and Mie weights."""
        distances_km, altitudes_km, steps_km = _march_rays(altitude_km, view_sine, step_count)
        sunward_km = ((PLANET_RADIUS_KM + altitude_km) * sun_sine)[..., None]
        sunward_km = sunward_km + distances_km * angle_cosine[..., None]
        rayleigh, mie, extinction = self._compute_coefficients(altitudes_km)
        transmittances = np.exp(-np.cumsum(extinction * steps_km[..., None], axis=-2))
        weights = -np.diff(transmittances, axis=-2, prepend=1.0) / extinction
        sun_sines = sunward_km / (PLANET_RADIUS_KM + altitudes_km)
        return altitudes_km, sun_sines, rayleigh * weights, mie * weights

    def _compute_coefficients(
        self, altitudes_km: FloatArray
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the Rayleigh scattering, Mie scattering and total extinction per kilometre."""
        altitudes_km = np.maximum(altitudes_km, 0.0)[..., None]
        rayleigh = RAYLEIGH_PER_KM * np.exp(-altitudes_km / RAYLEIGH_SCALE_HEIGHT_KM)
        mie = self._mie_per_km * np.exp(-altitudes_km / MIE_SCALE_HEIGHT_KM)
        ozone = np.maximum(1 - abs(altitudes_km - OZONE_PEAK_KM) / OZONE_HALF_WIDTH_KM, 0.0)
        return rayleigh, mie * MIE_ALBEDO, rayleigh + mie + OZONE_PER_KM * ozone


def _compute_horizon_sine(altitude_km: FloatArray) -> FloatArray:
    ratio = PLANET_RADIUS_KM / (PLANET_RADIUS_KM + np.maximum(altitude_km, 0.0))
    return np.asarray(-np.sqrt(1 - ratio * ratio))


def compute_angle_cosine(
    view_sine: FloatArray, azimuth_cosine: FloatArray, sun_sine: FloatArray
) -> FloatArray:
    horizontal = np.sqrt((1 - view_sine**2) * (1 - sun_sine**2))
    return np.asarray(view_sine * sun_sine + horizontal * azimuth_cosine)


def _march_rays(
    altitude_km: FloatArray, sine: FloatArray, step_count: int, stop_at_ground: bool = True
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return each step's distance, altitude and length. Steps lengthen as the air thins."""
    radius_km = PLANET_RADIUS_KM + altitude_km
    along_km = radius_km * sine
    squared_offset = radius_km**2 - along_km**2  # of the ray from the planet's centre
    length_km = np.sqrt((PLANET_RADIUS_KM + THICKNESS_KM) ** 2 - squared_offset) - along_km
    if stop_at_ground:
        to_ground_km = -along_km - np.sqrt(abs(PLANET_RADIUS_KM**2 - squared_offset))
        length_km = np.where(sine < _compute_horizon_sine(altitude_km), to_ground_km, length_km)
    edges_km = length_km[..., None] * np.linspace(0, 1, step_count + 1) ** 2
    distances_km = (edges_km[..., 1:] + edges_km[..., :-1]) / 2
    radii_km = np.sqrt(squared_offset[..., None] + (along_km[..., None] + distances_km) ** 2)
    return distances_km, radii_km - PLANET_RADIUS_KM, np.diff(edges_km)


def _warp_sine(sine: ArrayLike) -> FloatArray:
    """The tables are densest near the horizon, where their values change fastest."""
    return np.asarray(np.arcsinh(np.asarray(sine) * 12))


def _make_table_axes(altitude_count: int, sine_count: int) -> tuple[FloatArray, FloatArray]:
    altitudes_km = THICKNESS_KM * np.linspace(0, 1, altitude_count)[:, None] ** 2
    sines = np.sinh(np.linspace(_warp_sine(_MIN_SINE), _warp_sine(1.0), sine_count)) / 12
    return np.minimum(altitudes_km, THICKNESS_KM - 0.01), np.minimum(sines, 1.0)[None]


def _sample_table(table: FloatArray, altitude_km: ArrayLike, sine: ArrayLike) -> FloatArray:
    """Interpolate bilinearly in a table over the axes of `_make_table_axes`."""
    lowest, highest = _warp_sine(_MIN_SINE), _warp_sine(1.0)
    fractions = (
        np.sqrt(np.abs(np.asarray(altitude_km)) / THICKNESS_KM),
        (_warp_sine(sine) - lowest) / (highest - lowest),
    )
    (row_weight, row), (column_weight, column) = (
        np.modf(np.clip(fraction, 0, 0.99999) * (size - 1))
        for fraction, size in zip(fractions, table.shape[:2], strict=True)
    )
    index = (row * table.shape[1] + column).astype(np.intp)
    texels, column_weight = table.reshape(-1, 3), column_weight[..., None]
    lower, upper = (
        texels.take(i, 0) * (1 - column_weight) + texels.take(i + 1, 0) * column_weight
        for i in (index, index + table.shape[1])
    )
    return np.asarray(lower + (upper - lower) * row_weight[..., None])
