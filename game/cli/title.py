"""`gravelbar`: the title screen."""

import argparse

from game.aircraft.aircraft_file import load_aircraft
from game.app.app import App, SceneScreen
from game.common.enums import DEFAULT_AIRCRAFT
from game.screens.launch import DEFAULT_SEED, launch_game
from game.screens.title import TitleScreen
from game.storage.records import consume_first_launch
from game.storage.settings import SettingsStore
from game.world.region_id import RegionId


def create_title_screen(app: App) -> SceneScreen:
    region = app.regions.load_region(RegionId(DEFAULT_SEED), load_aircraft(DEFAULT_AIRCRAFT))
    return TitleScreen(app, region, welcome=consume_first_launch())


def run_command(args: argparse.Namespace) -> int:
    return launch_game(create_title_screen, SettingsStore())
