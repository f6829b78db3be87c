"""The sky and the light for a sun elevation: the scattering model, graded to the game's palette."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.common.coordinates import Vector
from game.render.scenery.atmosphere import Atmosphere, compute_angle_cosine
from game.render.shader_constants import SKY_TABLE_COLUMNS, SKY_TABLE_ROWS
from game.world.sun import MOONLIGHT_SUN_ELEVATION_DEG
from game.world.terrain import FloatArray

DEFAULT_VISIBILITY_M = 37_000.0
MAX_TURBIDITY = 12.0  # Denser air is fog, which is too shallow to colour the sky.
VIEW_ALTITUDE_KM, CUMULUS_ALTITUDE_KM, CIRRUS_ALTITUDE_KM = 1.3, 2.2, 7.0
MIN_SUN_ELEVATION_DEG = -12.0  # The model's twilight ends here.
NIGHT_SUN_ELEVATION_DEG = -18.0  # The light is constant below this elevation.
KEYFRAME_STEP_DEG = 0.25  # of the sun's elevation

# The grade. Luminances stand in for the eye's adaptation from day to night.
_ELEVATIONS_DEG = (-18.0, -12.0, -6.0, -2.0, 3.0, 10.0, 21.0, 36.0)
_SKY_LUMINANCES = (0.0, 0.002, 0.03, 0.085, 0.12, 0.17, 0.23, 0.245)
_SUN_LUMINANCES = (0.0, 0.0, 0.3, 0.6, 1.3, 1.58, 1.52, 1.32)
_AMBIENT_LUMINANCES = (0.0, 0.004, 0.05, 0.16, 0.245, 0.33, 0.345, 0.35)
_TWILIGHT_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 0.6, 0.1, 0.0)
_DAY_TINT, _TWILIGHT_TINT = np.array([0.86, 1.02, 1.0]), np.array([0.74, 1.02, 1.5])
_SUN_TINT = np.array([1.04, 1.0, 0.95])
_GLOW_TINT = np.array([1.22, 0.96, 0.7])
_DAY_GLOW_HUE = np.array([0.88, 1.03, 1.06])  # A warmer hue turns a blue sky mauve.
_SHADE_HUE = np.array([0.86, 1.02, 1.22])  # blended into the sky light, which is violet at sunset
_NIGHT_SKY = np.array([0.003, 0.006, 0.016])
# The night is far brighter than a real one, as a dark-adapted eye perceives it.
_MOONLIGHT = np.array([0.024, 0.05, 0.115])
_FULL_MOONLIGHT_SUN_ELEVATION_DEG = -8.0
_NIGHT_HORIZON_GLOW = np.array([0.0045, 0.0115, 0.026])  # Ridges are silhouetted against it.
_AFTERGLOW_ELEVATIONS_DEG = (-13.5, -10.0, -7.0, -4.0, -1.0)
_AFTERGLOW_LUMINANCES = (0.0, 0.025, 0.1, 0.17, 0.0)
_AFTERGLOW_HUES = np.array([[2.0, 0.75, 0.0], [0.25, 0.55, 0.45]])  # at the horizon, and above it
_BLUE_HOUR_HUE = np.array([0.5, 1.0, 2.3])
_WINTER_SUN_TINT = np.array([1.12, 0.98, 0.74])
_SNOW_BOUNCE_FACTORS = np.array([2.7, 2.9, 3.7])  # the albedo of snowy land over that of bare land
_CONTRAST_EXPONENT, _SATURATION_EXPONENT = 0.62, 1.22
_AIR_MASS_SCALE = 1.6
_MAX_SKY_LUMINANCE = 1.15
_GROUND_ALBEDO = np.array([0.2, 0.19, 0.15])
_LUMINANCE_WEIGHTS = np.array([0.2126, 0.7152, 0.0722])

# The sky table's axes, as compute_sky_colour in light.glsl addresses them.
_SINES = np.linspace(0, 1, SKY_TABLE_ROWS)[:, None] ** 2
_AZIMUTH_COSINES = 1 - 2 * np.linspace(0, 1, SKY_TABLE_COLUMNS) ** 2
_SIDE_COLUMN = round(math.sqrt(0.5) * (SKY_TABLE_COLUMNS - 1))
_MIDDLE_ROW = round(math.sqrt(0.4) * (SKY_TABLE_ROWS - 1))


class LightPalette(NamedTuple):
    """Linear colours, in the order of the `lighting` uniform in light.glsl."""

    sun: Vector  # of the key light, which is the moon at night
    sky_light: Vector
    ground_light: Vector
    zenith: Vector
    horizon: Vector  # away from the sun
    sunward_horizon: Vector
    glow: Vector  # at the horizon under the sun
    haze: Vector
    cumulus_sun: Vector
    cirrus_sun: Vector


class Daylight(NamedTuple):
    palette: LightPalette
    sky_table: NDArray[np.float32]  # RGBA, by elevation and azimuth from the sun


def interpolate_daylight(sun_elevation_deg: float) -> Daylight:
    """Blend two cached keyframes, which takes microseconds where the model takes milliseconds."""
    index, weight = divmod(max(sun_elevation_deg, NIGHT_SUN_ELEVATION_DEG) / KEYFRAME_STEP_DEG, 1)
    lower = _compute_keyframe(int(index))
    if not weight:
        return lower
    upper = _compute_keyframe(int(index) + 1)
    colours = np.array(lower.palette) * (1 - weight) + np.array(upper.palette) * weight
    sky_table = lower.sky_table + (upper.sky_table - lower.sky_table) * np.float32(weight)
    return Daylight(LightPalette(*map(tuple, colours.tolist())), sky_table)


def apply_winter_grade(palette: LightPalette, darkness: float) -> LightPalette:
    """Turn the sunlight gold, but not the moonlight, and add the light that snow reflects."""
    tint = _WINTER_SUN_TINT + (1 - _WINTER_SUN_TINT) * darkness
    return palette._replace(
        sun=tuple((tint * palette.sun).tolist()),
        ground_light=tuple((_SNOW_BOUNCE_FACTORS * palette.ground_light).tolist()),
    )


@lru_cache(maxsize=8)
def _compute_keyframe(index: int) -> Daylight:
    return compute_daylight(math.sin(math.radians(index * KEYFRAME_STEP_DEG)))


def compute_daylight(sun_sine: float, visibility_m: float = DEFAULT_VISIBILITY_M) -> Daylight:
    """`sun_sine` is the sine of the sun's elevation, and may be negative."""
    atmosphere = _build_atmosphere(min(DEFAULT_VISIBILITY_M / visibility_m, MAX_TURBIDITY))
    elevation_deg = math.degrees(math.asin(sun_sine))
    sky_luminance, sun_luminance, ambient_luminance, twilight_weight = (
        float(np.interp(elevation_deg, _ELEVATIONS_DEG, values))
        for values in (_SKY_LUMINANCES, _SUN_LUMINANCES, _AMBIENT_LUMINANCES, _TWILIGHT_WEIGHTS)
    )
    model_sine = max(sun_sine, math.sin(math.radians(MIN_SUN_ELEVATION_DEG)))
    radiance = atmosphere.compute_radiance(VIEW_ALTITUDE_KM, _SINES, _AZIMUTH_COSINES, model_sine)
    sky = _grade_sky(radiance, sky_luminance, twilight_weight)
    sky = _warm_glow(sky, atmosphere, sun_sine, twilight_weight) + _NIGHT_SKY
    night_range_deg = _FULL_MOONLIGHT_SUN_ELEVATION_DEG, MOONLIGHT_SUN_ELEVATION_DEG
    night_weight = float(np.interp(elevation_deg, night_range_deg, (1, 0)))
    sky += night_weight * _NIGHT_HORIZON_GLOW * np.exp(-_SINES / 0.22)[..., None]
    sky = _add_afterglow(sky, elevation_deg)
    horizon_colours, horizon = _fit_horizon(sky[0])
    # The sky meets the haze's fitted colour exactly, so that the horizon has no seam.
    sky += (horizon - sky[0]) * np.exp(-_SINES / 0.03)[..., None]

    sun, cumulus_sun, cirrus_sun = (
        _grade_sunlight(atmosphere.compute_transmittance(altitude_km, sun_sine)) * sun_luminance
        + _MOONLIGHT * night_weight
        for altitude_km in (VIEW_ALTITUDE_KM, CUMULUS_ALTITUDE_KM, CIRRUS_ALTITUDE_KM)
    )
    irradiance = (sky * _SINES[..., None] ** 0.5).mean(axis=(0, 1))
    sky_light = (
        _normalise_luminance(irradiance) + _SHADE_HUE
    ) / 2 * ambient_luminance + 2 * _NIGHT_SKY
    key_light_sine = max(sun_sine, 0.4 * night_weight)
    ground_light = _GROUND_ALBEDO * (sky_light + sun * key_light_sine * 1.15)
    haze = sky[_MIDDLE_ROW, _SIDE_COLUMN] * (0.76, 0.92, 0.98)
    colours = (sun, sky_light, ground_light, sky[-1, 0], *horizon_colours, haze)
    palette = LightPalette(*(tuple(c.tolist()) for c in (*colours, cumulus_sun, cirrus_sun)))
    return Daylight(palette, np.dstack([sky, np.ones(sky.shape[:2])]).astype(np.float32))


