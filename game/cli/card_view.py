"""`gravelbar run --watch` and `--screenshot`: draw a card's flight."""

import argparse

from game.app.app import App
from game.app.window import SCREENSHOT_OUTPUT
from game.common.outputs import check_distinct_outputs, check_output
from game.common.paths import expand_home
from game.gameplay.card_session import CardSession
from game.screens.card_viewer import CardViewerScreen
from game.screens.launch import launch_game
from game.sim.clock import MAX_FRAME_S
from game.storage.settings import SettingsStore

DEFAULT_SCREENSHOT_SIZE = (1280, 720)
# Particles, the camera and the loading of trees need the last seconds at a normal frame rate.
_SMOOTH_DURATION_S, _SMOOTH_FRAME_S = 4.0, 1 / 60
_FROZEN_FRAME_COUNT = 3


def show_card(session: CardSession, args: argparse.Namespace) -> int:
    """Fly `session` to its end, and return the exit code."""
    screenshot_path = args.screenshot and expand_home(args.screenshot)
    if screenshot_path:
        check_output(screenshot_path, SCREENSHOT_OUTPUT)
        if args.telemetry:
            check_distinct_outputs(screenshot_path, expand_home(args.telemetry))

    def create_screen(app: App) -> CardViewerScreen:
        return CardViewerScreen(app, session, args.camera or "chase", not args.no_hud)

    if args.watch:
        settings = SettingsStore(quality=args.quality, fullscreen=False if args.size else None)
        return launch_game(create_screen, settings, args.size, screenshot_path)

    # With no stored level, the app would measure one offscreen and store it.
    quality = args.quality or SettingsStore().current.quality or "high"
    settings = SettingsStore(
        quality=quality, render_scale=1.0, master_volume=0.0, head_tracking=False
    )
    with App(settings, args.size or DEFAULT_SCREENSHOT_SIZE, offscreen=True) as app:
        app.replace_screen_stack(create_screen(app))
        while not session.finished:
            is_near_end = session.card.seconds - session.snapshot.t < _SMOOTH_DURATION_S
            app.update_frame(_SMOOTH_FRAME_S if is_near_end else MAX_FRAME_S)
        for _ in range(_FROZEN_FRAME_COUNT):
            app.update_frame(0.0)
        app.window.save_screenshot(screenshot_path)
    return 0
