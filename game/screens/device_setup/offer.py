"""Offers the set-up once for each unknown device, without interrupting a flight."""

from game.app.app import App, SceneScreen
from game.input.device_description import needs_setup
from game.input.devices import Device
from game.screens.device_setup.screens import CalibrationScreen, DeviceKindScreen
from game.screens.title import TitleScreen
from game.storage.declined_devices import is_declined
from game.ui.pages import Dialog
from game.ui.toasts import Toast

_TOAST_DURATION_S = 6.0


class SetupOffer:
    def __init__(self, app: App) -> None:
        self._app = app
        self._offered_devices: set[Device] = set()
        self._announced_devices: set[Device] = set()

    def offer_setup(self) -> None:
        """Call once per frame."""
        for device in self._app.input.devices.connected:
            if needs_setup(device) and device not in self._offered_devices:
                self._offer_device(device)

    def _offer_device(self, device: Device) -> None:
        app, stack = self._app, self._app.stack
        scene = next(s for s in reversed(stack.screens) if isinstance(s, SceneScreen))
        if isinstance(scene, TitleScreen):
            is_modal = isinstance(stack.top_screen, Dialog | DeviceKindScreen | CalibrationScreen)
            if not (is_modal or stack.is_typing or app.input.capture):
                self._offered_devices.add(device)
                if not is_declined(device.hardware_identity):
                    app.toasts.clear()  # The connection notice would cover the page.
                    stack.push_screen(DeviceKindScreen(app.input, device))
        elif scene.is_flying and device not in self._announced_devices:
            self._announced_devices.add(device)
            if not is_declined(device.hardware_identity):
                detail = "Pause, and choose “Set up a controller”"
                app.toasts.show_toast(
                    Toast(f"Not set up: {device.name}", detail, _TOAST_DURATION_S)
                )
