import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from game.aircraft.aircraft_file import load_aircraft
from game.aircraft.structural_parts import Overload
from game.audio.engine_loops import ENGINE_LOOPS
from game.audio.propagation import compute_propagation
from game.audio.sound_model import SoundModel, list_sound_names
from game.common.paths import get_asset_directory
from game.sim.events import Crash, Damage, Touchdown
from game.sim.snapshot import Snapshot
from game.world.surface_materials import SURFACE_MATERIALS

PIPIT = load_aircraft("pipit").engine
ENGINES = {kind: replace(PIPIT, kind=kind) for kind in ("piston", "radial", "turboprop")}
ENGINES["flat_six"] = replace(PIPIT, cylinders=6)
IDLING = Snapshot(rpm=650, wheels_down=3, agl_m=1.4)
CRUISING = Snapshot(rpm=2300, throttle=0.7, airspeed_mps=40, v_north_mps=40, agl_m=300)
BEHIND = (0, -15, 4)


def compute_loops(snapshot, listener=BEHIND, is_stationary=False, in_cockpit=False, engine=PIPIT):
    levels = SoundModel(engine).iter_loops(
        0.02, snapshot, compute_propagation(snapshot, listener, is_stationary, in_cockpit)
    )
    return {level.name: level for level in levels if level.gain}


def compute_total_gain(levels, prefix):
    return math.hypot(*(level.gain for name, level in levels.items() if name.startswith(prefix)))


def collect_one_shots(snapshots, events=()):
    model = SoundModel(PIPIT)
    return [
        level
        for snapshot in snapshots
        for level in model.iter_one_shots(
            0.05, snapshot, events, compute_propagation(snapshot, BEHIND, False, False)
        )
    ]


@pytest.mark.parametrize("kind", ENGINE_LOOPS)
@given(st.floats(500, 2700), st.floats(0, 1))
def test_every_loop_plays_at_the_propellers_rate_and_crossfades_keep_constant_power(
    kind, rpm, load
):
    loop_set = ENGINE_LOOPS[kind]
    levels = compute_loops(Snapshot(rpm=rpm, throttle=load), engine=ENGINES[kind])
    rpms = [levels[loop.name].rate * loop.rpm for loop in loop_set if loop.name in levels]
    assert rpms and rpms == pytest.approx([rpm] * len(rpms))
    assert math.hypot(*loop_set.compute_gains(rpm, load)) == pytest.approx(1)


@given(
    st.sampled_from(list(ENGINE_LOOPS)),
    st.builds(
        Snapshot,
        rpm=st.floats(0, 4000),
        throttle=st.floats(0, 1),
        airspeed_mps=st.floats(0, 200),
        v_north_mps=st.floats(-400, 400),
        stall=st.floats(0, 1),
        wheels_down=st.integers(0, 3),
        surface=st.sampled_from(list(SURFACE_MATERIALS)),
        crashed=st.booleans(),
        engine_state=st.sampled_from(["running", "starved"]),
        engine_warning=st.sampled_from(["none", "rough"]),
        engine_power_loss=st.floats(0, 1),
        is_cranking=st.booleans(),
    ),
    st.floats(-3000, 3000),
    st.booleans(),
)
def test_any_state_yields_existing_sounds_at_bounded_levels(kind, snapshot, north_m, in_cockpit):
    engine = ENGINES[kind]
    assert all(
        (get_asset_directory("sounds") / f"{name}.ogg").is_file()
        for name in list_sound_names(engine)
    )
    for level in compute_loops(snapshot, (0, north_m, 0), True, in_cockpit, engine).values():
        assert level.name in list_sound_names(engine)
        assert 0 < level.gain < 1 and 0.1 < level.rate <= 6


def test_load_is_heard_at_the_same_revolutions():
    powered, coasting = compute_loops(CRUISING), compute_loops(replace(CRUISING, throttle=0))
    assert "piston_coast" in coasting and "piston_coast" not in powered
    assert compute_total_gain(powered, "piston") > 1.25 * compute_total_gain(coasting, "piston")


