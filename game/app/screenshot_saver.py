"""Captures the window at full render scale, and saves the image on a worker thread."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import numpy as np
from panda3d.core import NodePath

from game.app.presenter import Presenter
from game.app.window import Window
from game.common.errors import InputError
from game.storage.screenshots import write_screenshot
from game.ui import theme
from game.ui.canvas import UI_CAMERA_MASK
from game.ui.toasts import Toast, ToastManager

MAX_PENDING_COUNT = 4  # limits the memory that queued images use
SAVED_TOAST_S, ERROR_TOAST_S = 3.0, 8.0


class ScreenshotSaver:
    def __init__(self, window: Window, presenter: Presenter, toasts: ToastManager) -> None:
        self._window, self._presenter, self._toasts = window, presenter, toasts
        self._executor = ThreadPoolExecutor(1)
        self._pending: deque[Future[Path]] = deque()

    def capture_frame(self, hidden_node: NodePath) -> None:
        """Draw one frame without `hidden_node`, and queue it for saving."""
        if len(self._pending) >= MAX_PENDING_COUNT:
            self._toasts.show_toast(Toast("Still saving", "Try again in a moment."))
            return
        hidden_node.hide(UI_CAMERA_MASK)
        with self._presenter.viewport.use_full_scale():
            self._window.draw_frame()
            texture = self._window.output.get_screenshot()
        hidden_node.show(UI_CAMERA_MASK)
        # Panda3D stores BGR or BGRA rows, bottom row first.
        texels = np.frombuffer(bytes(texture.get_ram_image()), np.uint8)
        pixels = texels.reshape(texture.get_y_size(), texture.get_x_size(), -1)[::-1, :, 2::-1]
        self._pending.append(self._executor.submit(write_screenshot, pixels, datetime.now()))

    def report_results(self) -> bool:
        """Show a toast for the oldest save if it has finished. Return whether one was shown."""
        if not (self._pending and self._pending[0].done()):
            return False
        try:
            toast = Toast("Screenshot saved", str(self._pending.popleft().result()), SAVED_TOAST_S)
        except InputError as error:
            toast = Toast("The screenshot was not saved", str(error), ERROR_TOAST_S, theme.CREAM)
        self._toasts.show_toast(toast)
        return True

    def wait_for_saves(self) -> None:
        self._executor.shutdown()
