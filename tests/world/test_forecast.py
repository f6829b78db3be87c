"""The forecast is honest: its stated tolerances contain the truth nine times in ten."""

import numpy as np
import pytest

from game.ui.unit_formatting import UNIT_FORMATTERS
from game.ui.weather_text import describe_conditions, describe_crossing, describe_outlook
from game.world.environment import create_environment
from game.world.flat_terrain import FlatTerrain
from game.world.weather import field
from game.world.weather.config import FrontConfig, WeatherConfig
from game.world.weather.forecast import Forecast
from game.world.weather.patterns import generate_patterns
from game.world.weather.weather import Weather

ORIGIN = (0.0, 0.0, 0.0)
METRIC = UNIT_FORMATTERS["metric"]


def test_tolerances_are_calibrated_and_errors_grow_with_the_lead_time(monkeypatch):
    patterns = generate_patterns(0)
    monkeypatch.setattr(field, "generate_patterns", lambda seed: patterns)
    leads_s, errors, tolerances = (0.0, 600.0, 1800.0), [], []
    for seed in range(200):
        front = FrontConfig("rain", arrival_s=600 + 9 * seed)
        weather = Weather(WeatherConfig("overcast", seed=seed, front=front))
        forecast, ground = Forecast(weather, 0.0), (0.0, 200.0 * seed - 20_000, 0.0)
        estimates = [forecast.predict_local(ground, lead_s).base_m for lead_s in leads_s]
        estimates.append(forecast.predict_front_arrival_s(*ground[:2]))
        truths = [weather.sample_column(*ground[:2], lead_s).base_m for lead_s in leads_s]
        errors.append(np.array(estimates)[:, 0] - [*truths, front.arrival_s])
        tolerances.append(np.array(estimates)[:, 1])
    assert (np.abs(errors) <= tolerances).mean(axis=0) == pytest.approx(0.9, abs=0.06)
    now, soon, later, _ = sigmas = np.std(errors, axis=0)
    assert 0 < 1.5 * now < soon < later / 1.5
    assert (np.abs(np.mean(errors, axis=0)) < 0.2 * sigmas).all()


def test_a_pass_is_forecast_to_close_when_the_base_reaches_it():
    front = FrontConfig("overcast", 400, arrival_s=1200)
    forecast = Forecast(Weather(WeatherConfig("overcast", 1000, front=front)), 0.0)
    crossing = forecast.predict_crossing((0.0, 0.0, 660.0))
    assert list(dict.fromkeys(crossing.statuses)) == ["open", "marginal", "closed"]
    minutes = crossing.statuses.index("closed")
    assert 16 <= minutes <= 25
    assert describe_crossing(crossing, 0, METRIC).endswith(f"cloud; closes in {minutes} min")
    assert describe_crossing(crossing, 35, METRIC) == "Closed"
    assert set(Forecast(Weather(), 0.0).predict_crossing((0.0, 0.0, 2000.0)).statuses) == {"open"}


def test_the_text_gives_the_conditions_and_what_is_coming():
    config = WeatherConfig("valley_fog", temperature_c=6.5, front=FrontConfig(arrival_s=7200))
    environment = create_environment(FlatTerrain(), config, hour=10.5)
    forecast = Forecast(environment.weather, 0.0)
    conditions = dict(describe_conditions(forecast.predict_local(ORIGIN, 0.0), METRIC))
    assert conditions["Sky"] == "Fog on the ground" and conditions["Cloud"] == "None"
    assert conditions["Air"].endswith("freezing above 1,000 m")
    outlook = dict(describe_outlook(forecast, environment, ORIGIN, 0.0))
    assert outlook["Front"].startswith("Rain from the W in") and outlook["Fog"].endswith("min")
    assert outlook["Sun"] == "Sets at 20:54"


def test_a_pass_above_a_solid_deck_is_not_forecast_as_open():
    forecast = Forecast(Weather(WeatherConfig("overcast", 600, 1000, 1.0)), 0.0)
    crossing = forecast.predict_crossing((0.0, 0.0, 1400.0))
    assert set(crossing.statuses) == {"marginal"}
    assert describe_crossing(crossing, 0, METRIC) == "Only from above the cloud"