@lru_cache(maxsize=1)
def _build_atmosphere(turbidity: float) -> Atmosphere:
    return Atmosphere(turbidity, _AIR_MASS_SCALE)


def _normalise_luminance(colours: FloatArray) -> FloatArray:
    return np.asarray(colours / (colours @ _LUMINANCE_WEIGHTS)[..., None])


def _grade_sky(radiance: FloatArray, middle_luminance: float, twilight_weight: float) -> FloatArray:
    """Reduce the range of luminance to what a display shows, and strengthen the hues."""
    luminances = radiance @ _LUMINANCE_WEIGHTS
    luminances = (luminances / luminances[_MIDDLE_ROW, _SIDE_COLUMN]) ** _CONTRAST_EXPONENT
    luminances = _MAX_SKY_LUMINANCE * np.tanh(luminances * middle_luminance / _MAX_SKY_LUMINANCE)
    # Twilight's hues are strong already.
    hues = _normalise_luminance(radiance) ** (_SATURATION_EXPONENT - 0.3 * twilight_weight**2)
    hues = _normalise_luminance(hues * (_DAY_TINT + (_TWILIGHT_TINT - _DAY_TINT) * twilight_weight))
    # By day the horizon is pale. At twilight, the air away from the sun is in the mountains' shade.
    sunward = (_AZIMUTH_COSINES + 1) / 2
    shade = (0.08 + 0.42 * twilight_weight) * np.exp(-_SINES / 0.25) * (1 - 0.85 * sunward**3)
    hues += (1 - hues) * (0.5 * (1 - twilight_weight) * np.exp(-_SINES / 0.12))[..., None]
    hues += (hues[_MIDDLE_ROW, _SIDE_COLUMN] - hues) * shade[..., None]
    return np.asarray(hues * luminances[..., None])


