"""`gravelbar devices`: list the connected controllers and their bindings."""

import sys
from argparse import Namespace

from game.input.device_description import (
    DeviceDescription,
    describe_devices,
    needs_setup,
)
from game.input.player import PlayerInput
from game.storage.settings import SettingsStore


def run_command(args: Namespace) -> int:
    player_input = PlayerInput(SettingsStore())
    player_input.devices.start_backend()
    if error := player_input.devices.backend_error:
        print(f"gravelbar: {error}", file=sys.stderr)
        return 1
    player_input.poll_input(0.0, flying=False)
    for problem in player_input.problems:
        print(f"gravelbar: {problem}", file=sys.stderr)
    blocks = map(_format_device, describe_devices(player_input))
    print("\n\n".join(blocks) or "No controller is connected.")
    return 0


def _format_device(description: DeviceDescription) -> str:
    """`DeviceRegistry` has already removed the non-printable characters of the device's name."""
    device = description.device
    hint = " (open Controls, then Devices, in the game)" if needs_setup(device) else ""
    lines = [device.name, f"  {description.status}{hint}", f"  device: {device.identity}"]
    inputs = [*description.axes, *description.buttons]
    names = []
    for item in inputs:
        alias = item.profile_axis or (item.label if device.is_gamepad else "")
        names.append(f"{item.name} ({alias})" if alias else item.name)
    width = max(map(len, names), default=0)
    for name, item in zip(names, inputs, strict=True):
        lines.append(f"    {name:{width}}  {', '.join(item.action_labels) or '-'}")
    return "\n".join(lines)
