"""Selects the shader variants that an environment needs, because llvmpipe executes every branch."""

from dataclasses import replace

from game.render.quality import QualityPreset
from game.world.environment import Environment
from game.world.sun import compute_darkness

_LOOKAHEAD_HOURS = (0.0, 1.0, 2.0)  # A flight that lasts longer rebuilds its scene at dusk.


def adapt_preset(preset: QualityPreset, environment: Environment, t: float = 0.0) -> QualityPreset:
    """Return `preset` with its per-flight fields set. A scene is rebuilt when they change."""
    hours = (environment.get_hour(t + 3600 * hours) for hours in _LOOKAHEAD_HOURS)
    weather = environment.weather
    return replace(
        preset,
        weather=not weather.is_clear or bool(weather.config.visibility_m or weather.config.front),
        cloud=weather.has_cloud,
        fog=weather.has_fog,
        precipitation=weather.has_precipitation,
        night=any(compute_darkness(hour, environment.season) for hour in hours),
    )


def lacks_night_shaders(preset: QualityPreset, environment: Environment, t: float) -> bool:
    """Whether a flight has lasted until dusk in a scene that was built for daylight."""
    return not preset.night and compute_darkness(environment.get_hour(t), environment.season) > 0
