"""`gravelbar fly`: start the checkpoint run, skipping the menus."""

import argparse
import contextlib
import math

from msgspec.structs import replace

from game.aircraft.aircraft_file import Aircraft, is_aircraft_path, load_aircraft
from game.aircraft.gear_fitting import fit_gear
from game.app.app import App
from game.app.player_controller import create_flight
from game.app.window import SCREENSHOT_OUTPUT
from game.cli.aircraft_option import resolve_aircraft_option
from game.common.enums import DEFAULT_AIRCRAFT
from game.common.outputs import check_distinct_outputs, check_output
from game.common.paths import expand_home
from game.gameplay.challenges.rules import ChallengeSetup
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.gameplay.course import get_course
from game.gameplay.flight_config import FlightConfig
from game.gameplay.free_flight_plan import create_free_flight_config, list_start_sites
from game.gameplay.weather_choice import WeatherChoice
from game.screens.challenges.flight import ChallengeMode
from game.screens.flight import FlightMode, FlightScreen
from game.screens.launch import DEFAULT_SEED, launch_game
from game.sim.initial_conditions import make_runway_start
from game.sim.telemetry import TelemetryWriter
from game.storage.settings import SettingsStore
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.region import Region
from game.world.region_id import RegionId
from game.world.season import DEFAULT_SEASON


def _choose_weather(region: Region, args: argparse.Namespace) -> WeatherChoice:
    season = args.season or DEFAULT_SEASON
    return WeatherChoice(args.weather or "clear", season, args.hour, seed=region.seed)


def _create_environment(region: Region, args: argparse.Namespace) -> Environment | None:
    """Return None if no option changes the conditions."""
    if args.weather is None and args.hour is None and args.season is None:
        return None
    course = get_course(region, 0)
    heading_deg = make_runway_start(course.departure, corridor=course.outbound).heading_deg
    return _choose_weather(region, args).create_environment(region, course.departure, heading_deg)


def _create_site_config(
    region: Region, aircraft: Aircraft, args: argparse.Namespace
) -> FlightConfig:
    """The checkpoint run is between strips, so other gear starts a free flight."""
    weather = _choose_weather(region, args)
    site = list_start_sites(region, args.gear, weather.season)[0]
    fitted = fit_gear(aircraft, args.gear)
    config = create_free_flight_config(region, fitted, "empty", site, "strip", weather)
    return replace(config, autopilot=args.autopilot)


def run_command(args: argparse.Namespace) -> int:
    aircraft_reference = resolve_aircraft_option(args.aircraft) or DEFAULT_AIRCRAFT
    aircraft = load_aircraft(aircraft_reference)
    screenshot_path = args.screenshot and expand_home(args.screenshot)
    telemetry_path = args.telemetry and expand_home(args.telemetry)
    if screenshot_path:
        check_output(screenshot_path, SCREENSHOT_OUTPUT)
        if telemetry_path:
            check_distinct_outputs(screenshot_path, telemetry_path)
    settings = SettingsStore(
        model=args.model,
        quality=args.quality,
        vsync=False if args.no_vsync else None,
        fullscreen=False if args.size else None,
    )
    time_limit_s = math.inf if args.seconds is None else args.seconds

    with (
        TelemetryWriter(telemetry_path) if telemetry_path else contextlib.nullcontext() as telemetry
    ):

        def create_first_screen(app: App) -> FlightScreen:
            region = app.regions.load_region(
                RegionId(DEFAULT_SEED if args.seed is None else args.seed), aircraft
            )
            mode = FlightMode()
            if args.gear not in (None, "wheels"):
                config = _create_site_config(region, aircraft, args)
            # No records: a file's name may not be unique, and other conditions are not comparable.
            elif (environment := _create_environment(region, args)) or is_aircraft_path(
                aircraft_reference
            ):
                config = replace(
                    create_checkpoint_config(
                        region, aircraft, 0, environment or DEFAULT_ENVIRONMENT
                    ),
                    autopilot=args.autopilot,
                )
            else:
                mode = ChallengeMode(app, ChallengeSetup(region, aircraft, "checkpoint_run"))
                config = mode.rules.create_config(settings.current.model, args.autopilot)
            flight = create_flight(app, config, mode.rules, telemetry, time_limit_s)
            return FlightScreen(app, flight, mode)

        return launch_game(create_first_screen, settings, args.size, screenshot_path)
