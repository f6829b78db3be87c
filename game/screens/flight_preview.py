"""Shows the start of a flight beside the menu that sets it up."""

from msgspec.structs import replace
from panda3d.core import LVector3d

from game.app.app import App
from game.gameplay.flight_config import FlightConfig, FlightOptions
from game.render.cameras.camera_pose import (
    compute_sight_line_lift_m,
    make_framing_pose,
    make_rotation,
)
from game.screens.flight_view import create_scene_config

DISTANCE_SPANS = 1.9
BEARING_DEG = -152.0  # of the camera, from the nose
ELEVATION_DEG = 6.0
TAN_HALF_FOV = 0.52
SUBJECT_SCREEN_Y = -0.44  # low, so that most of the image is sky


class FlightPreview:
    def __init__(self, app: App, config: FlightConfig) -> None:
        """Raises InputError if the aircraft's model cannot be read."""
        self._app, self.config = app, config
        options = FlightOptions(app.settings.current.model)
        mission = config.create_mission(options.model)
        snapshot = config.create_simulation(mission, options).snapshot
        self._snapshot = replace(snapshot, rpm=0.0) if mission.start.height_m is None else snapshot
        app.presenter.load_scene(create_scene_config(config), bake_in_background=True)

    def present_frame(self, dt_s: float, covered_fraction: float) -> None:
        """A menu hides the left `covered_fraction` of the image."""
        presenter = self._app.presenter
        self._snapshot = snapshot = replace(self._snapshot, t=self._snapshot.t + dt_s)
        subject = LVector3d(*snapshot.position)
        direction = make_rotation(snapshot.heading_deg + BEARING_DEG, ELEVATION_DEG).get_forward()
        position = subject + direction * (DISTANCE_SPANS * self.config.aircraft.span_m)
        position.z += max(compute_sight_line_lift_m(self.config.terrain, position, subject), 0.0)
        screen_position = 0.85 * covered_fraction, SUBJECT_SCREEN_Y
        pose = make_framing_pose(position, subject, TAN_HALF_FOV, screen_position)
        presenter.scene.cameras.start_free_camera(pose, snapshot.position)
        presenter.present_snapshot(dt_s, snapshot, ())
