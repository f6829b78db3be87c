"""Packets sent to the running game move the cockpit camera."""

import math

import pytest
from panda3d.core import LQuaterniond, LVector3d

from game.render.cameras.cockpit import PITCH_DOWN_DEG
from tests.app.app_driver import open_offscreen_app, start_run
from tests.input.opentrack_sender import bind_port, find_free_port, pack_pose, send_packets


def test_the_cockpit_camera_follows_each_axis_within_its_limits(player_home):
    port = find_free_port()

    def measure_view(**pose):
        """Return the eye's position in cm, and its heading, pitch and roll, in body axes."""
        for _ in range(2):
            send_packets(port, pack_pose(**pose))
            app.update_frame(0.2)
        snapshot, camera = screen.flight.session.frame_snapshot, app.presenter.scene._camera_pose
        to_body = LQuaterniond(*snapshot.attitude).conjugate()
        eye = to_body.xform(LVector3d(*camera.position) - LVector3d(*snapshot.position))
        left_deg, up_deg, roll_deg = (camera.attitude * to_body).get_hpr()
        return [*(eye * 100), -left_deg, up_deg + PITCH_DOWN_DEG, roll_deg]

    def assert_view_change(expected, **pose):
        change = [a - b for a, b in zip(measure_view(**pose), centred, strict=True)]
        assert change == pytest.approx(expected, abs=0.2)

    with open_offscreen_app(player_home) as app:
        app.settings.update_settings(head_tracking_port=port, camera_shake=0.0)
        screen = start_run(app)
        app.presenter.scene.cameras.mode = "cockpit"
        with bind_port(port):  # Succeeds only because tracking is off by default.
            app.settings.update_settings(head_tracking=True)
            app.update_frame(0.1)
        assert f"{port} is in use" in app.toasts.visible_toasts[-1].detail
        for _ in range(10):
            app.update_frame(0.25)

        centred = measure_view()
        steering_ray = app.presenter.compute_steering_ray(0.3, 0.2)
        assert_view_change([-5, -3, 4, 40, 20, -10], x=5, y=4, z=3, yaw=40, pitch=20, roll=10)
        assert math.dist(app.presenter.compute_steering_ray(0.3, 0.2), steering_ray) < 0.01
        assert_view_change(
            [12, 15, -12, -150, -50, 45], x=-99, y=-99, z=-99, yaw=-179, pitch=-90, roll=-90
        )
        app.presenter.scene.cameras.rotate_view(30, 10)
        assert measure_view(yaw=40, pitch=20)[3:5] == pytest.approx([70, 30], abs=0.2)
    bind_port(port).close()
