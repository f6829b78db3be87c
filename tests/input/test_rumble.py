import pytest

from game.input.device_registry import DeviceRegistry
from game.input.rumble import (
    MOTORS_OFF,
    MotorStrengths,
    RumbleController,
    compute_motor_strengths,
)
from game.sim.events import Crash, Liftoff, Touchdown
from game.sim.snapshot import Snapshot
from tests.input.virtual_device import make_gamepad

ORIGIN = (0, 0, 0)


def make_roll(surface, speed_mps=20):
    return Snapshot(wheels_down=3, surface=surface, v_north_mps=speed_mps)


def test_cruise_lift_off_a_parked_aircraft_and_a_wreck_do_not_rumble():
    wreck = Snapshot(crashed=True, stall=1, airspeed_mps=20)
    for snapshot in (Snapshot(airspeed_mps=100), make_roll("rock", 0), wreck):
        assert compute_motor_strengths(snapshot, [Liftoff(0, ORIGIN)]) == MOTORS_OFF


def test_strength_rises_with_roughness_speed_stall_and_sink_rate():
    rolls = [make_roll("grass", 8), make_roll("grass"), make_roll("gravel"), make_roll("rock")]
    stalls = [Snapshot(stall=stall, airspeed_mps=20) for stall in (0.5, 0.8, 1)]
    impacts = [Touchdown(0, ORIGIN, sink_mps, 20, 0, "grass") for sink_mps in (0.1, 1, 2)]
    impacts.append(Crash(0, ORIGIN, ORIGIN, "ground"))
    for strengths in (
        [compute_motor_strengths(snapshot, ()).high for snapshot in rolls],
        [compute_motor_strengths(snapshot, ()).low for snapshot in stalls],
        [compute_motor_strengths(rolls[-1], [event]).low for event in impacts],
    ):
        assert strengths == sorted(set(strengths)) and 0 < strengths[0] < strengths[-1] <= 1


@pytest.mark.parametrize("frame_rate", [30, 500])
def test_commands_are_rate_limited_and_a_one_frame_impact_keeps_its_strength(frame_rate):
    registry, controller = DeviceRegistry(), RumbleController()
    pad = make_gamepad().plug_in(registry)
    (device,) = registry.connected
    for frame in range(2 * frame_rate):
        strength = 1.0 if frame == 3 else 0.1 + frame / 1e4 if frame < frame_rate else 0.0
        controller.update_motors(1 / frame_rate, device, MotorStrengths(strength, 0.0), 0.5)
    assert max(pad.rumble_calls) == (0x8000, 0) and pad.rumble_calls[-1] == (0, 0)
    assert 15 <= len(pad.rumble_calls) <= 1.5 * 20  # The decay ends within 1.5 s.


def test_a_change_of_device_stops_the_previous_one_even_if_it_is_unplugged():
    registry, controller = DeviceRegistry(), RumbleController()
    pads = [make_gamepad().plug_in(registry) for _ in range(2)]
    for device in registry.connected:
        controller.update_motors(0.1, device, MotorStrengths(1.0, 0.0), 1.0)
    assert [pad.rumble_calls for pad in pads] == [[(0xFFFF, 0), (0, 0)], [(0xFFFF, 0)]]
    pads[1].unplug()
    registry.poll_devices()
    controller.update_motors(0.1, None, MotorStrengths(1.0, 0.0), 1.0)
