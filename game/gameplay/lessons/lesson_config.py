"""The schema of a lesson file. Positions are coordinates in a `PatternFrame`."""

import itertools
import math
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from game.common.paths import get_asset_directory
from game.common.toml_schema import read_struct

MIN_RING_SPACING_M = 20.0
# For each gear: a pattern that the step kinds must match, and its description.
_STEP_ORDERS = {
    "wheels": (
        r"((arch |stop )*take_off )?(ring )+(turn_back (ring )*)?(land )?",
        "arch or stop, take_off, ring, turn_back, ring, land",
    ),
    "floats": (
        r"((cast_off )?(line_up )?(plane )?take_off )?(ring )+(land (park )?)?",
        "cast_off, line_up, plane, take_off, ring, land, park",
    ),
    "skis": (r"(ring )+(land (park (leave )?)?)?", "ring, land, park, leave"),
}

Metres = Annotated[float, Meta(ge=-5000, le=5000)]
Height = Annotated[float, Meta(ge=0, le=2000)]
LessonText = Annotated[str, Meta(min_length=1, max_length=400)]
WindSpeed = Annotated[float, Meta(ge=0, le=15)]


class LessonPoint(msgspec.Struct, frozen=True, kw_only=True):
    ahead_m: Metres = 0.0  # from the threshold, in the landing direction
    right_m: Metres = 0.0
    height_m: Height | None = None  # above the threshold; None is on the glide path
    heading_deg: Annotated[float, Meta(ge=-360, le=360)] = 0.0
    slow: bool = False  # at approach speed
    flaps: Literal["any", "up", "down"] = "any"


class LessonStep(LessonPoint, frozen=True, kw_only=True, rename={"min_score": "least_score"}):
    kind: Literal[
        "arch",
        "stop",
        "cast_off",
        "line_up",
        "plane",
        "take_off",
        "ring",
        "turn_back",
        "land",
        "park",
        "leave",
    ]
    goal: LessonText
    prompt: LessonText
    praise: str = ""
    radius_m: Annotated[float, Meta(ge=3, le=100)] = 24.0
    min_score: Annotated[int, Meta(ge=0, le=100)] = 35  # minimum landing score

    @property
    def has_ring(self) -> bool:
        return self.kind in ("ring", "turn_back")


class LessonWind(msgspec.Struct, frozen=True):
    from_deg: Annotated[float, Meta(ge=-360, le=360)] = 0.0  # 0 is a headwind on final
    speed_mps: WindSpeed = 0.0
    gust_mps: WindSpeed = 0.0


class LessonLowering(msgspec.Struct, frozen=True):
    """The cloud base descends to the threshold's elevation within half of `radius_m`."""

    ahead_m: Metres
    right_m: Metres = 0.0
    radius_m: Annotated[float, Meta(ge=500, le=20_000)] = 2500.0
    seconds: Annotated[float, Meta(ge=1, le=3600)] = 60.0


class LessonWeather(msgspec.Struct, frozen=True):
    """A solid overcast."""

    base_height_m: Height  # above the threshold
    visibility_m: Annotated[float, Meta(ge=500, le=200_000)] | None = None
    lowering: LessonLowering | None = None


class LessonConfig(msgspec.Struct, frozen=True, rename={"steps": "step"}):
    name: LessonText
    summary: LessonText
    briefing: Annotated[tuple[LessonText, ...], Meta(max_length=6)]
    steps: Annotated[tuple[LessonStep, ...], Meta(min_length=1, max_length=40)]
    start: LessonPoint = LessonPoint()
    strip_length_m: tuple[Height, Height] = (340.0, 2000.0)
    wind: LessonWind = LessonWind()
    weather: LessonWeather | None = None
    hour: Annotated[float, Meta(ge=5, le=21)] = 17.0
    gear: Literal["wheels", "floats", "skis"] = "wheels"

    @property
    def starts_airborne(self) -> bool:
        return self.steps[0].kind in ("ring", "land")

    def __post_init__(self) -> None:
        kinds = " ".join(step.kind for step in self.steps) + " "
        pattern, order = _STEP_ORDERS[self.gear]
        if not re.fullmatch(pattern, kinds):
            raise ValueError(
                f"the step kinds must be in the order {order} for gear = {self.gear!r}, "
                f"with at least one ring; found {', '.join(kinds.split())}"
            )
        rings = [step for step in self.steps if step.has_ring]
        for previous, ring in itertools.pairwise([self.start, *rings]):
            distance_m = math.hypot(
                ring.ahead_m - previous.ahead_m, ring.right_m - previous.right_m
            )
            if distance_m < MIN_RING_SPACING_M:
                raise ValueError(
                    f"the ring at ahead_m = {ring.ahead_m:g} is {distance_m:g} m from the previous "
                    f"ring or the start; the minimum is {MIN_RING_SPACING_M:g} m"
                )


def list_lesson_files() -> dict[str, Path]:
    """Return paths by key, in order. Keys omit the number prefix, so renumbering is safe."""
    paths = sorted(
        (get_asset_directory("config") / "lessons").glob("*.toml"),
        key=lambda path: re.sub(r"^\d+", lambda number: number[0].zfill(9), path.name),
    )
    return {re.sub(r"^\d+-", "", path.stem): path for path in paths}


def load_lesson(key: str) -> LessonConfig:
    return read_struct(list_lesson_files()[key], LessonConfig)
