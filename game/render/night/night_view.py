"""Owns everything that is drawn only at night."""

from panda3d.core import NodePath

from game.render.frame_context import FrameContext
from game.render.night.aircraft_lamps import AircraftLamps
from game.render.night.ground_lamps import GroundLamps
from game.render.night.sky import NightSky
from game.render.quality import QualityPreset
from game.render.scenery.lighting import Lighting
from game.world.terrain import Terrain


class NightView:
    """It is built with the scene for a night flight, and otherwise when it is first needed."""

    def __init__(
        self, root: NodePath, terrain: Terrain, quality: QualityPreset, lighting: Lighting
    ) -> None:
        self._terrain, self._quality, self._lighting = terrain, quality, lighting
        self._node = root.attach_new_node("night")
        self._dark_node = self._node.attach_new_node("after sunset")
        self._scenery: tuple[NightSky, GroundLamps] | None = None
        self._aircraft_lamps: AircraftLamps | None = None

    def prepare_nodes(self, model: NodePath) -> None:
        """Build the nodes now if `quality.night` is set, so that no frame has to."""
        if self._quality.night:
            self._get_scenery()
            self._get_aircraft_lamps(model)

    def update_frame(self, frame: FrameContext, model: NodePath | None) -> None:
        """`model` is the aircraft's, already posed, or None if there is no aircraft."""
        darkness = self._lighting.darkness
        if darkness:
            self._dark_node.unstash()
            sky, ground_lamps = self._get_scenery()
            sky.update_uniforms(frame, self._lighting.hour)
            ground_lamps.update_uniforms(frame, darkness)
        else:
            self._dark_node.stash()
        if model is None:
            self._remove_aircraft_lamps()
        elif darkness or frame.snapshot.landing_light or self._aircraft_lamps:
            self._get_aircraft_lamps(model).update_lamps(frame, darkness)

    def destroy_nodes(self) -> None:
        self._node.remove_node()

    def _get_scenery(self) -> tuple[NightSky, GroundLamps]:
        self._scenery = self._scenery or (
            NightSky(self._dark_node, self._quality),
            GroundLamps(self._dark_node, self._terrain, self._quality),
        )
        return self._scenery

    def _get_aircraft_lamps(self, model: NodePath) -> AircraftLamps:
        if not self._aircraft_lamps or self._aircraft_lamps.model is not model:
            self._remove_aircraft_lamps()
            uniforms = self._lighting.lamp_uniforms
            self._aircraft_lamps = AircraftLamps(self._node, model, uniforms, self._quality)
        return self._aircraft_lamps

    def _remove_aircraft_lamps(self) -> None:
        if self._aircraft_lamps:
            self._aircraft_lamps.destroy_nodes()
        self._aircraft_lamps = None
