"""A windowless harness that injects presses directly into `PlayerInput`."""

from game.common.units import TICK_S
from game.input.player import PlayerInput
from game.sim.snapshot import Snapshot
from game.storage.settings import SettingsStore


class InputHarness:
    def __init__(self, *devices, **settings):
        self.player = PlayerInput(SettingsStore(**settings))
        for device in devices:
            device.plug_in(self.player.devices)
        self.input_frame = self.player.poll_input(0.0, flying=True)

    def hold_keys(self, *keys, section="keyboard"):
        for key in keys:
            self.player.buttons.press_button(section, key)

    def release_keys(self, *keys, section="keyboard"):
        for key in keys:
            self.player.buttons.release_button(section, key)

    def tap_keys(self, *keys, section="keyboard"):
        for key in keys:
            self.hold_keys(key, section=section)
            self.release_keys(key, section=section)

    def run_frame(self, tick_count=1):
        """Poll once, and return the `Controls` of each of `tick_count` ticks."""
        self.input_frame = self.player.poll_input(tick_count * TICK_S, flying=True)
        return [self.player.compute_controls(Snapshot()) for _ in range(tick_count)]

    def run_flight(self, duration_s=0.5):
        """Run one frame of `duration_s`, and return the final `Controls`."""
        return self.run_frame(round(duration_s / TICK_S))[-1]

    def poll_menu(self, dt_s=0.02):
        self.input_frame = self.player.poll_input(dt_s, flying=False)
        return self.input_frame.menu_actions
