"""`gravelbar replay`: play a replay."""

import argparse

from game.common.paths import expand_home
from game.storage.replays.files import read_replay


def run_command(args: argparse.Namespace) -> int:
    path = expand_home(args.file)
    replay = read_replay(path)

    # These imports are slow, so an invalid file is rejected first.
    from game.screens.launch import launch_game
    from game.screens.replay import ReplayScreen
    from game.storage.settings import SettingsStore

    return launch_game(
        lambda app: ReplayScreen(app, replay, on_exit=app.request_quit, path=path), SettingsStore()
    )
