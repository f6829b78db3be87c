"""The main loop, and the `App` object through which screens reach every service."""

import gc
import time
from collections.abc import Callable
from typing import Self

from game.app.auto_render_scale import AutoRenderScale
from game.app.menu_dispatch import dispatch_menu_input, dispatch_shortcuts
from game.app.presenter import Presenter
from game.app.quit_dialog import QuitDialog
from game.app.region_manager import RegionManager
from game.app.screenshot_saver import ScreenshotSaver
from game.app.window import Size, Window
from game.common.log import write_log
from game.input.player import InputFrame, PlayerInput
from game.platform import configure_allocator, release_memory
from game.storage.open_careers import OpenCareers
from game.storage.settings import SettingsStore
from game.ui import theme
from game.ui.font import can_draw
from game.ui.overlay import Overlay
from game.ui.rect import Point
from game.ui.screen_stack import Screen, ScreenStack
from game.ui.title_art import ProgressScreen
from game.ui.toasts import Toast, ToastManager
from game.ui.unit_formatting import UNIT_FORMATTERS, UnitFormatter

FILE_ERROR_TOAST_S = 12.0
# An unchanged frame is still redrawn at this interval, in case another window has erased it.
_IDLE_REDRAW_INTERVAL_S = 2.0
_POINTER_TIMEOUT_S = 1.5


class SceneScreen(Screen):
    """A screen that owns the 3D scene, and keeps presenting it under any menus pushed over it."""

    @property
    def is_flying(self) -> bool:
        """Whether input goes to the aircraft, and not to a menu, while this screen is on top."""
        return False

    @property
    def allows_free_look(self) -> bool:
        """Whether the free-look controls work although `is_flying` is False."""
        return False

    def present_frame(self, dt_s: float, input_frame: InputFrame) -> bool:
        """Update the scene for one frame. Return False if nothing has changed."""
        raise NotImplementedError


