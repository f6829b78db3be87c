"""The levels of the engine's and the propeller's sounds: running, failing, dead and starting."""

from collections.abc import Iterator

from game.aircraft.component_config import EngineConfig
from game.audio.engine_loops import (
    ROUGH_LOOP,
    STARTER_LOOP,
    WINDMILL_LOOP,
    EngineLoop,
    get_engine_loops,
    get_muffled_name,
)
from game.audio.propagation import Propagation
from game.audio.sound_level import SoundLevel, split_by_muffling
from game.common.math_utils import clamp_value, map_to_unit
from game.common.smoothing import smooth_toward
from game.sim.snapshot import Snapshot

MISFIRE_POWER_LOSSES = (
    0.85,
    0.5,
)  # the exhaust is silent above the first, and full below the other
ROUGH_GAINS = {"rough": 0.26, "sputter": 0.14, "overheat": 0.1}
# The turbine loop's playback rate, which is proportional to the gas generator's speed.
TURBINE_CRANKING_RATE, TURBINE_IDLE_RATE, TURBINE_FULL_RATE = 0.45, 0.66, 1.08
TURBINE_AUDIBLE_RATES = (0.12, 0.5)
TURBINE_RUNNING_LAG_S, TURBINE_COASTING_LAG_S = 0.3, 2.5
BACKFIRE_INTERVAL_S = 0.5


def list_engine_sound_names(engine: EngineConfig) -> list[str]:
    names = [loop.name for loop in get_engine_loops(engine)]
    other_names = [STARTER_LOOP.name, "backfire"]
    if engine.kind == "turboprop":
        other_names = ["turbine", "igniter"]
    return [
        *names,
        *map(get_muffled_name, names),
        ROUGH_LOOP.name,
        WINDMILL_LOOP.name,
        *other_names,
    ]


def compute_rpm_fraction(engine: EngineConfig, rpm: float) -> float:
    """Return 0 at `idle_rpm` and 1 at `max_rpm`."""
    return map_to_unit(rpm - engine.idle_rpm, 0.0, max(engine.max_rpm - engine.idle_rpm, 1.0))


def _compute_firing_fraction(snapshot: Snapshot) -> float:
    return (
        map_to_unit(snapshot.engine_power_loss, *MISFIRE_POWER_LOSSES) * snapshot.is_engine_running
    )


def _make_level(loop: EngineLoop, gain: float, rpm: float, propagation: Propagation) -> SoundLevel:
    rate = clamp_value(rpm / loop.rpm, 0.25, 3.0) * propagation.doppler_factor
    return SoundLevel(loop.name, gain * propagation.gain, rate, "engine")


class EngineSound:
    def __init__(self, engine: EngineConfig) -> None:
        self._engine, self._loops = engine, get_engine_loops(engine)
        self._is_turbine = engine.kind == "turboprop"
        self._turbine_rate: float | None = None
        self._was_firing = True
        self._backfire_age_s = BACKFIRE_INTERVAL_S

    def iter_loops(
        self, dt_s: float, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        rpm, firing = snapshot.rpm, _compute_firing_fraction(snapshot)
        load = max(
            snapshot.engine_spool if self._is_turbine else snapshot.throttle, snapshot.reverse
        )
        load *= 1 - snapshot.engine_power_loss
        startup_gain = map_to_unit(rpm, 0.0, 0.7 * self._engine.idle_rpm)
        rpm_fraction = compute_rpm_fraction(self._engine, rpm)
        if gain := firing * startup_gain * (0.2 + 0.17 * rpm_fraction + 0.17 * load):
            for loop, loop_gain in zip(
                self._loops, self._loops.compute_gains(rpm, load), strict=True
            ):
                if loop_gain:
                    level = _make_level(loop, gain * loop_gain, rpm, propagation)
                    yield from split_by_muffling(level, propagation)
            if rough_gain := ROUGH_GAINS.get(snapshot.engine_warning):
                yield _make_level(ROUGH_LOOP, rough_gain * (0.5 + 0.5 * load), rpm, propagation)
        if rpm and firing < 1:
            gain = (1 - firing) * (0.1 * map_to_unit(rpm, 0.0, 400.0) + 0.08 * rpm_fraction)
            yield _make_level(WINDMILL_LOOP, gain, rpm, propagation)
        if self._is_turbine:
            yield from self._iter_turbine_loops(dt_s, snapshot, load, propagation)
        elif snapshot.is_cranking:
            yield _make_level(STARTER_LOOP, 0.2, clamp_value(rpm, 150.0, 300.0), propagation)

    def iter_one_shots(
        self, dt_s: float, snapshot: Snapshot, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        """Unburnt fuel in a piston engine's exhaust ignites when the cylinders fire again."""
        is_firing = _compute_firing_fraction(snapshot) > 0.5
        has_resumed, self._was_firing = is_firing and not self._was_firing, is_firing
        self._backfire_age_s += dt_s
        if has_resumed and not self._is_turbine and self._backfire_age_s >= BACKFIRE_INTERVAL_S:
            self._backfire_age_s = 0.0
            rate = 0.85 + 0.3 * (snapshot.t * 7.3 % 1.0) - 0.15 * propagation.muffling
            yield SoundLevel("backfire", 0.3 * propagation.gain, rate, "engine")

    def _iter_turbine_loops(
        self, dt_s: float, snapshot: Snapshot, load: float, propagation: Propagation
    ) -> Iterator[SoundLevel]:
        """The gas generator has its own shaft, whose speed follows `load`, not the rpm."""
        target_rate, lag_s = TURBINE_CRANKING_RATE * snapshot.is_cranking, TURBINE_COASTING_LAG_S
        if snapshot.is_engine_running and snapshot.rpm:
            target_rate = TURBINE_IDLE_RATE + (TURBINE_FULL_RATE - TURBINE_IDLE_RATE) * load
            lag_s = TURBINE_RUNNING_LAG_S
        elif snapshot.crashed:
            lag_s = TURBINE_RUNNING_LAG_S
        rate = target_rate if self._turbine_rate is None else self._turbine_rate
        self._turbine_rate = rate = smooth_toward(rate, target_rate, dt_s, lag_s)
        gain = propagation.gain * (0.05 - 0.036 * propagation.muffling)
        if audible_gain := gain * map_to_unit(rate, *TURBINE_AUDIBLE_RATES):
            yield SoundLevel("turbine", audible_gain, rate * propagation.doppler_factor, "engine")
        if snapshot.is_cranking:
            yield SoundLevel("igniter", 0.16 * propagation.gain, 1.0, "engine")
