"""Makes the driver compile the shaders early, while a region is being generated."""

from collections.abc import Generator

from panda3d.core import Camera, GraphicsOutput, NodePath

from game.aircraft.aircraft_file import load_aircraft
from game.common.enums import DEFAULT_AIRCRAFT
from game.platform import release_shader_sources
from game.render.meshes import disable_culling
from game.render.quality import QualityPreset
from game.render.scene import Scene
from game.world.environment import DEFAULT_ENVIRONMENT
from game.world.flat_terrain import FlatTerrain


def warm_up_shaders(
    parent: NodePath, window: GraphicsOutput, camera: NodePath[Camera], quality: QualityPreset
) -> Generator[None]:
    """Show a flat terrain's scene one part per step.

    The caller renders a frame between steps, behind an opaque page.
    """
    root = parent.attach_new_node("shader warmup")
    disable_culling(root)
    aircraft = load_aircraft(DEFAULT_AIRCRAFT)
    scene = Scene(root, window, camera, FlatTerrain(), aircraft, quality, DEFAULT_ENVIRONMENT)
    try:
        scenery = root.find("scenery")
        parts = [*scenery.children, *(part for part in root.children if part != scenery)]
        for part in parts:
            part.hide()
        for part in parts:
            part.show()
            yield
            release_shader_sources(window)  # The next part's shaders reuse the memory.
            part.hide()
    finally:
        scene.destroy_nodes()
        root.remove_node()
