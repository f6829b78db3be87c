"""`gravelbar tunnel`: the wind tunnel."""

import argparse

from game.aircraft.aircraft_file import load_aircraft
from game.cli.aircraft_option import resolve_aircraft_option
from game.screens.launch import launch_game
from game.screens.wind_tunnel import TunnelScreen
from game.storage.settings import SettingsStore


def run_command(args: argparse.Namespace) -> int:
    reference = resolve_aircraft_option(args.aircraft)
    initial_aircraft = load_aircraft(reference) if reference else None
    return launch_game(lambda app: TunnelScreen(app, initial_aircraft), SettingsStore())
