"""The aircraft simulation: each tick takes Controls and produces a Snapshot and events."""

import copy
import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from game.aircraft.actuators import Actuators
from game.aircraft.aircraft_file import Aircraft
from game.aircraft.engine import Engine, ScriptedEngineState
from game.aircraft.forces import Airflow, Force, sum_forces
from game.aircraft.icing import accumulate_ice
from game.aircraft.mass_distribution import CENTRED, Load, compute_mass_distribution
from game.aircraft.model_factory import create_flight_model, create_systems
from game.aircraft.pitot import compute_indicated_airspeed_mps
from game.aircraft.powerplant_factory import get_powerplant
from game.aircraft.structural_parts import PRIMARY_PARTS_MASK
from game.aircraft.structure import Structure
from game.common.controls import Controls
from game.common.coordinates import ZERO, Vector
from game.common.enums import FlightModelName
from game.common.math_utils import map_to_unit
from game.common.units import GRAVITY_MPS2, TICKS_PER_S
from game.physics.airframe import Airframe, SavedAirframe
from game.physics.debris_field import DebrisField
from game.physics.gear.tyre import measure_ground_plane
from game.physics.wreck import WreckPhysics
from game.sim.contact_events import ContactEventDetector, ContactEventState
from game.sim.dirt import DIRT_INTERVAL_TICKS, Dirt, accumulate_dirt
from game.sim.events import FLIP_CAUSES, Crash, Event
from game.sim.gear_selector import GearSelector, create_gear_selector
from game.sim.initial_conditions import InitialConditions, compute_initial_pose, settle_suspension
from game.sim.landing_light import LANDING_LIGHT_INTERVAL_TICKS, LandingLight
from game.sim.seaplane import Seaplane, SeaplaneState
from game.sim.skiplane import get_ski_paddle, prepare_skis
from game.sim.snapshot import Snapshot, compute_motion_fields
from game.world.atmosphere import compute_air_density_kg_m3
from game.world.environment import DEFAULT_ENVIRONMENT, Environment
from game.world.ground import Ground
from game.world.terrain import MAX_OBSTACLE_HEIGHT_M, Terrain
from game.world.weather.weather import WeatherSample

GROUNDED_FADE_S = (0.3, 0.02)  # since a wheel last touched
PARKING_RELEASE_THROTTLE = 0.05
# On a cliff, a wing tip can touch with the centre this many bounding radii from the ground plane.
BOUNDING_RADIUS_MARGIN = 1.5
WEATHER_INTERVAL_TICKS = 30


class SavedFlight(NamedTuple):
    """The state from which a Simulation can resume. It is valid only before a crash."""

    tick_count: int
    mass_kg: float
    fuel_kg: float | None
    loads: tuple[Load, ...]
    controls: Controls
    parking_brake: bool
    near_ground: bool
    actuators: Actuators
    engine: Engine
    structure: Structure
    airframe: SavedAirframe
    contact_events: ContactEventState
    dirt: Dirt
    landing_light: LandingLight
    weather: WeatherSample
    sea_level_temperature_c: float
    ice: float
    gear_selector: GearSelector | None
    seaplane: SeaplaneState | None


