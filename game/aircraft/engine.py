"""The engine's state, its power, and the propeller's speed from the balance of torque."""

import math
from typing import Literal

from msgspec.structs import replace

from game.aircraft.component_config import EngineConfig
from game.aircraft.engine_health import PARTIAL_FAILURE_WEAR, EngineHealth, EngineWarning
from game.aircraft.powerplant import Powerplant, compute_power_lapse
from game.common.controls import Controls
from game.common.math_utils import clamp_value, map_to_unit, move_toward
from game.common.units import TICK_S
from game.world.atmosphere import SEA_LEVEL_DENSITY_KG_M3

# "starved" has no fuel at the cylinders, "failed" is a scripted failure, "seized" follows abuse,
# and "damaged" follows an impact. Only a starved engine can be restarted.
StoppedEngineState = Literal["starved", "failed", "seized", "damaged"]
EngineState = Literal["running", StoppedEngineState]
ScriptedEngineState = Literal["running", "partial", "failed"]

SLOW_UPDATE_TICKS = 12
SLOW_UPDATE_S = SLOW_UPDATE_TICKS * TICK_S
SETTLE_STEP_COUNT, SETTLE_STEP_FRACTION = 40, 0.2  # The step is this fraction of rotor_time_s.
IDLE_FUEL_FLOW_FRACTION = 0.12

# The power rises at most in proportion to itself + SPOOL_OFFSET, so it is slowest to leave idle.
SPOOL_OFFSET = 0.25
SPOOL_GROWTH = math.log(1 + 0.9 / SPOOL_OFFSET)
SPOOL_LAG_FRACTION, MAX_SPOOL_LAG_S = 0.25, 0.4  # the time constant of a small change
MIN_TORQUE_SPEED = 0.5  # below this fraction of max_rpm, the engine's torque rises no further
IDLE_RECOVERY_GAIN = 1.5  # Below idle_rpm, each stroke draws a fuller charge.
GOVERNOR_GAIN, PITCH_RATE_PER_S = 5.0, 4.0
FEATHER_S = 3.0

# Multiples of the design speed at which a dead propeller stops, and at which it starts to turn.
WINDMILL_STOP_SPEED_RATIO, WINDMILL_START_SPEED_RATIO = 0.33, 0.8
SEIZED_FRICTION_TORQUE = 2.5
# The drag of a dead propeller / the drag at idle.
WINDMILLING_DRAG, STOPPED_DRAG, FEATHERED_DRAG = 1.25, 0.5, 0.1
FULL_WINDMILL_SPEED = 0.1  # fraction of max_rpm

STARTER_TORQUE, CRANKING_SPEED = 0.4, 0.11  # the torque falls to 0 at this fraction of max_rpm
PISTON_CRANK_S, TURBINE_CRANK_S = 1.5, 4.0
AIR_START_SPEED = 0.12  # fraction of max_rpm at which a windmilling engine fires


