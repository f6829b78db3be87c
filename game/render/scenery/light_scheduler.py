"""Keeps the light and the baked terrain shadows at the environment's hour as time passes."""

import math
from concurrent.futures import Future, ThreadPoolExecutor

from game.common.coordinates import ZERO, Vector
from game.render.scenery.daylight import interpolate_daylight
from game.render.scenery.light_map import BakedLighting, BakedSunlight, LightBaker
from game.render.scenery.light_map_writer import LightMapWriter
from game.render.scenery.lighting import Lighting
from game.render.scenery.terrain_textures import TerrainTextures
from game.world.environment import Environment
from game.world.grid import HALF_EXTENT_M
from game.world.sun import compute_key_light_direction, compute_sun_elevation_deg
from game.world.terrain import Terrain

# The key light's movement between two bakes of the shadows, in radians. It is proportional to the
# light's height, because a higher light casts shorter shadows, whose edges move less.
MIN_BAKE_STEP, BAKE_STEP_PER_HEIGHT = math.radians(0.02), math.radians(0.25)
JUMP_ANGLE = math.radians(0.5)  # A larger movement is a seek, which is applied in one frame.
PREFETCH_S = 60.0  # The sky's keyframes are computed this far ahead.


class LightScheduler:
    """A new hour or season bakes every texture. Passing time bakes only the shadows."""

    def __init__(self, lighting: Lighting, terrain: Terrain, environment: Environment) -> None:
        self._lighting, self._baker = lighting, LightBaker(terrain.heights, terrain.shore)
        self._executor = ThreadPoolExecutor(1)
        self.environment = self._shown_environment = environment
        self._t = 0.0
        self._is_first_frame = True
        self._is_jump = False
        self._baked_direction = ZERO
        self._sunlight_bake: Future[BakedSunlight] | None = None
        self._full_bake: Future[BakedLighting] | None = None
        self._start_full_bake()

    @property
    def hour(self) -> float:
        return self.environment.get_hour(self._t)

    @property
    def is_baking(self) -> bool:
        """Whether the light of `environment` is not yet shown."""
        return bool(self._full_bake) or not _has_same_light(
            self.environment, self._shown_environment
        )

    def bind_textures(self, textures: TerrainTextures, writer: LightMapWriter) -> None:
        """Wait for the first bake, which runs while the caller builds the scenery."""
        self._textures, self._writer = textures, writer
        self._finish_full_bake()

    def set_environment(self, environment: Environment, wait: bool) -> None:
        self.environment, self._t = environment, 0.0
        if wait:
            self._is_first_frame = True
            self._finish_full_bake()
            if self.is_baking:
                self._textures.discard_lighting()
                self._start_full_bake()
                self._finish_full_bake()

    def set_hour(self, hour: float) -> None:
        if abs(shift_h := math.remainder(hour - self.hour, 24)) > 1e-6:
            self.environment = self.environment._replace(
                hour=(self.environment.hour + shift_h) % 24
            )

    def advance_time(self, t: float) -> None:
        """Show the light at `t`, which may be earlier than the previous `t`."""
        self._t = t
        if self._full_bake and self._full_bake.done():
            self._finish_full_bake()
        if self.is_baking and not self._full_bake:
            self._start_full_bake()
        self._update_lighting()
        if not self._full_bake:
            self._update_shadows()
        self._writer.write_next_band()
        self._is_first_frame = False

    def release_resources(self) -> None:
        self._executor.shutdown(cancel_futures=True)
        self._writer.destroy_buffer()

    def _update_lighting(self) -> None:
        shown = self._shown_environment
        self._lighting.set_hour(shown.get_hour(self._t), shown.season)

    def _update_shadows(self) -> None:
        direction = self._lighting.sun_direction
        angle = math.dist(direction, self._baked_direction)
        must_wait = self._is_first_frame and angle > JUMP_ANGLE
        is_idle = not (self._sunlight_bake or self._writer.is_writing)
        if must_wait or (is_idle and angle > _get_bake_step(direction)):
            # Nothing is lit while the key light changes between the sun and the moon.
            self._is_jump = must_wait or (
                angle > JUMP_ANGLE and max(self._lighting.palette.sun) > 0.002
            )
            self._baked_direction = direction
            self._sunlight_bake = self._executor.submit(self._baker.bake_sunlight, direction)
            self._prefetch_daylight(self._t + PREFETCH_S)
        if self._sunlight_bake and (must_wait or self._sunlight_bake.done()):
            baked, self._sunlight_bake = self._sunlight_bake.result(), None
            self._lighting.set_shadow_heights(baked.shadow_heights, 2 * HALF_EXTENT_M)
            self._writer.start_writing(baked.sunlight, in_one_frame=self._is_jump)

    def _prefetch_daylight(self, t: float) -> None:
        """Fill the cache that `Lighting.set_hour` reads on the main thread."""
        environment = self.environment
        elevation_deg = compute_sun_elevation_deg(environment.get_hour(t), environment.season)
        self._executor.submit(interpolate_daylight, elevation_deg)

    def _start_full_bake(self) -> None:
        self._baking_environment, self._sunlight_bake = self.environment, None
        self._baked_direction = compute_key_light_direction(self.hour, self.environment.season)
        self._prefetch_daylight(self._t)
        self._full_bake = self._executor.submit(self._baker.bake_lighting, self._baked_direction)

    def _finish_full_bake(self) -> None:
        if self._full_bake:
            baked, self._full_bake = self._full_bake.result(), None
            self._shown_environment = self._baking_environment
            first_row = baked.first_sunlight_row
            self._writer.recreate_buffer(first_row.size)
            self._textures.upload_lighting(baked)
            # Rewriting one row now compiles the shader before the flight.
            self._writer.start_writing(first_row, in_one_frame=True)
            self._lighting.set_shadow_heights(baked.shadow_heights, 2 * HALF_EXTENT_M)
            self._update_lighting()
            self._prefetch_daylight(self._t + PREFETCH_S)


def _has_same_light(first: Environment, second: Environment) -> bool:
    return all(
        getattr(first, name) == getattr(second, name) for name in ("hour", "season", "clock_rate")
    )


def _get_bake_step(direction: Vector) -> float:
    # The shadows of a sun below the horizon are invisible, except on the highest peaks.
    return max(MIN_BAKE_STEP, BAKE_STEP_PER_HEIGHT * abs(direction[2]))
