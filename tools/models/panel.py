"""An instrument panel: its texture, and its animated needles, compass card and attitude ball."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from game.render.modelling.mesh import (
    WHITE,
    Array,
    Colour,
    Mesh,
    X,
    Y,
    Z,
    join_meshes,
    loft_rings,
    make_polygon,
    make_revolved_mesh,
    make_transform,
    make_tube,
    parse_colour,
    revolve_profile,
    sample_circle,
    to_array,
)
from game.render.modelling.palette import BLACK, SIGNAL_RED
from tools.models import instrument_textures
from tools.models.glb import Part
from tools.models.instrument_textures import (
    DIAL_RADIUS_M,
    DialFace,
    PanelCanvas,
    PanelPoint,
)

HEIGHT_M = 0.34
TILT_SLOPE = 0.25  # from the vertical, so that the panel faces the pilot
DIAL_SPACING_M = 0.121
UPPER_ROW_M, LOWER_ROW_M = -0.074, -0.195
SPARE_AREA_OFFSET_M = 1.37  # from the texture's left edge to the compass card and ball images
BALL_RADIUS_FRACTION = 0.86
# The attitude ball is a sphere that rotates inside a transform scaled flat against the panel.
BALL_DEPTH_SCALE = 0.06
SLIP_PIVOT_DISTANCE = 2.3
REGISTRATION_OFFSET_M = (-0.245, -0.282)  # from the top of the panel, ahead of the eye
KNOB_ROW_M = -0.28
KNOBS = ((-1.35, "PRIME"), (-0.8, "HEAT"), (0.8, "FUEL"), (1.5, "START"))  # (column, label)

NEEDLE = parse_colour("fbf8ef")
POINTER = parse_colour("ff9a1f")
PLACARD_INK = parse_colour("16181c", 0.0)
HUB = parse_colour("2c2f35")
GLARE_SHIELD = parse_colour("2a2c30", 0.0)


def _make_unit_circle(segments: int) -> Array:
    return np.column_stack(sample_circle(segments))[:-1]


@dataclass(frozen=True)
class InstrumentPanel:
    y_m: float
    top_m: float
    half_width_m: float
    arch_exponent: float  # superellipse exponent of the outline
    tint: str
    text_tint: str
    normal_rpm: tuple[float, float]  # the tachometer's green arc

    def to_body_axes(self, points: ArrayLike, offset_m: float = 0.0) -> Array:
        """Convert (right, up) `points`, measured from the panel's top centre, to body axes."""
        local_points = np.insert(to_array(points), 1, -offset_m, axis=-1)
        return to_array(local_points @ self._transform[:3, :3].T + self._transform[:3, 3])

    def make_glare_shield(self, deck: Array) -> Mesh:
        """Extend the panel's outline forward to `deck`, the windscreen's (half width, y, z)."""
        edge = self.to_body_axes(self._arch, 0.0)
        lip = self.to_body_axes(self._arch + np.array([0, 0.004]), 0.035)
        forward_edge = edge * [deck[0] / self.half_width_m, 0, 1]
        forward_edge += [0, deck[1], deck[2] - self.top_m]
        return loft_rings([lip, edge, forward_edge], GLARE_SHIELD)

    def make_padding(self) -> Mesh:
        """Return the padded rolls around the panel, and the skirt below it."""
        lip = self.to_body_axes(self._arch + np.array([0, 0.004]), 0.035)
        ends = self.to_body_axes(self._arch[[0, -1]])
        skirt = make_polygon(np.vstack([ends, ends[::-1] + to_array([0, 0.03, -0.08])]), -Y, HUB)
        underside = loft_rings([lip, self.to_body_axes(self._arch)], GLARE_SHIELD).orient_toward(-Z)
        rolls = make_tube(lip, 0.009, GLARE_SHIELD, 5) + make_tube(ends, 0.016, GLARE_SHIELD)
        return underside + rolls + skirt

    def make_backing(self) -> Mesh:
        """Return the untextured panel that is visible from outside the aircraft."""
        return make_polygon(self.to_body_axes(self._arch, -0.01), -Y, GLARE_SHIELD)

    def build_instruments(self, eye_x_m: float) -> tuple[Part, Image.Image]:
        left_m = -self.half_width_m - 0.02
        canvas = PanelCanvas(left_m, 0.02)
        self._paint_background(canvas, eye_x_m)

        def add_dial(column: float, up_m: float, radius_m: float = DIAL_RADIUS_M) -> DialFace:
            centre = eye_x_m + column * DIAL_SPACING_M, up_m
            return DialFace(canvas, centre, radius_m).draw_bezel()

        airspeed, attitude, altimeter = (add_dial(column, UPPER_ROW_M) for column in (-1, 0, 1))
        slip, compass, climb = (add_dial(column, LOWER_ROW_M) for column in (-1, 0, 1))
        tachometer = add_dial(2.02, UPPER_ROW_M - 0.04)
        flaps = add_dial(-1.9, UPPER_ROW_M - 0.043, 0.034)
        fuel = add_dial(-1.9, LOWER_ROW_M - 0.012, 0.038)
        instrument_textures.draw_fuel_gauge(fuel)
        instrument_textures.draw_bank_marks(attitude)
        instrument_textures.draw_altimeter(altimeter)
        instrument_textures.draw_slip_indicator(slip, SLIP_PIVOT_DISTANCE)
        instrument_textures.draw_climb_indicator(climb)
        instrument_textures.draw_tachometer(tachometer, self.normal_rpm)
        instrument_textures.draw_flap_indicator(flaps)

        card = DialFace(canvas, (left_m + SPARE_AREA_OFFSET_M, -0.1))
        instrument_textures.draw_compass_card(card)
        card_outline = _make_unit_circle(28) * DIAL_RADIUS_M
        card_mesh = self._make_textured_polygon(
            canvas, card_outline + compass.centre, card_outline + card.centre, 0.001
        )
        ball = self._make_dial_shape(slip, _make_unit_circle(14) * 0.15 - [0, 0.1], HUB, 0.002)
        animated_parts = [
            self._make_needle("needle_airspeed", airspeed, 0.88, 0.045),
            self._make_needle("needle_thousands", altimeter, 0.52, 0.085, 0.002),
            self._make_needle("needle_hundreds", altimeter, 0.88, 0.045),
            self._make_needle("needle_climb", climb, 0.88, 0.045),
            self._make_needle("needle_rpm", tachometer, 0.88, 0.045),
            self._make_needle("needle_flaps", flaps, 0.8, 0.08),
            self._make_needle("needle_fuel", fuel, 0.85, 0.07),
            self._make_airspeed_face(airspeed),
            self._make_registration(eye_x_m),
            Part("compass_card", card_mesh, self._make_hinge(compass.centre), material="panel"),
            Part(
                "slip_ball",
                ball,
                self._make_hinge(slip.compute_point(0, SLIP_PIVOT_DISTANCE - 0.1)),
                material="panel",
            ),
            self._make_attitude_indicator(attitude, (left_m + SPARE_AREA_OFFSET_M + 0.13, -0.18)),
        ]
        mesh = self._make_textured_polygon(canvas, self._arch, self._arch, 0.0)
        mesh += self._make_knobs(eye_x_m)
        for sign in (1, -1):
            wing = to_array([(0.16, 0.03), (0.62, 0.03), (0.62, -0.03), (0.16, -0.03)]) * [sign, 1]
            mesh += self._make_dial_shape(attitude, wing, POINTER, 0.004)
        mesh += self._make_dial_shape(attitude, _make_unit_circle(8) * 0.045, POINTER, 0.004)
        mesh += self._make_dial_shape(
            compass, [(0, 0.78), (0.09, 1.04), (-0.09, 1.04)], POINTER, 0.003
        )
        arrow = [(0, 0.36), (0.22, -0.26), (0, -0.12), (-0.22, -0.26)]
        mesh += self._make_dial_shape(compass, arrow, POINTER, 0.003)
        return Part("panel", mesh, children=animated_parts, material="panel"), canvas.to_image()

    @property
    def _transform(self) -> Array:
        return make_transform((0, self.y_m, self.top_m), X, (0, TILT_SLOPE, 1))

    @property
    def _half_size_m(self) -> Array:
        return to_array([self.half_width_m, HEIGHT_M])

    @property
    def _arch(self) -> Array:
        cos, sin = (values[:21] for values in sample_circle(40))
        arch = np.column_stack([cos, np.abs(sin)])
        arch /= np.linalg.norm(arch, ord=self.arch_exponent, axis=1, keepdims=True)
        return to_array((arch - [0, 1]) * self._half_size_m)

    def _make_hinge(self, point: PanelPoint) -> Array:
        return make_transform(self.to_body_axes(point), X, (0, TILT_SLOPE, 1))

    def _make_dial_shape(
        self, dial: DialFace, outline: ArrayLike, tint: Colour, offset_m: float
    ) -> Mesh:
        return make_polygon(
            self.to_body_axes(to_array(outline) * dial.radius_m + dial.centre, offset_m), -Y, tint
        )

    def _make_textured_polygon(
        self, canvas: PanelCanvas, outline: Array, texture_outline: Array, offset_m: float
    ) -> Mesh:
        mesh = make_polygon(self.to_body_axes(outline, offset_m), -Y, WHITE)
        return replace(
            mesh, uvs=canvas.compute_uvs(np.vstack([texture_outline, texture_outline.mean(axis=0)]))
        )

    def _make_airspeed_face(self, dial: DialFace) -> Part:
        """Return a blank disc. The game draws its texture."""
        circle = _make_unit_circle(24)
        uvs = np.vstack([circle, (0, 0)]) * [0.5, -0.5] + 0.5
        mesh = replace(self._make_dial_shape(dial, circle, WHITE, 0.001), uvs=uvs)
        return Part("airspeed_face", mesh, material="panel")

    def _make_registration(self, eye_x_m: float) -> Part:
        corners = to_array([(0, 0), (1, 0), (1, 1), (0, 1), (0.5, 0.5)])
        outline = (corners[:4] - 0.5) * [0.072, -0.018] + REGISTRATION_OFFSET_M + (eye_x_m, 0)
        mesh = make_polygon(self.to_body_axes(outline, 0.001), -Y, PLACARD_INK)
        return Part("registration_panel", replace(mesh, uvs=corners), material="registration")

    def _make_knobs(self, eye_x_m: float) -> Mesh:
        profile = [(0, 0.004), (0.014, 0.005), (0.016, 0.011), (0.024, 0.01), (0.026, 0)]
        return join_meshes(
            [
                make_revolved_mesh(
                    self.to_body_axes((eye_x_m + column * DIAL_SPACING_M, KNOB_ROW_M)),
                    (0, -1, TILT_SLOPE),
                    profile,
                    SIGNAL_RED if name == "FUEL" else BLACK,
                    8,
                )
                for column, name in KNOBS
            ]
        ).apply_material("trim")

    def _make_needle(
        self, name: str, dial: DialFace, length: float, width: float, offset_m: float = 0.003
    ) -> Part:
        outline = [(0, length), (width, length - 0.2), (width, -0.1), (-width, -0.1)]
        mesh = self._make_dial_shape(dial, [*outline, (-width, length - 0.2)], NEEDLE, offset_m)
        mesh += self._make_dial_shape(dial, _make_unit_circle(10) * 0.12, HUB, offset_m + 0.0005)
        return Part(name, mesh, self._make_hinge(dial.centre), material="panel")

    def _make_attitude_indicator(self, dial: DialFace, texture_centre: PanelPoint) -> Part:
        radius_m = DIAL_RADIUS_M * BALL_RADIUS_FRACTION
        instrument_textures.draw_horizon(dial.canvas, texture_centre, np.radians(1) * radius_m)
        cos, sin = (values[:9] for values in sample_circle(16))
        rings = revolve_profile((0, 0, 0), X, np.column_stack([cos, sin]) * radius_m, 28)
        up_m = np.broadcast_to(np.linspace(np.pi, -np.pi, 29) * radius_m, rings.shape[:2])
        points = np.stack([rings[..., 0], up_m], axis=-1).reshape(-1, 2) + texture_centre
        ball_transform = self._make_hinge(dial.centre) @ np.diag([1, BALL_DEPTH_SCALE, 1, 1])
        ball = replace(loft_rings(rings), uvs=dial.canvas.compute_uvs(points))
        ball = ball.apply_transform(ball_transform)
        pitch_part = Part("attitude_pitch", ball, ball_transform, material="panel")
        pointer = self._make_dial_shape(
            dial, [(0, 0.84), (0.08, 0.66), (-0.08, 0.66)], POINTER, 0.004
        )
        return Part("attitude_roll", pointer, self._make_hinge(dial.centre), [pitch_part], "panel")

    def _paint_background(self, canvas: PanelCanvas, eye_x_m: float) -> None:
        """Draw the base colour, placard, switches and knobs, and radios if they fit."""
        canvas.draw_box((0, -0.18), (self.half_width_m + 0.005, 0.185), self.tint)
        for depth_m in np.linspace(0.004, 0.04, 12):  # the glare shield's shadow
            inner = (self._arch + np.array([0, HEIGHT_M])) * (1 - depth_m / self._half_size_m)
            shadow_outline = np.vstack([self._arch, inner[::-1] - [0, HEIGHT_M]])
            canvas.draw_polygon([(x, z) for x, z in shadow_outline], "#0000000e")
        placard = (eye_x_m + REGISTRATION_OFFSET_M[0], REGISTRATION_OFFSET_M[1])
        canvas.draw_box(placard, (0.04, 0.012), "#d8d9d2", 0.003)
        for index, name in enumerate(("BAT", "MAG", "NAV")):
            x = eye_x_m + 2.05 * DIAL_SPACING_M + (index - 1) * 0.033
            canvas.draw_disc((x, -0.21), 0.007, "#15161a")
            canvas.draw_line([(x, -0.21), (x, -0.197)], 0.005, "#c9cdd2")
            canvas.draw_disc(
                (x, -0.197), 0.0036, instrument_textures.RED if index == 0 else "#eef0f2"
            )
            canvas.draw_text((x, -0.228), name, 0.011, self.text_tint)

        for column, name in KNOBS:
            x = eye_x_m + column * DIAL_SPACING_M
            canvas.draw_disc((x, KNOB_ROW_M), 0.012, "#00000060")
            canvas.draw_text((x, -0.306), name, 0.011, self.text_tint)

        x = eye_x_m + 3.75 * DIAL_SPACING_M
        if x + 0.12 > self.half_width_m:
            return
        for row, text in enumerate(("122.90   121.50", "113.40   110.30", "1200")):
            z = -0.07 - 0.056 * row
            canvas.draw_box((x, z), (0.115, 0.025), "#17181c", 0.004)
            canvas.draw_box((x, z), (0.075, 0.014), "#050605", 0.002)
            canvas.draw_text((x, z), text, 0.02, instrument_textures.ORANGE)
            for sign in (-1, 1):
                canvas.draw_disc((x + sign * 0.095, z), 0.011, "#565a62")
                canvas.draw_disc((x + sign * 0.095, z), 0.006, "#24262b")
        canvas.draw_box((x + 0.27, -0.18), (0.105, 0.06), "#00000060", 0.012)
        canvas.draw_box((x + 0.27, -0.18), (0.102, 0.057), self.tint, 0.01)
        canvas.draw_disc((x + 0.27, -0.14), 0.007, "#c9cdd2")
