"""An aircraft file may omit its flaps, and any or all of [arcade]."""

import pytest

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.upgrades import apply_upgrades
from game.autopilot.flight_envelope import FlightEnvelope
from game.autopilot.glide_path import make_glide_path
from game.common.errors import InputError
from game.gameplay.flight_test.procedures import FlightTest, FlightTestError
from game.gameplay.hints import FLAPS_HINT, get_landing_hint
from game.sim.simulation import Simulation
from game.storage.toml_editor import set_value
from tests.card_helpers import run_card
from tests.flight_helpers import make_final_approach, make_terrain_with_strip
from tests.record_setup import install_aircraft

FLAP_KEYS = (("travel", "flaps_deg"), ("travel", "flaps_s"))


@pytest.fixture
def load_without(tmp_path):
    def load_variant(key, *key_paths):
        text = load_aircraft(key).file_path.read_text("utf-8")
        for key_path in key_paths:
            text = set_value(text, key_path, None)
        path = tmp_path / "variant.toml"
        path.write_text(text, "utf-8")
        return load_aircraft(str(path))

    return load_variant


@pytest.mark.sweep
@pytest.mark.parametrize("key", ["pipit", "jaeger", "marten", "ibex"])
def test_derived_arcade_constants_fly_like_the_tuned_ones(key, load_without):
    tuned = FlightTest(load_aircraft(key), "arcade")
    derived = FlightTest(load_without(key, ("arcade",)), "arcade")
    assert derived.aircraft.arcade != tuned.aircraft.arcade
    assert derived.measure_top_speed_mps() == pytest.approx(tuned.measure_top_speed_mps(), rel=0.25)
    assert derived.measure_roll_rate_dps() == pytest.approx(tuned.measure_roll_rate_dps(), rel=0.4)
    assert 80 < derived.measure_take_off_roll_m() < 220
    assert 80 < derived.measure_landing_roll_m() < 220


def test_only_an_omitted_key_is_derived_and_it_follows_the_engine():
    def install_with_power(power_kw):
        return install_aircraft(
            "mine", ("thrust_n = 5000", ""), ("power_kw = 112", f"power_kw = {power_kw}")
        ).arcade

    weak, strong, pipit = install_with_power(50), install_with_power(100), load_aircraft("pipit")
    assert strong.thrust_n / weak.thrust_n == pytest.approx(2 ** (2 / 3), rel=0.01)
    assert (weak.drag_mps, weak.rate_dps) == (pipit.arcade.drag_mps, pipit.arcade.rate_dps)


def test_a_key_in_another_spelling_is_kept_and_a_misspelt_one_is_rejected():
    aircraft = install_aircraft("mine", ("[arcade]", "[Arcade]"), ("thrust_n =", "Thrust-N ="))
    assert aircraft.arcade == load_aircraft("pipit").arcade
    with pytest.raises(InputError, match='did you mean "thrust_n"'):
        install_aircraft("mine", ("thrust_n =", "thrust ="))
    with pytest.raises(InputError, match='did you mean "arcade"'):
        install_aircraft("mine", ("[arcade]", "[arcde]"))


@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_without_flaps_the_lever_does_nothing(model, load_without):
    path = load_without("pipit", *FLAP_KEYS).file_path
    flaps_up, flaps_down = (
        run_card(f"""
            seconds = 2
            aircraft = '{path}'
            model = "{model}"
            start = {{height_m = 100, speed_mps = 35}}
            at = [{{t = 0, flaps = {flaps}}}]
        """)[0]
        for flaps in (0, 1)
    )
    assert flaps_down == flaps_up


@pytest.mark.sweep
@pytest.mark.parametrize("model", ["arcade", "realistic"])
def test_without_flaps_the_autopilot_takes_off_and_lands_in_a_longer_distance(model, load_without):
    flapless = FlightTest(load_without("pipit", *FLAP_KEYS), model, mass_kg=600)
    stock = FlightTest(load_aircraft("pipit"), model, mass_kg=600)
    assert 1 < flapless.measure_take_off_roll_m() / stock.measure_take_off_roll_m() < 2
    assert 1 < flapless.measure_landing_roll_m() / stock.measure_landing_roll_m() < 2
    with pytest.raises(FlightTestError, match="no flaps"):
        flapless.measure_stall_speed_mps(flaps=1)


def test_without_flaps_no_hint_asks_for_them(load_without):
    terrain = make_terrain_with_strip(length_m=300)
    strip = terrain.strips[0]

    def get_hint(aircraft):
        envelope = FlightEnvelope(aircraft, "arcade")
        speed_mps = envelope.get_approach_speed_mps(0.0)
        _, _, start = make_final_approach(terrain, strip.corridors[0], speed_mps, 600, 0, 0)
        start.controls.flaps = 0.0
        snapshot = Simulation(aircraft, terrain, start).snapshot
        return get_landing_hint(snapshot, envelope, make_glide_path(strip, strip.corridors[0]))

    assert get_hint(load_aircraft("pipit")) == FLAPS_HINT
    assert get_hint(load_without("pipit", *FLAP_KEYS)) != FLAPS_HINT


def test_without_flaps_the_short_field_upgrade_adds_lift_and_no_flaps(load_without):
    stock = load_without("pipit", *FLAP_KEYS)
    upgraded = apply_upgrades(stock, ["short_field"])
    assert not upgraded.has_flaps
    stock_mps, upgraded_mps = (
        FlightEnvelope(aircraft, "arcade").get_approach_speed_mps(0.0)
        for aircraft in (stock, upgraded)
    )
    assert upgraded_mps < stock_mps - 1