def _warm_glow(
    sky: FloatArray, atmosphere: Atmosphere, sun_sine: float, twilight_weight: float
) -> FloatArray:
    """Spread the hue of the sunlight around the sun, and along the horizon below it."""
    transmittance = atmosphere.compute_transmittance(VIEW_ALTITUDE_KM, max(sun_sine, 0.055))
    hue = _normalise_luminance(transmittance + 1e-4)
    hue = (0.78 * hue + 0.22) * _GLOW_TINT
    hue += (_DAY_GLOW_HUE - hue) * (1 - twilight_weight) ** 3
    sunward = (_AZIMUTH_COSINES + 1) / 2
    aureole = np.exp(
        (compute_angle_cosine(_SINES, _AZIMUTH_COSINES, np.asarray(sun_sine)) - 1) / 0.06
    )
    band = np.exp(-_SINES / 0.2) * (0.3 + 0.62 * twilight_weight) * (0.22 + 0.78 * sunward**3)
    weights = (1 - (1 - 0.55 * aureole) * (1 - band)) * np.interp(sun_sine, (-0.1, 0.04), (0, 1))
    glow = hue * ((sky @ _LUMINANCE_WEIGHTS) * (1 + 0.4 * aureole))[..., None]
    sky = sky + (glow - sky) * weights[..., None]
    # Extra green makes the blend from blue to gold pass through white instead of mauve.
    sky[..., 1] *= 1 + 0.2 * weights * (1 - weights)
    return np.asarray(sky)


def _add_afterglow(sky: FloatArray, elevation_deg: float) -> FloatArray:
    """After sunset, add the amber arch above the sun, and take the violet out of the rest."""
    weight = float(np.interp(elevation_deg, (-16, -10, -4, -1), (0, 0.7, 0.7, 0)))
    sky = sky + (_BLUE_HOUR_HUE * (sky @ _LUMINANCE_WEIGHTS)[..., None] - sky) * weight
    luminance = np.interp(elevation_deg, _AFTERGLOW_ELEVATIONS_DEG, _AFTERGLOW_LUMINANCES)
    bands = np.exp(-_SINES / (0.075, 0.2)) @ _AFTERGLOW_HUES
    sunward = ((_AZIMUTH_COSINES + 1) / 2) ** 4
    return np.asarray(sky + luminance * bands[:, None] * sunward[:, None])


def _grade_sunlight(transmittance: FloatArray) -> FloatArray:
    """Return the sunlight's hue at a luminance of about 1, which falls to 0 as the sun sets."""
    luminance = transmittance @ _LUMINANCE_WEIGHTS
    hue = (0.86 * transmittance + 0.14 * luminance) * _SUN_TINT
    return np.asarray(hue / (luminance + 0.002))


def _fit_horizon(colours: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Return the three colours of compute_horizon_colour in light.glsl, and its fitted values."""
    sunward = (_AZIMUTH_COSINES + 1) / 2
    broad, narrow = sunward**4, sunward**32
    basis = np.column_stack([(1 - broad) * (1 - narrow), broad * (1 - narrow), narrow])
    fitted = np.maximum(np.linalg.lstsq(basis, colours)[0], _NIGHT_SKY)
    return fitted, basis @ fitted