class Simulation:
    def __init__(
        self,
        aircraft: Aircraft,
        terrain: Terrain,
        start: InitialConditions,
        model: FlightModelName = "arcade",
        environment: Environment = DEFAULT_ENVIRONMENT,
        mass_kg: float | None = None,
        fuel_kg: float | None = None,
        propeller_torque: bool = False,
        loads: tuple[Load, ...] = (),
    ) -> None:
        """`mass_kg` includes `fuel_kg` and `loads`. If `fuel_kg` is None, fuel is not simulated."""
        self.aircraft, self.terrain, self.model = aircraft, terrain, model
        self.environment = environment
        self.ground = ground = Ground(terrain, environment.season)
        load_kg = sum(load.mass_kg for load in loads)
        self.mass_kg = mass_kg or aircraft.mass.compute_total_kg(fuel_kg or 0.0, load_kg)
        self.fuel_kg, self._loads = fuel_kg, loads
        self.tick_count = 0
        self.forces: list[Force] = []  # of the latest tick, in body axes
        self.crash: Crash | None = None
        self.actuators, self.engine = create_systems(aircraft, model, start.controls)
        self.structure = Structure(aircraft, is_armed=model == "realistic")
        self.airframe = Airframe(
            aircraft,
            self.mass_kg,
            *compute_initial_pose(start, aircraft, terrain, self.environment.wind),
        )
        self._distribute_mass()
        self._flight_model = create_flight_model(aircraft, model, self.mass_kg, propeller_torque)
        self._powerplant = get_powerplant(aircraft, model)
        self._controls, self._parking_brake = start.controls, start.parking_brake
        # The latest position near the ground. Only _take_snapshot samples the surface there.
        self._surface_position: Vector = (start.east_m, start.north_m, 0.0)
        self._wreck: WreckPhysics | None = None
        self._debris: DebrisField | None = None
        self._snapshot: Snapshot | None = None
        self._near_ground = start.height_m is None
        self._load_g = 1.0
        self._landing_light = LandingLight()
        self._dirt, self._ice = Dirt(), 0.0
        self._update_weather()
        surface = ground.get_surface(start.east_m, start.north_m)
        self._set_gear(create_gear_selector(aircraft.gear_kind, start.controls, surface.name))
        self._seaplane = None
        if aircraft.fitted_floats:
            self._seaplane = Seaplane(self.airframe, ground, environment, start, self.mass_kg)
        self._has_skis = aircraft.fitted_skis is not None
        if self._near_ground:
            if self._has_skis:
                prepare_skis(self.airframe, Controls(), 0.0, is_parked=True)
            settle_suspension(self.airframe, ground, start)
        self._detector = ContactEventDetector(self.airframe, ground, is_standing=self._near_ground)
        self._update_airflow()
        self._update_landing_light()
        self.engine.settle_rotor(self._powerplant, self.air.u, self.air.density_kg_m3)

    @property
    def t(self) -> float:
        return self.tick_count / TICKS_PER_S

    @property
    def stall(self) -> float:
        return 0.0 if self._wreck else self._flight_model.stall

    def step_tick(self, controls: Controls) -> Sequence[Event]:
        if self.fuel_kg is not None and self.tick_count % TICKS_PER_S == 0:
            self._burn_fuel_for_one_second(self.fuel_kg)
        self._update_parking_brake(controls)
        if controls.landing_light and not self._controls.landing_light:
            self._landing_light = self._landing_light.toggle_switch()
        elif self.tick_count % LANDING_LIGHT_INTERVAL_TICKS == 0:
            self._update_landing_light()
        if self._gear_selector:
            self._set_gear(self._gear_selector.apply_controls(controls, self._controls))
        self._controls = controls
        self.actuators.step_tick(controls)
        structure = self.structure
        if structure.damage:
            structure.restrict_flaps(self.actuators)
        fuel_load_g = 1.0 if self.air.grounded else self._load_g
        self.engine.step_tick(
            self._powerplant, controls, self.air.u, self.air.density_kg_m3, fuel_load_g
        )
        events: list[Event] = []
        if not self._wreck:
            self.forces = self._flight_model.compute_forces(
                self.air, controls, self.actuators, self.engine
            )
            if structure.damage:
                self.forces = structure.degrade_forces(self.forces)
                if structure.failed_parts & PRIMARY_PARTS_MASK:
                    self._debris = self._debris or DebrisField(self.airframe, self.ground)
                    self._debris.shed_failed_parts(structure.failed_parts, self._detector.hull)
            force_n, torque_nm = sum_forces(self.forces)
            self._load_g = force_n[2] / (self.mass_kg * GRAVITY_MPS2)
            events = self._update_contacts(controls)
            if self.model == "realistic":
                events += structure.step_tick(self.t, self.air, self._load_g, self.actuators)
            if events:
                events = self._apply_damage_events(events)
            self.airframe.apply_force(force_n, torque_nm)
        if self._wreck:
            self._wreck.step_tick(self._wind_mps)
        elif self._debris:
            self._debris.prepare_tick(self._wind_mps)
            self.airframe.step_tick()
            self._debris.read_poses()
        else:
            self.airframe.step_tick()
        self.tick_count += 1
        if self.tick_count % WEATHER_INTERVAL_TICKS == 0:
            self._update_weather()
            if self._ice or self.weather.in_cloud:
                self._update_ice()
        self._update_airflow()
        return events

    def save_state(self) -> SavedFlight:
        return SavedFlight(
            self.tick_count,
            self.mass_kg,
            self.fuel_kg,
            self._loads,
            copy.copy(self._controls),
            self._parking_brake,
            self._near_ground,
            copy.copy(self.actuators),
            copy.copy(self.engine),
            copy.copy(self.structure),
            self.airframe.save_state(),
            self._detector.save_state(),
            self._dirt,
            self._landing_light,
            self.weather,
            self._sea_level_temperature_c,
            self._ice,
            self._gear_selector,
            self._seaplane.save_state() if self._seaplane else None,
        )

    def restore_state(self, saved: SavedFlight) -> None:
        """Resume from `saved`. The current flight model is kept."""
        self.tick_count = saved.tick_count
        self.fuel_kg, self._loads = saved.fuel_kg, saved.loads
        self._near_ground, self._dirt = saved.near_ground, saved.dirt
        self._landing_light = saved.landing_light
        self.weather, self._sea_level_temperature_c = saved.weather, saved.sea_level_temperature_c
        self.ground.wetness = saved.weather.wetness
        self.set_ice(saved.ice)
        self._controls, self._parking_brake = saved.controls, saved.parking_brake
        self.actuators, self.engine = copy.copy(saved.actuators), copy.copy(saved.engine)
        self.actuators.trim_enabled = self.model == "realistic"
        self.structure = copy.copy(saved.structure)
        self.airframe = Airframe.from_saved(self.aircraft, saved.airframe)
        self._set_gear(saved.gear_selector)
        if self._seaplane and saved.seaplane:
            self._seaplane.restore_state(self.airframe, saved.seaplane)
        self._detector = ContactEventDetector(self.airframe, self.ground)
        self._detector.restore_state(saved.contact_events)
        self.crash = self._wreck = self._debris = None
        self.set_mass(saved.mass_kg)
        if self.model == "arcade":  # `saved` may have the damage of a Realistic flight.
            self.set_model(self.model)
        self._update_airflow()

    def set_mass(self, mass_kg: float) -> None:
        self.mass_kg = mass_kg
        self._distribute_mass()
        self._flight_model.set_mass(mass_kg)

    def release_load(self) -> None:
        """Remove the last of the loads."""
        released_kg, self._loads = self._loads[-1].mass_kg, self._loads[:-1]
        self.set_mass(self.mass_kg - released_kg)

    def _distribute_mass(self) -> None:
        distribution = CENTRED  # Arcade has no centre-of-gravity effect.
        if self.model == "realistic":
            distribution = compute_mass_distribution(
                self.aircraft.balance, self.mass_kg, self.fuel_kg or 0.0, self._loads
            )
        self.airframe.set_mass(self.mass_kg, distribution)
        self._cg_forward_m, self._snapshot = distribution.cg_m[1], None

    def set_model(self, model: FlightModelName, propeller_torque: bool = False) -> None:
        is_changed = model != self.model
        self.model, self.actuators.trim_enabled = model, model == "realistic"
        if model == "arcade":  # Arcade has no damage, and may hand over far past the limits.
            self.structure = Structure(self.aircraft, is_armed=False)
            if self._debris and not self._wreck:
                self._debris.remove_bodies()
                self._detector.hull.set_boxes(self.aircraft.hull)
                self._debris = self._snapshot = None
        self._powerplant = get_powerplant(self.aircraft, model)
        if is_changed:
            self._distribute_mass()
        self._flight_model = create_flight_model(
            self.aircraft, model, self.mass_kg, propeller_torque
        )
        self.set_ice(self._ice)

    def set_ice(self, ice: float) -> None:
        """Arcade has no ice."""
        self._ice, self._snapshot = ice if self.model == "realistic" else 0.0, None
        self._flight_model.set_ice(self._ice)

    def _update_ice(self) -> None:
        dt_s = WEATHER_INTERVAL_TICKS / TICKS_PER_S
        self.set_ice(accumulate_ice(self._ice, self.weather, abs(self.air.u), dt_s))

    def set_engine_state(self, state: ScriptedEngineState) -> None:
        """Apply a scripted failure or repair, which the starter cannot undo."""
        self.engine.set_scripted_state(state)
        self._snapshot = None

    def _burn_fuel_for_one_second(self, fuel_kg: float) -> None:
        burnt_kg = min(self.engine.fuel_flow_kg_per_s, fuel_kg)
        self.fuel_kg = fuel_kg - burnt_kg
        self.set_mass(self.mass_kg - burnt_kg)
        self.engine.set_fuel(self.fuel_kg)

    def _update_parking_brake(self, controls: Controls) -> None:
        previous = self._controls
        if controls.park and not previous.park:
            self._parking_brake = not self._parking_brake
        elif controls.throttle > previous.throttle and controls.throttle > PARKING_RELEASE_THROTTLE:
            self._parking_brake = False

    def _set_gear(self, selector: GearSelector | None) -> None:
        self._gear_selector = selector
        for contact in self.airframe.contacts:
            contact.gear_extension = selector.extension if selector else 0.0

    def _update_landing_light(self) -> None:
        self._landing_light = self._landing_light.apply_automatic_switch(
            self.environment, self.t, self.air.agl_m
        )

    def _update_contacts(self, controls: Controls) -> list[Event]:
        airframe, detector, t = self.airframe, self._detector, self.t
        range_m = detector.hull.bounding_radius_m * BOUNDING_RADIUS_MARGIN
        was_near_ground, self._near_ground = self._near_ground, self._height_m < range_m
        if self._near_ground:
            self._surface_position = airframe.pose.position
            model = self._flight_model
            brake = 1.0 if self._parking_brake else controls.brake * model.brake_fraction
            balance = 0.0 if self._parking_brake else controls.brake_balance
            steering = model.compute_steering(controls)
            can_castor = self.model == "realistic"
            if seaplane := self._seaplane:
                seaplane.prepare_tick(t, is_arcade=self.model == "arcade")
            elif self._has_skis:
                self._parking_brake = prepare_skis(
                    airframe, controls, steering, self._parking_brake
                )
            airframe.apply_ground_forces(self.ground, brake, steering, balance, can_castor)
            if self.tick_count % DIRT_INTERVAL_TICKS == 0 and self.air.grounded:
                self._dirt = accumulate_dirt(self._dirt, self.ground, airframe.pose)
            events = detector.check_gear(t, self._normal)
            if not seaplane or seaplane.is_hull_check_due(self.tick_count):
                events += detector.check_hull(t, self._height_m, self.air.ground_normal)
            if seaplane:
                self._parking_brake = seaplane.apply_forces(
                    controls, steering, self.air, self.mass_kg, self._parking_brake
                )
                events = seaplane.add_crashes(t, events)
        else:
            if was_near_ground:
                airframe.enter_flight_mode()
            events = detector.check_liftoff(t)
        if self._height_m < MAX_OBSTACLE_HEIGHT_M + range_m:
            events += detector.check_obstacles(t)
        return events

    def _apply_damage_events(self, events: list[Event]) -> list[Event]:
        """Stop the engine on a propeller strike; switch to wreck physics on the first Crash."""
        self.crash = next((event for event in events if isinstance(event, Crash)), None)
        if self.crash or self._detector.state.propeller_struck:
            self.engine.set_stopped("damaged")
        if not self.crash:
            return events
        self.forces, self._load_g = [], 0.0
        self._debris = self._debris or DebrisField(self.airframe, self.ground)
        is_flipping = self.crash.cause in FLIP_CAUSES
        self._wreck = WreckPhysics(
            self.airframe, self.ground, self._debris, self.mass_kg, is_flipping
        )
        return [self.crash]

    def _update_weather(self) -> None:
        weather, (east_m, north_m, alt_m) = self.environment.weather, self.airframe.pose.position
        self.weather = weather.sample(east_m, north_m, alt_m, self.t)
        self.ground.wetness = self.weather.wetness
        self._sea_level_temperature_c = weather.sample_air_mass(
            east_m, north_m, self.t
        ).temperature_c

    def _update_airflow(self) -> None:
        """Recompute `air` from the current pose."""
        airframe, t = self.airframe, self.t
        pose = airframe.pose
        self._snapshot = None
        self._height_m, self._normal = measure_ground_plane(self.terrain, pose.position)
        self._wind_mps = wind = self.environment.wind.sample_velocity(*pose.position, t)
        s, u, w = pose.compute_air_velocity(wind)
        omega = pose.to_body(pose.angular_velocity)
        up = (pose.right_axis[2], pose.forward_axis[2], pose.up_axis[2])
        agl_m = self._height_m / self._normal[2]
        density_kg_m3 = compute_air_density_kg_m3(pose.position[2], self._sea_level_temperature_c)
        if not self._near_ground:
            self.air = Airflow(s, u, w, omega, up, up, ZERO, density_kg_m3, agl_m)
            return
        load_n = 0.0
        for contact in airframe.contacts:
            load_n += contact.patch.load_n
        weight_on_wheels = load_n / (self.mass_kg * GRAVITY_MPS2)
        grounded = map_to_unit(t - self._detector.state.last_contact_t, *GROUNDED_FADE_S)
        normal, velocity = pose.to_body(self._normal), pose.to_body(pose.velocity)
        self.air = Airflow(
            s, u, w, omega, up, normal, velocity, density_kg_m3, agl_m, weight_on_wheels, grounded
        )

    @property
    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = self._take_snapshot()
        return self._snapshot

    def _take_snapshot(self) -> Snapshot:
        airframe, air, controls = self.airframe, self.air, self._controls
        actuators, engine, structure = self.actuators, self.engine, self.structure
        if self._near_ground and not self._wreck:
            clearance_m = min([contact.patch.clearance_m for contact in airframe.contacts])
        else:
            for contact in airframe.contacts:
                contact.read_joints()
            main_config = airframe.main_contacts[0].config
            clearance_m = air.agl_m + main_config.position_m[2] - main_config.radius_m
        contacts = tuple([contact.take_snapshot() for contact in airframe.contacts])
        east_m, north_m, _ = self._surface_position
        weather = self.weather
        tank_kg = self.aircraft.mass.fuel_capacity_kg or math.inf
        snapshot = Snapshot(
            self.t,
            *compute_motion_fields(airframe.pose, air, clearance_m),
            load_g=self._load_g,
            stall=self.stall,
            wind_mps=self._wind_mps,
            mass_kg=self.mass_kg,
            throttle=controls.throttle,
            engine_state=engine.state,
            engine_spool=engine.spool,
            engine_power_loss=1 - engine.power_limit,
            engine_warning=engine.warning,
            is_cranking=engine.cranking_s > 0,
            rpm=engine.rpm,
            reverse=engine.reverse,
            flaps=actuators.flaps,
            air_brake=controls.air_brake,
            brake=controls.brake,
            parking_brake=self._parking_brake,
            trim=controls.trim,
            aileron_deg=actuators.aileron_deg,
            elevator_deg=actuators.elevator_deg,
            rudder_deg=actuators.rudder_deg,
            flaps_deg=actuators.flaps_deg,
            contacts=contacts,
            wheels_down=len([contact for contact in contacts if contact.load_n > 0]),
            surface=self.ground.get_surface(east_m, north_m).name,
            crashed=self._wreck is not None,
            fuel_fraction=1.0 if self.fuel_kg is None else self.fuel_kg / tank_kg,
            indicated_airspeed_mps=compute_indicated_airspeed_mps(air)
            if self.model == "realistic"
            else math.hypot(air.s, air.u, air.w),
            damage=structure.damage,
            damaged_parts=structure.damaged_parts,
            failed_parts=structure.failed_parts,
            load_warning=structure.load_warning,
            speed_warning=structure.speed_warning,
            flap_warning=structure.flap_warning,
            cg_forward_m=self._cg_forward_m,
            fuel_kg=self.fuel_kg or 0.0,
            detached_parts=self._debris.poses if self._debris else (),
            is_realistic=self.model == "realistic",
            mud=self._dirt.mud,
            dust=self._dirt.dust,
            landing_light=self._landing_light.is_on and not self._wreck,
            on_water=self._near_ground
            and any(contact.is_on_water for contact in airframe.contacts),
            paddle=get_ski_paddle(airframe) if self._has_skis else 0.0,
            in_cloud=weather.in_cloud,
            visibility_m=weather.visibility_m,
            precipitation=weather.precipitation,
            is_snowing=weather.is_snow,
            temperature_c=weather.temperature_c,
            wetness=weather.wetness,
            ice=self._ice,
            air_density_kg_m3=air.density_kg_m3,
        )
        if gear := self._gear_selector:
            snapshot = replace(snapshot, gear_down=gear.is_down, gear_extension=gear.extension)
        if self._seaplane and self._near_ground and not self._wreck:
            snapshot = self._seaplane.complete_snapshot(snapshot)
        return snapshot
