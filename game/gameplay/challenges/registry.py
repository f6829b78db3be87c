"""All challenges. The keys of `CHALLENGES` are stored in record directory names."""

from collections.abc import Callable
from typing import NamedTuple

from game.autopilot.flight_envelope import FlightEnvelope
from game.common.enums import GearKind
from game.gameplay.challenges import closing_pass, engine_out, site_run, spot_landing
from game.gameplay.challenges.canyon_race import CanyonRace, compute_race_thresholds
from game.gameplay.challenges.medals import MedalThresholds, Metric
from game.gameplay.challenges.short_field import (
    TITLE,
    ShortFieldContest,
    compute_contest_thresholds,
)
from game.gameplay.checkpoint_run import CheckpointRun
from game.gameplay.exercise import Exercise
from game.gameplay.flight_config import RetryPolicy
from game.world.region import Region


class Challenge(NamedTuple):
    name: str
    summary: str
    rules: tuple[str, ...]
    metric: Metric
    create_exercise: Callable[[Region, FlightEnvelope], Exercise]
    compute_thresholds: Callable[[Region, FlightEnvelope], MedalThresholds]
    retry: RetryPolicy = "restart"
    is_model_independent: bool = False  # whether its course is the same in both flight models
    attempt_count: int = 1  # the best attempt counts
    gear: GearKind = "wheels"  # which the exercise fits to the aircraft


_LANDING_PENALTY_RULE = (
    f"Each point that the landing loses adds {site_run.PENALTY_S_PER_POINT:g} s."
)

CHALLENGES = {
    "checkpoint_run": Challenge(
        "Checkpoint run",
        "Take off, follow the rings through the valleys, and land.",
        (
            "Take off, fly through every ring, then land and stop on the strip at the end.",
            "Rings, time and the landing all earn points. A medal takes every ring.",
        ),
        "points",
        lambda region, envelope: CheckpointRun(region, envelope.aircraft, 0, envelope.model),
        lambda region, envelope: MedalThresholds(950, 870, 650),
        retry="practice",
        is_model_independent=True,
    ),
    "canyon_race": Challenge(
        "Canyon race",
        "Low and fast through tight gates, down a winding river.",
        (
            "You start in the air, with the clock running. One missed gate ends the race.",
            "Speed widens every turn: {air_brake} into a tight bend is quicker than missing it.",
        ),
        "seconds",
        CanyonRace,
        compute_race_thresholds,
        retry="none",
    ),
    "engine_out": Challenge(
        "Engine out",
        "The tank is dry. Glide to the strip and land well.",
        (
            "You have height to spare, and no way to win it back. The landing's score counts.",
            "Spend height with {flaps_down} and {air_brake}, and keep some speed for the flare.",
        ),
        "points",
        engine_out.EngineOut,
        lambda region, envelope: engine_out.THRESHOLDS[envelope.model],
    ),
    "spot_landing": Challenge(
        "Spot landing",
        "Turn in, and put the wheels on the mark.",
        (
            "Fly through both rings, touch down nearest the mark, and stop on the strip.",
            "The first touch is measured. A firm arrival or a bounce adds to the distance.",
        ),
        "metres",
        spot_landing.SpotLanding,
        lambda region, envelope: spot_landing.THRESHOLDS,
    ),
    "short_field": Challenge(
        TITLE,
        "The Valdez rules: shortest off plus shortest on, best of three.",
        (
            "Take off from the line, fly round the circuit, then land past the line and stop.",
            "Both distances, from the line to the main wheels, are added. Touching short is void.",
            "The circuit is not scored: once airborne, {retry_approach} skips to final.",
        ),
        "metres",
        ShortFieldContest,
        compute_contest_thresholds,
        attempt_count=3,
    ),
    "closing_pass": Challenge(
        closing_pass.TITLE,
        "The cloud is coming down. Get through, or turn back.",
        (
            "Race up the valley and over the pass before the cloud closes it.",
            f"A missed ring adds {closing_pass.MISS_PENALTY_S:g} s. Each second in cloud adds "
            f"{closing_pass.CLOUD_PENALTY_RATIO:g} s, and {closing_pass.MAX_CLOUD_S:g} s in it "
            "ends the run.",
            "If you will not make it, turn back. That earns no medal, but it is no failure.",
        ),
        "seconds",
        closing_pass.ClosingPass,
        closing_pass.compute_pass_thresholds,
        retry="none",
    ),
    "small_lake": Challenge(
        site_run.LAKE_TITLE,
        "On floats: over the trees, down, and alongside the dock.",
        (
            "Land between the buoys, and tie up at the dock. The clock stops at the knot.",
            _LANDING_PENALTY_RULE,
            "Fast taxiing saves time, but floats have no brakes, and the dock does not give.",
        ),
        "seconds",
        site_run.create_lake_run,
        lambda region, envelope: site_run.create_lake_run(region, envelope).compute_thresholds(),
        gear="floats",
    ),
    "high_snowfield": Challenge(
        site_run.SNOWFIELD_TITLE,
        "On skis: in uphill, stop, and out downhill.",
        (
            "Land uphill, stop across the slope, and take off again. The clock stops in the air.",
            _LANDING_PENALTY_RULE,
            "Turning early saves time, and leaves less snow to take off from.",
        ),
        "seconds",
        site_run.create_snowfield_run,
        lambda region, envelope: site_run.create_snowfield_run(
            region, envelope
        ).compute_thresholds(),
        gear="skis",
    ),
}
