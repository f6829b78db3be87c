"""The loops that are crossfaded into an engine's sound. tools/sounds synthesises each one."""

import math
from typing import NamedTuple

from game.aircraft.component_config import EngineConfig
from game.common.math_utils import map_to_unit


class EngineLoop(NamedTuple):
    name: str
    rpm: float  # propeller speed; a multiple of 30, so that the loop has whole cycles
    load: float


class EngineLoopSet(NamedTuple):
    idle: EngineLoop
    middle: EngineLoop
    coast: EngineLoop
    full: EngineLoop

    def compute_gains(self, rpm: float, load: float) -> tuple[float, float, float, float]:
        """Return each loop's gain. The squares sum to 1, for a constant-power crossfade."""
        idle_blend = map_to_unit(rpm, self.idle.rpm * 1.1, self.middle.rpm * 0.9)
        full_blend = map_to_unit(rpm, self.middle.rpm * 1.05, self.full.rpm * 0.9)
        load_blend = map_to_unit(load, 0.05, 0.4)
        powers = (
            1.0 - idle_blend,
            idle_blend * load_blend * (1.0 - full_blend),
            idle_blend * (1.0 - load_blend),
            idle_blend * load_blend * full_blend,
        )
        idle, middle, coast, full = map(math.sqrt, powers)
        return idle, middle, coast, full


def _make_loop_set(kind: str, idle_rpm: int, middle_rpm: int, full_rpm: int) -> EngineLoopSet:
    return EngineLoopSet(
        EngineLoop(f"{kind}_idle", idle_rpm, 0.1),
        EngineLoop(f"{kind}_middle", middle_rpm, 0.55),
        EngineLoop(f"{kind}_coast", middle_rpm, 0.0),
        EngineLoop(f"{kind}_full", full_rpm, 1.0),
    )


ENGINE_LOOPS = {
    "piston": _make_loop_set("piston", 720, 1500, 2520),
    "flat_six": _make_loop_set("flat_six", 720, 1680, 2760),
    "radial": _make_loop_set("radial", 600, 1320, 2190),
    "turboprop": _make_loop_set("turboprop", 1080, 1560, 1980),
}
ROUGH_LOOP = EngineLoop("engine_rough", 2100, 0.5)
WINDMILL_LOOP = EngineLoop("windmill", 720, 0.0)
STARTER_LOOP = EngineLoop("starter", 210, 0.0)


def get_engine_loops(engine: EngineConfig) -> EngineLoopSet:
    is_flat_six = engine.kind == "piston" and engine.cylinders >= 6
    return ENGINE_LOOPS["flat_six" if is_flat_six else engine.kind]


def get_muffled_name(name: str) -> str:
    """Return the name of the low-pass variant, used in the cockpit and at a distance."""
    return f"{name}_muffled"
