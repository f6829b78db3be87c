"""Grades the clear sky's light for the cloud or fog above the camera."""

from typing import NamedTuple

import numpy as np

from game.common.math_utils import map_to_unit
from game.render.scenery.daylight import LightPalette
from game.world.terrain import FloatArray

_LUMINANCE_WEIGHTS = np.array([0.2126, 0.7152, 0.0722])
_OVERCAST_HUE, _STORM_HUE = np.array([0.82, 1.02, 1.3]), np.array([0.7, 1.03, 1.5])
_SOURCE_HUE_WEIGHT = 0.22  # of the sunlight's own hue, which keeps an overcast dusk warm
_LAND_TINT = np.array([1.1, 1.0, 0.85])  # The light on the land is less blue than the cloud looks.
_WARM_SUN_SINES, _WARM_TINT = (0.55, 0.15), np.array([1.15, 0.95, 0.7])
_NIGHT_GAIN = 1.6
_GROUND_ALBEDO = np.array([0.24, 0.23, 0.18])
# Multiples of the light under a deck: sun, sky, ground, zenith, three horizons and haze.
_OVERCAST_GAINS = np.array([0.0, 1.2, 1.3, 0.5, 0.8, 0.88, 1.0, 0.4])[:, None]
_CLEAR_WEIGHTS = np.array([0.0, 0.0, 0.0, 0.0, 0.1, 0.36, 0.55, 0.08])[:, None]


class SkyCover(NamedTuple):
    """The sky above the camera. Each value is 0 to 1."""

    overcast: float
    darkness: float  # 1 under a storm
    snowfall: float  # 1 if the precipitation is snow
    night: float = 0.0


def grade_palette(palette: LightPalette, sun_sine: float, cover: SkyCover) -> FloatArray:
    """Return 12 linear colours, in the order of the `weather_palette` uniform in weather.glsl."""
    clear = np.array(palette)
    sky_light, cumulus_sun = clear[1], clear[8]
    incident = sky_light + cumulus_sun * (0.04 + 0.42 * max(sun_sine, 0.0))
    hue = _OVERCAST_HUE + (_STORM_HUE - _OVERCAST_HUE) * cover.darkness
    diffuse = hue * (incident @ _LUMINANCE_WEIGHTS)
    diffuse += (incident - diffuse) * _SOURCE_HUE_WEIGHT
    # At night the eye adapts to a deck, so that ridges still show against it.
    diffuse *= 1 + _NIGHT_GAIN * cover.night * cover.overcast
    transmitted = diffuse * (1 - 0.62 * cover.darkness * (1 - 0.7 * cover.night))

    overcast = _OVERCAST_GAINS * transmitted
    overcast[1:3] *= _LAND_TINT
    overcast[2] *= _GROUND_ALBEDO
    overcast += (clear[:8] - overcast) * _CLEAR_WEIGHTS
    weights = np.full((8, 1), cover.overcast)
    weights[0] **= 4  # Under a broken deck, the sun still reaches the ground through the holes.
    graded = clear[:8] + (overcast - clear[:8]) * weights

    # A low sun warms the thin parts of the base, and the thick parts stay blue.
    warmth = map_to_unit(sun_sine, *_WARM_SUN_SINES)
    thin_base = diffuse * (0.95 - 0.3 * warmth) + sky_light * 0.25 * (1 - cover.overcast)
    thin_base += cumulus_sun * _WARM_TINT * (0.14 * warmth)
    thick_base = diffuse * _STORM_HUE**2 * 0.045
    sunlit_top = sky_light * 0.85 + cumulus_sun * (0.3 + 0.42 * max(sun_sine, 0.0))
    rain, snow = transmitted * (0.28 + 0.22 * cover.night), transmitted * _LAND_TINT * 0.95
    shower = rain + (snow - rain) * cover.snowfall
    return np.vstack([graded, thin_base, thick_base, sunlit_top, shower])