def test_the_wind_follows_airspeed():
    slow, fast = (compute_loops(replace(CRUISING, airspeed_mps=mps))["wind"] for mps in (20, 70))
    assert fast.gain > 2 * slow.gain and fast.rate > slow.rate
    assert "wind" not in compute_loops(IDLING)


def test_tyres_differ_by_surface_and_need_to_roll():
    for surface in ("grass", "gravel", "sand", "snow"):
        stationary = replace(IDLING, surface=surface)
        assert not compute_total_gain(compute_loops(stationary), "tyres")
        assert f"tyres_{surface}" in compute_loops(replace(stationary, v_east_mps=10))
    assert not compute_total_gain(compute_loops(CRUISING), "tyres")


def test_the_horn_comes_before_the_buffet():
    warnings = [
        {"stall_horn", "buffet"} & set(compute_loops(replace(CRUISING, stall=s)))
        for s in (0, 0.2, 1)
    ]
    assert warnings == [set(), {"stall_horn"}, {"stall_horn", "buffet"}]


def test_ambience_is_audible_only_at_idle():
    assert {"breeze", "river"} <= set(compute_loops(replace(IDLING, surface="gravel")))
    assert "breeze" not in compute_loops(replace(IDLING, rpm=2400))
    assert {level.name for level in collect_one_shots([IDLING] * 1200)} == {"sparrow", "thrush"}
    assert not collect_one_shots([CRUISING] * 1200)


def test_the_cockpit_hears_only_muffled_engine_and_wind():
    assert all(name.endswith("_muffled") for name in compute_loops(CRUISING, in_cockpit=True))


def test_a_spectator_hears_doppler_and_distance_and_a_chase_hears_neither():
    chase = compute_loops(CRUISING)["piston_full"]
    approaching, receding = (
        compute_loops(CRUISING, (0, m, 0), is_stationary=True)["piston_full"] for m in (100, -100)
    )
    assert approaching.rate / chase.rate == pytest.approx(340 / 300)
    assert receding.rate / chase.rate == pytest.approx(340 / 380)
    assert approaching.gain < chase.gain / 2


def test_thumps_follow_the_sink_rate():
    gains = [
        sum(
            level.gain
            for level in collect_one_shots([CRUISING], [Touchdown(0, BEHIND, sink, 20, 0, "grass")])
        )
        for sink in (0.2, 1, 2, 3.5)
    ]
    assert gains == sorted(set(gains)) and gains[-1] > 4 * gains[0]


@pytest.mark.parametrize(
    ("event", "name"),
    [
        (Crash(0, BEHIND, (0, 20, 0), "water"), "splash"),
        (Crash(0, BEHIND, (0, 20, 0), "tree"), "crash"),
        (Damage(0, "left_leg"), "damage"),
    ],
)
def test_each_crash_or_damage_event_has_its_own_sound(event, name):
    assert [level.name for level in collect_one_shots([CRUISING], [event])] == [name]


def test_the_flap_lever_sounds_once_a_movement():
    flaps = [0.2] * 5 + [0.3, 0.4, 0.5] + [0.5] * 9 + [0.4, 0.3]
    levels = collect_one_shots([replace(CRUISING, flaps=position) for position in flaps])
    assert [level.name for level in levels] == ["flap_lever"] * 2


def test_the_airframe_creaks_louder_toward_a_limit_and_a_break_up_has_its_own_sound():
    assert "creak" not in compute_loops(CRUISING)
    near, past = (
        compute_loops(replace(CRUISING, load_warning=level))["creak"].gain for level in (0.3, 1.5)
    )
    assert 0 < near < past
    for damage, expected_name in ((0.4, "damage"), (1.0, "break_up")):
        events = [Overload(0.0, "tail", "overspeed", 80.0, 68.4, damage)]
        assert [level.name for level in collect_one_shots([CRUISING], events)] == [expected_name]