class Engine:
    """Every attribute is immutable, so `copy.copy` saves the state."""

    def __init__(self, config: EngineConfig, controls: Controls) -> None:
        """Start at the steady power for `controls`. `settle_rotor` finds the matching rpm."""
        self._config = config
        self.state: EngineState = "running"
        self.reverse = controls.reverse if config.reverse_n else 0.0
        self.spool = controls.throttle  # the throttle after the intake's or the turbine's lag
        self.power_limit = 1.0  # fraction of the commanded power left by a failure; 0 if stopped
        self.power_fraction = controls.throttle  # of the available power, that produces thrust
        self.drag_factor = 1.0  # the propeller's drag / its drag at idle
        self.rpm = config.idle_rpm + (config.max_rpm - config.idle_rpm) * controls.throttle
        self.feather = 0.0  # 0..1
        self.cranking_s = 0.0  # the time left in the current start attempt
        self._health = EngineHealth()
        self._warning: EngineWarning = "none"
        self._blade_load = 1.0
        self._tick_count = 0
        self._density_ratio = self._available_power = 1.0

    @property
    def running(self) -> bool:
        return self.state == "running"

    @property
    def warning(self) -> EngineWarning:
        return self._warning if self.state == "running" else "none"

    @property
    def fuel_flow_kg_per_s(self) -> float:
        load = max(self.spool, self.reverse)
        fraction = IDLE_FUEL_FLOW_FRACTION + (1 - IDLE_FUEL_FLOW_FRACTION) * load
        return self._config.burn_kg_per_h / 3600 * fraction * self.running

    def set_stopped(self, state: StoppedEngineState) -> None:
        """A permanent cause replaces "starved", and "damaged" replaces any other."""
        if self.state in ("running", "starved") or state == "damaged":
            self.state = state
            self.power_limit = self.power_fraction = self.reverse = 0.0

    def set_scripted_state(self, state: ScriptedEngineState) -> None:
        """Fail or repair the engine. This neither repairs an impact nor supplies fuel."""
        if state == "failed":
            self.set_stopped("failed")
            return
        wear = PARTIAL_FAILURE_WEAR if state == "partial" else 0.0
        self._health = replace(self._health, wear=wear)
        if self.state != "damaged":
            self.state = "running" if self._health.has_fuel else "starved"

    def set_fuel(self, fuel_kg: float) -> None:
        """Report the fuel in the tank. If this is never called, the fuel is unlimited."""
        flow_kg_per_s = self.fuel_flow_kg_per_s
        endurance_s = fuel_kg / flow_kg_per_s if flow_kg_per_s else math.inf if fuel_kg else 0.0
        self._health = replace(self._health, endurance_s=endurance_s)
        if not fuel_kg:
            self.set_stopped("starved")

    def settle_rotor(self, plant: Powerplant, forward_mps: float, density_kg_m3: float) -> None:
        """Bring the rpm and the blade pitch to their steady values."""
        self._update_available_power(plant, forward_mps, density_kg_m3)
        self._blade_load = plant.fine_stop
        for _ in range(SETTLE_STEP_COUNT):
            self._step_rotor(plant, forward_mps, SETTLE_STEP_FRACTION * plant.rotor_time_s)
        self.power_fraction = self.spool * self.power_limit

    def step_tick(
        self,
        plant: Powerplant,
        controls: Controls,
        forward_mps: float,
        density_kg_m3: float,
        load_g: float,
    ) -> None:
        """`load_g` is the load factor that acts on the fuel."""
        if self.state == "running":
            if self._config.reverse_n:
                self.reverse = controls.reverse
            if self.spool != controls.throttle:
                self._step_spool(plant.spool_s, controls.throttle)
        else:
            self._step_spool(plant.spool_s, 0.0)
            if controls.starter and not self.cranking_s and self.state in ("starved", "failed"):
                is_turbine = self._config.kind == "turboprop"
                self.cranking_s = TURBINE_CRANK_S if is_turbine else PISTON_CRANK_S
        if not self._tick_count % SLOW_UPDATE_TICKS:
            self._update_available_power(plant, forward_mps, density_kg_m3)
            self._update_health(plant, forward_mps, load_g)
            if self.state != "running" or self.feather or self.drag_factor != 1.0:
                self._update_restart()
                self._update_propeller_drag(plant)
        self._tick_count += 1
        self._step_rotor(plant, forward_mps, TICK_S)

    def _step_spool(self, spool_s: float, target: float) -> None:
        lag_s = min(SPOOL_LAG_FRACTION * spool_s, MAX_SPOOL_LAG_S)
        max_rate_per_s = SPOOL_GROWTH * (self.spool + SPOOL_OFFSET) / spool_s
        self.spool += min((target - self.spool) / lag_s, max_rate_per_s) * TICK_S
        if abs(target - self.spool) < 1e-6:
            self.spool = target

    def _step_rotor(self, plant: Powerplant, forward_mps: float, dt_s: float) -> None:
        """Integrate rotor_time_s × d(speed)/dt = engine torque - propeller torque."""
        max_rpm, density_ratio = self._config.max_rpm, self._density_ratio
        speed = self.rpm / max_rpm
        speed_ratio = forward_mps / plant.design_speed_mps if forward_mps > 0 else 0.0
        air_torque = plant.windmill_torque * speed_ratio * speed_ratio * (1 - self.feather)
        # Above max_rpm the torque is constant, so the power rises with the rpm.
        torque_speed = clamp_value(speed, MIN_TORQUE_SPEED, 1.0)
        if self.state == "running":
            load = (self.spool if self.spool > self.reverse else self.reverse) * self.power_limit
            drive_torque = load * self._available_power / torque_speed
            engine_torque = drive_torque + plant.idle_torque * (1 - load) * density_ratio
            if speed < plant.idle_speed:
                engine_torque += IDLE_RECOVERY_GAIN * (plant.idle_speed - speed)
        else:
            engine_torque = self._compute_stopped_torque(plant, speed)
        if plant.has_governor:
            balanced_load = engine_torque / density_ratio + air_torque
            target_load = balanced_load + GOVERNOR_GAIN * (speed - 1)
            target_load = clamp_value(target_load, plant.fine_stop, plant.coarse_stop)
            self._blade_load = move_toward(self._blade_load, target_load, PITCH_RATE_PER_S * dt_s)
        else:
            self._blade_load = plant.fine_stop
        net_torque = engine_torque - density_ratio * (self._blade_load * speed * speed - air_torque)
        new_speed = speed + net_torque * dt_s / plant.rotor_time_s
        self.rpm = new_speed * max_rpm if new_speed > 0 else 0.0

        if self.state == "running":
            # Power that accelerates the rotor produces no thrust.
            commanded = self.spool * self.power_limit
            delivered = commanded - net_torque * torque_speed / self._available_power
            self.power_fraction = clamp_value(delivered, 0.0, commanded)

    def _compute_stopped_torque(self, plant: Powerplant, speed: float) -> float:
        if self.state in ("seized", "damaged"):
            return -SEIZED_FRICTION_TORQUE
        # Compression holds a stationary piston engine far harder than friction slows a turning one.
        is_held = not speed and not self.cranking_s
        speed_ratio = WINDMILL_START_SPEED_RATIO if is_held else WINDMILL_STOP_SPEED_RATIO
        torque = -plant.windmill_torque * speed_ratio**2 * self._density_ratio
        if self.cranking_s:
            torque += STARTER_TORQUE * map_to_unit(speed, CRANKING_SPEED, 0.0)
        return torque

    def _update_available_power(
        self, plant: Powerplant, forward_mps: float, density_kg_m3: float
    ) -> None:
        if plant.is_realistic:
            self._density_ratio = density_kg_m3 / SEA_LEVEL_DENSITY_KG_M3
        else:
            self._density_ratio = 1.0
        power = compute_power_lapse(self._config, self._density_ratio)
        power *= plant.propeller.compute_speed_power_fraction(forward_mps)
        self._available_power = max(power, 1e-3)  # It is a divisor.

    def _update_health(self, plant: Powerplant, forward_mps: float, load_g: float) -> None:
        config, health = self._config, self._health
        if plant.is_realistic:
            heating = 0.0 if config.kind == "turboprop" else self.power_fraction
            speed_ratio = abs(forward_mps) / plant.design_speed_mps
            rpm_ratio = self.rpm / config.max_rpm
            health = health.apply_stress(SLOW_UPDATE_S, rpm_ratio, heating, speed_ratio, load_g)
        else:  # Discard any stress from before a change of model in flight.
            health = EngineHealth(endurance_s=health.endurance_s, wear=health.wear)
        self._health, self._warning = health, health.warning
        if health.wear >= 1:
            self.set_stopped("seized")
        elif not health.has_fuel:
            self.set_stopped("starved")
        elif self.state == "running":
            self.power_limit = health.compute_power_limit(self._tick_count * TICK_S)

    def _update_restart(self) -> None:
        was_cranking = self.cranking_s > 0
        self.cranking_s = max(self.cranking_s - SLOW_UPDATE_S, 0.0)
        if self.state != "starved" or self._health.starvation:
            return
        # A free turbine's propeller does not turn its compressor, so it needs the starter.
        is_windmilling = (
            self._config.kind != "turboprop" and self.rpm > AIR_START_SPEED * self._config.max_rpm
        )
        if is_windmilling or (was_cranking and not self.cranking_s):
            self.state, self.power_limit, self.cranking_s = "running", 1.0, 0.0

    def _update_propeller_drag(self, plant: Powerplant) -> None:
        is_running = self.state == "running"
        if plant.can_feather:
            self.feather = move_toward(self.feather, 1.0 - is_running, SLOW_UPDATE_S / FEATHER_S)
        drag = 1.0
        if not is_running:
            rotation = map_to_unit(self.rpm / self._config.max_rpm, 0.0, FULL_WINDMILL_SPEED)
            drag = STOPPED_DRAG + (WINDMILLING_DRAG - STOPPED_DRAG) * rotation
        self.drag_factor = drag + (FEATHERED_DRAG - drag) * self.feather