class App:
    def __init__(
        self, settings: SettingsStore, size: Size | None = None, offscreen: bool = False
    ) -> None:
        configure_allocator()
        self.settings = settings
        self.careers = OpenCareers()
        self._is_close_deferred = False
        self._applied_settings = current = settings.current
        self.window = Window(size, current.fullscreen, current.vsync, offscreen)
        self.presenter = Presenter(self.window, current, self.show_progress)
        if current.quality is None:
            settings.update_settings(quality=self.presenter.quality)
        self.input = PlayerInput(settings, can_draw)
        self.overlay = Overlay()
        self.stack = ScreenStack(self.overlay, self.presenter.play_cue)
        self.toasts = ToastManager(self.overlay)
        self._screenshots = ScreenshotSaver(self.window, self.presenter, self.toasts)
        self._is_screenshot_requested = False
        self.regions = RegionManager(self.presenter, self.overlay, self.stack, self.show_progress)
        # Replaced at launch by a function that opens the title screen.
        self.show_title: Callable[[], object] = self.request_quit
        # Replaced at launch by a function that offers to set up unknown controllers.
        self.offer_device_setup: Callable[[], object] = lambda: None
        self.running = True
        self.layout_key: object = None  # changes when the whole interface needs a new layout
        self._file_errors: tuple[str, ...] = ()
        self._pointer: Point | None = None
        self._idle_s = self._pointer_idle_s = 0.0
        self._showed_progress = self._ignore_menu_input = False
        self._last_frame_s = time.perf_counter()
        self._attach_window()

    @property
    def unit_formatter(self) -> UnitFormatter:
        return UNIT_FORMATTERS[self.settings.current.units]

    def get_key_label(self, action: str) -> str:
        """Return the label of the first key bound to `action` on the active device."""
        return next(iter(self.input.get_action_labels(action)), "no key")

    def show_progress(self, fraction: float | None, text: str) -> None:
        """Draw one frame of the progress screen from inside a blocking task."""
        self.window.poll_events()
        if self._handle_close_request():
            raise SystemExit(0)
        if self._is_close_deferred:
            text = "A career is not saved. Close again to quit without saving"
        self._update_layout()
        self.stack.push_screen(ProgressScreen(fraction, text))
        self.stack.update_top_screen(0.0)
        self.window.draw_frame()
        self.window.flip_buffers()
        self.stack.pop_screen()
        self._showed_progress = True
        self._last_frame_s = time.perf_counter()

    def keep_menu_input(self) -> None:
        """Deliver the keys pressed during this frame's progress screen, which are else dropped."""
        self._showed_progress = False

    def replace_screen_stack(self, screen: Screen) -> None:
        """Close every screen, and push `screen`."""
        self.stack.clear()
        self.stack.push_screen(screen)
        if isinstance(screen, SceneScreen) and screen.is_flying:
            release_memory()
        self._last_frame_s = time.perf_counter()

    def run_main_loop(self, allows_auto_scale: bool = False) -> None:
        # A software renderer is slow at every scale, and scaling adds a costly pass to it.
        is_scalable = allows_auto_scale and not self.window.has_software_renderer
        auto_scale = AutoRenderScale(self.window) if is_scalable else None
        while self.running:
            self.window.poll_events()
            if self._handle_close_request():
                return
            previous_s, self._last_frame_s = self._last_frame_s, time.perf_counter()
            dt_s = self._last_frame_s - previous_s
            self._idle_s = 0.0 if self.update_frame(dt_s) else self._idle_s + dt_s
            if self._idle_s > _IDLE_REDRAW_INTERVAL_S:
                self._idle_s = 0.0
            is_skipped = bool(self._idle_s) or self.window.minimised
            if auto_scale:
                update_s = time.perf_counter() - self._last_frame_s
                is_flying = self._is_flying and not (is_skipped or self._showed_progress)
                auto_scale.record_frame(
                    self.presenter.viewport, self._applied_settings, dt_s, update_s, is_flying
                )
            if is_skipped:
                self.window.skip_frame()
            else:
                self.window.draw_frame()

    def update_frame(self, dt_s: float) -> bool:
        """Run one frame except for drawing. Return whether it differs from the previous frame."""
        self._showed_progress = False
        input_frame = self._dispatch_input(dt_s)
        self.offer_device_setup()
        self._update_unsaved_careers(dt_s)
        changed = [self._apply_settings(), self._update_layout()]
        scene_screen = next(s for s in reversed(self.stack.screens) if isinstance(s, SceneScreen))
        changed.append(scene_screen.present_frame(dt_s, input_frame))
        changed += [self.stack.update_top_screen(dt_s), self.toasts.update_toasts(dt_s)]
        changed.append(self._update_screenshots())
        self._ignore_menu_input = self._showed_progress
        return any(changed)

    def request_screenshot(self) -> None:
        """Save the frame that is being updated."""
        self._is_screenshot_requested = True

    def request_quit(self) -> None:
        """Quit, or ask for confirmation if a career cannot be saved."""
        if self.careers.save_all():
            self.quit_now()
        elif not self._is_confirming_quit:
            self.toasts.clear()
            self.stack.push_screen(QuitDialog(self.careers, self.quit_now))

    def quit_now(self) -> None:
        self.running = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stack.clear()
        self.careers.save_all()
        for file in self.careers.unsaved_files:
            write_log(f"Exited with unsaved changes to {file.directory}. {file.save_error}")
            file.release_lock()
        self._screenshots.wait_for_saves()
        self.input.detach_window()
        self.presenter.release_resources()
        self.window.destroy_window()
        gc.unfreeze()

    @property
    def _is_flying(self) -> bool:
        top = self.stack.top_screen
        return isinstance(top, SceneScreen) and top.is_flying

    @property
    def _is_confirming_quit(self) -> bool:
        return any(isinstance(screen, QuitDialog) for screen in self.stack.screens)

    def _handle_close_request(self) -> bool:
        """Return whether to exit now. With an unsaved career, only a second request exits."""
        if not self.window.closed:
            return False
        if self.window.is_destroyed:  # No dialog can be shown. `__exit__` saves what it can.
            return True
        if self._is_close_deferred or self._is_confirming_quit or self.careers.save_all():
            return True
        # The next frame asks, because no dialog can be shown from inside `show_progress`.
        self.window.base.closed, self._is_close_deferred = False, True
        return False

    def _update_unsaved_careers(self, dt_s: float) -> None:
        for file in self.careers.retry_saves(dt_s):
            self.toasts.show_toast(Toast("Career saved", file.career.pilot))
            self.stack.request_rebuild()
        if self._is_close_deferred:
            self._is_close_deferred = False
            self.request_quit()

    def _update_screenshots(self) -> bool:
        is_requested, self._is_screenshot_requested = self._is_screenshot_requested, False
        if is_requested:
            has_interface = self.stack.top_screen.is_in_screenshots
            self._screenshots.capture_frame(
                self.toasts.node if has_interface else self.overlay.root
            )
        return self._screenshots.report_results() or is_requested

    def _attach_window(self) -> None:
        self.overlay.attach_to_window(self.window.output)
        if not self.window.offscreen:
            self.input.attach_window(self.window.base)

    def _dispatch_input(self, dt_s: float) -> InputFrame:
        top, flying = self.stack.top_screen, self._is_flying
        free_look = isinstance(top, SceneScreen) and top.allows_free_look
        input_frame = self.input.poll_input(dt_s, flying, self.stack.is_typing, free_look)
        self._update_pointer(dt_s, flying)
        for notice in input_frame.notices:
            self.toasts.show_toast(Toast(notice, colour=theme.CREAM))
        if "screenshot" in input_frame.actions:
            self.request_screenshot()
        # Input queued behind a progress screen was not meant for this page.
        if self._ignore_menu_input and not flying:
            return input_frame
        if not flying:
            dispatch_menu_input(self.stack, self.input, input_frame, self.window.size)
        if flying or not (input_frame.menu_actions or self.stack.is_typing):
            dispatch_shortcuts(self.stack, input_frame.actions)
        return input_frame

    def _update_pointer(self, dt_s: float, flying: bool) -> None:
        """In flight, hide the pointer while it is idle or while the HUD draws its own."""
        previous, self._pointer = self._pointer, self.input.pointer
        self._pointer_idle_s = self._pointer_idle_s + dt_s if previous == self._pointer else 0.0
        is_idle = self._pointer_idle_s > _POINTER_TIMEOUT_S
        self.window.set_pointer_hidden(flying and (is_idle or self.input.is_aiming))

    def _apply_settings(self) -> bool:
        previous, self._applied_settings = self._applied_settings, self.settings.current
        current = self._applied_settings
        if current is previous:
            return False
        if current.vsync != previous.vsync:
            self.input.detach_window()
            self.presenter.reopen_window(current.vsync)
            self._attach_window()
        if current.fullscreen != previous.fullscreen:
            self.window.set_fullscreen(current.fullscreen)
        self.presenter.apply_settings(current)
        self.stack.request_rebuild()
        return True

    def _update_layout(self) -> bool:
        settings, size = self.settings.current, self.window.size
        layout_key = size, settings.interface_size, settings.units, self.input.revision
        if layout_key == self.layout_key:
            return False
        self.layout_key = layout_key
        self.overlay.set_size(*size, settings.interface_size)
        self.presenter.fit_viewport()
        self.regions.prepare_chart()
        self.stack.request_rebuild()
        self.toasts.redraw_toasts()
        if self.input.problems != self._file_errors:
            self._file_errors = self.input.problems
            self._report_file_errors()
        return True

    def _report_file_errors(self) -> None:
        if self._file_errors:
            first, *others = self._file_errors
            suffix = f", and {len(others)} more" if others else ""
            self.toasts.show_toast(
                Toast(f"A problem in your files{suffix}", first, FILE_ERROR_TOAST_S)
            )
