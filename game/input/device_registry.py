"""The connected controllers: starting SDL, hot-plugging, identities and profiles."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from threading import Thread
from typing import TYPE_CHECKING

from game.common.log import write_log
from game.input.devices import Device
from game.storage.bindings.binding import Binding
from game.storage.device_profiles import DeviceProfile, ProfileStore, read_shipped_profiles

if TYPE_CHECKING:
    from game.input.sdl_backend import SdlBackend, SdlJoystick

VIRTUAL_ONLY_VARIABLE = "GRAVELBAR_VIRTUAL_DEVICES_ONLY"
_UNKNOWN_USB_ID = "0000:0000"
_IDENTITY_SUFFIX = re.compile(r"[0-9a-f]{4}:[0-9a-f]{4}( #\d+)?$")
# A stick's axis, and the axis of a throttle or pedals that supersedes it.
_SUPERSEDING_AXES = {"throttle": "throttle", "yaw": "rudder"}


class DeviceRegistry:
    def __init__(self, virtual_only: bool = False) -> None:
        self.connected: list[Device] = []
        self.profiles = ProfileStore()
        self.backend_error: str | None = None
        self.revision = 0  # incremented when `connected` or a profile changes
        self._virtual_only = virtual_only or VIRTUAL_ONLY_VARIABLE in os.environ
        self._backend: SdlBackend | None = None
        self.superseded_axes: tuple[str, ...] = ()
        self._moved_axis_count = 0
        self._import_thread: Thread | None = None
        self._changes: list[tuple[Device, bool]] = []

    def start_backend_in_background(self) -> None:
        """Import SDL on a thread. A later `poll_devices` initialises it on the calling thread."""
        if not (self._backend or self.backend_error or self._import_thread):
            self._import_thread = Thread(target=_preload_backend, name="import-sdl")
            self._import_thread.start()

    def start_backend(self) -> None:
        """Start SDL and open the devices that are present, or set `backend_error`."""
        self._import_thread = None
        if self._backend or self.backend_error:
            return
        try:
            from game.input.sdl_backend import SdlBackend

            self._backend = SdlBackend(self._virtual_only)
        except (ImportError, OSError) as error:
            self.backend_error = f"Controllers are unavailable, because SDL did not start: {error}"
            write_log(self.backend_error)
            return
        self.profiles.reload_profiles()
        self._scan_devices(self._backend)
        self._changes = []

    def poll_devices(self) -> None:
        """Call once per frame, on the main thread."""
        if self._import_thread and not self._import_thread.is_alive():
            self.start_backend()
        if not self._backend:
            return
        if self._backend.pump_events():
            self._scan_devices(self._backend)
        for device in self.connected:
            device.poll_state()
        moved_axis_count = sum(len(device.moved_axes) for device in self.connected)
        if moved_axis_count != self._moved_axis_count:  # An optional axis may have come into use.
            self._moved_axis_count = moved_axis_count
            self._update_superseded_axes()

    def drain_changes(self) -> list[tuple[Device, bool]]:
        """Return (device, is_connected) for each change since the last call or since the start."""
        changes, self._changes = self._changes, []
        return changes

    def save_profile(self, device: Device, profile: DeviceProfile) -> None:
        """Store and apply `profile`. Raises InputError if it cannot be saved."""
        self.profiles.save_profile(device.hardware_identity, profile)
        self._apply_profiles()

    def delete_profile(self, device: Device) -> None:
        """Delete the profile that `save_profile` stored, which restores any shipped one."""
        self.profiles.delete_profile(device.hardware_identity)
        self._apply_profiles()

    def match_bindings(self, bindings: Iterable[Binding]) -> None:
        """Give each device the identity that `bindings` use for it, matching by USB ids.

        A device's name differs between libraries and operating systems.
        """
        bindings_by_identity: dict[str, list[Binding]] = {}
        for binding in bindings:
            bindings_by_identity.setdefault(binding.device, []).append(binding)
        exact_identities = {device.hardware_identity for device in self.connected}
        unmatched = {
            match[0]: identity
            for identity in sorted(bindings_by_identity.keys() - exact_identities)
            if (match := _IDENTITY_SUFFIX.search(identity)) and _UNKNOWN_USB_ID not in match[0]
        }
        for device in self.connected:
            device.identity = identity = device.hardware_identity
            if identity not in bindings_by_identity:
                device.identity = unmatched.pop(
                    identity[identity.rindex(device.usb_id) :], identity
                )
            device.set_bindings(bindings_by_identity.get(device.identity, ()))

    def _scan_devices(self, backend: SdlBackend) -> None:
        added, removed = backend.scan_joysticks()
        if not (added or removed):
            return
        self._changes += [(device, False) for device in self.connected if device.source in removed]
        self.connected = [device for device in self.connected if device.source not in removed]
        has_changed = backend.pump_events()  # reads the initial state of the new devices
        # Serial order keeps the identities of identical devices stable between launches.
        for source in sorted(added, key=lambda source: source.serial):
            self._connect_device(source)
        self._update_superseded_axes()
        self.revision += 1
        if has_changed:
            self._scan_devices(backend)

    def _connect_device(self, source: SdlJoystick) -> None:
        text = source.name_bytes.decode(errors="replace")
        name = " ".join("".join(c if c.isprintable() else " " for c in text).split())
        model = f"{name.lower()} {source.usb_id}".strip()
        used_identities = {device.hardware_identity for device in self.connected}
        candidates = (model if number == 1 else f"{model} #{number}" for number in count(1))
        identity = next(candidate for candidate in candidates if candidate not in used_identities)
        device = Device(source, name or "A controller", identity)
        device.set_profile(self.profiles.find_profile(identity, source.usb_id))
        self.connected.append(device)
        self._changes.append((device, True))

    def _apply_profiles(self) -> None:
        for device in self.connected:
            profile = self.profiles.find_profile(device.hardware_identity, device.usb_id)
            if profile != device.profile:
                device.set_profile(profile)
        self._update_superseded_axes()
        self.revision += 1

    def _update_superseded_axes(self) -> None:
        auxiliary_devices = [device for device in self.connected if device.is_auxiliary]
        self.superseded_axes = tuple(
            name
            for name, replacement in _SUPERSEDING_AXES.items()
            if any(device.has_logical_axis(replacement) for device in auxiliary_devices)
        )
        for device in self.connected:
            device.set_superseded_axes(() if device in auxiliary_devices else self.superseded_axes)


def _preload_backend() -> None:
    with suppress(ImportError, OSError):  # `start_backend` repeats the import and reports it.
        import game.input.sdl_backend  # noqa: F401
    read_shipped_profiles()
