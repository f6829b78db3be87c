from pathlib import Path

import pytest
from pytest import approx

from game.common.controls import Controls
from game.storage.device_profiles import (
    AxisCalibration,
    DeviceProfile,
    read_profile,
    read_shipped_profiles,
)
from tests.input.input_harness import InputHarness
from tests.input.virtual_device import VirtualDevice, make_stick, unplug_all_devices

PROFILE = DeviceProfile(
    {"roll": AxisCalibration(1, 0.8, -0.6, 0.2), "throttle": AxisCalibration(3, -0.5, 0.5)}
)


@pytest.mark.parametrize("usb_id", read_shipped_profiles())
def test_each_shipped_profile_is_neutral_at_rest_and_gives_power_with_the_lever_forward(usb_id):
    axes = read_shipped_profiles()[usb_id].axes
    assert len({axis.index for axis in axes.values()}) == len(axes)
    source = VirtualDevice("Device", usb_id, dict.fromkeys("abcdefgh", 0.0))
    for name in axes.keys() & {"throttle", "brake_left", "brake_right"}:
        source.set_axis(axes[name].index, axes[name].start)
    harness = InputHarness(source)
    assert harness.run_flight() == Controls()
    if "throttle" in axes:
        source.set_axis(axes["throttle"].index, -1)
        assert harness.run_flight() == Controls(throttle=1)


def test_a_saved_profile_applies_at_once_persists_and_can_be_deleted():
    harness = InputHarness(stick := make_stick())
    registry = harness.player.devices
    registry.save_profile(registry.connected[0], PROFILE)
    stick.set_axis(1, -0.6)
    assert harness.run_flight() == Controls(roll=1)

    unplug_all_devices()
    harness = InputHarness(stick)
    registry = harness.player.devices
    (device,) = registry.connected
    assert device.profile == PROFILE
    for raw_value, expected in ((0.2, 0), (0.5, -0.5), (-0.2, 0.5), (1, -1)):
        stick.set_axis(1, raw_value)
        harness.run_frame()
        assert device.axes["roll"] == approx(expected, abs=1e-4)
    registry.delete_profile(device)
    assert harness.run_flight() == Controls(pitch=1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rol = { index = 0 }", 'did you mean "roll"'),
        ("roll = { index = -1 }", "roll.index"),
        ("roll = { index = 0, start = 1 }", "start and end must differ"),
        ('usb_ids = ["046d"]', "is not of the form"),
        ("roll = { index = 0 }", "give usb_ids or identity"),
        ("version = 2\nlever = 1", "a newer Gravelbar"),
    ],
)
def test_an_invalid_profile_is_reported_and_never_overwritten(player_home, text, expected):
    path = player_home / "devices" / "logitech-extreme-3d-046d-c215.toml"
    path.parent.mkdir()
    path.write_text(text)
    harness = InputHarness(make_stick())
    (problem,) = harness.player.problems
    assert str(path) in problem and expected in problem
    (device,) = harness.player.devices.connected
    assert device.profile == read_shipped_profiles()["046d:c215"]
    harness.player.devices.save_profile(device, PROFILE)
    assert (device.profile, path.read_text()) == (PROFILE, text)


def test_a_version_1_profile_opens():
    path = Path(__file__).parents[1] / "samples" / "v1-device-profile.toml"
    assert read_profile(path) == {"logitech extreme 3d 046d:c215": PROFILE}
