"""Force arrows drawn over the scene, and their legend.

Length is proportional to the square root of magnitude, so that a fin's force is visible beside a
wing's.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from game.aircraft.forces import Force
from game.common.coordinates import ZERO, Vector, compute_bearing_deg
from game.common.units import GRAVITY_MPS2
from game.physics.pose import Pose, compute_body_axes
from game.sim.snapshot import Snapshot
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.hud.reticles import Projection
from game.ui.overlay import Overlay
from game.ui.rect import Point, Rect

ArrowKind = Literal["Surface", "Stalled", "Thrust", "Drag", "Weight", "Velocity", "Wind"]
ScreenProjection = Callable[[Vector], Point | None]

COLOURS: dict[ArrowKind, theme.Colour] = {
    "Surface": theme.TEAL,
    "Stalled": (1.0, 0.36, 0.24, 1.0),
    "Thrust": theme.GOLD,
    "Drag": (0.93, 0.56, 0.85, 1.0),
    "Weight": theme.CREAM,
    "Velocity": (0.66, 0.9, 0.36, 1.0),
    "Wind": (0.47, 0.68, 1.0, 1.0),
}
WEIGHT_ARROW_SPANS = 0.26  # arrow length, in wingspans, of a force equal to the weight
REFERENCE_SPEED_MPS = 25.0  # the speed whose arrow has that same length
MAX_MAGNITUDE_RATIO, MIN_MAGNITUDE_RATIO = 6.0, 0.004
LEGEND_ROW_HEIGHT, LEGEND_WIDTH = 21.0, 134.0
_SHAFT_HALF_WIDTH, _HEAD_LENGTH, _OUTLINE_WIDTH = 1.9, 13.0, 1.3
_RAY_HIT_COLOUR = theme.apply_alpha(theme.CREAM, 0.6)
_RAY_MISS_COLOUR = theme.apply_alpha(theme.PALE_GREY, 0.28)
_LENGTH_STEP, _LABEL_HEIGHT = 3.0, 19.0
_LEGEND_TOP_IN_FLIGHT = 116.0  # below the wind panel and the help prompt
_LABEL_STYLE = theme.Style(13, "Bold")


class ForceArrow(NamedTuple):
    kind: ArrowKind
    start: Vector
    end: Vector


def _classify_force(force: Force) -> ArrowKind:
    if force.name in ("thrust", "reverse"):
        return "Thrust" if force.force_n[1] > 0 or force.name == "reverse" else "Drag"
    if force.name in ("fuselage", "air brake") or force.name.endswith(" drag"):
        return "Drag"
    return "Stalled" if force.stalled else "Surface"


def compute_force_arrows(
    snapshot: Snapshot, forces: Sequence[Force], span_m: float
) -> list[ForceArrow]:
    pose = Pose(
        snapshot.position, ZERO, ZERO, snapshot.attitude, *compute_body_axes(snapshot.attitude)
    )
    weight_n, (east_m, north_m, alt_m) = snapshot.mass_kg * GRAVITY_MPS2, snapshot.position
    overhead = (east_m, north_m, alt_m + 1.22 * WEIGHT_ARROW_SPANS * span_m)
    velocity_mps = snapshot.v_east_mps, snapshot.v_north_mps, snapshot.v_up_mps
    vectors: list[tuple[ArrowKind, Vector, Vector, float]] = [
        ("Wind", overhead, snapshot.wind_mps, REFERENCE_SPEED_MPS),
        ("Velocity", overhead, velocity_mps, REFERENCE_SPEED_MPS),
        (
            "Weight",
            pose.transform_point((0.0, snapshot.cg_forward_m, 0.0)),
            (0.0, 0.0, -weight_n),
            weight_n,
        ),
    ]
    for force in forces:
        origin = pose.transform_point(force.position_m)
        vectors.append((_classify_force(force), origin, pose.to_world(force.force_n), weight_n))
    arrows = []
    for kind, (x, y, z), (dx, dy, dz), reference in vectors:
        magnitude = math.hypot(dx, dy, dz)
        if magnitude > MIN_MAGNITUDE_RATIO * reference:
            ratio = min(magnitude / reference, MAX_MAGNITUDE_RATIO)
            scale = WEIGHT_ARROW_SPANS * span_m * math.sqrt(ratio) / magnitude
            end = x + dx * scale, y + dy * scale, z + dz * scale
            arrows.append(ForceArrow(kind, (x, y, z), end))
    return arrows


def make_screen_projection(project: Projection, screen: Rect) -> ScreenProjection:
    """Return a function from a world position to a screen point, or None behind the camera."""

    def to_screen(position: Vector) -> Point | None:
        x, y, in_front = project(position)
        return screen.from_ndc(x, y) if in_front else None

    return to_screen


def paint_arrow(canvas: Canvas, kind: ArrowKind, start: Point, end: Point) -> None:
    """Paint an arrow, outlined for contrast on snow. "Stalled" adds a cross at `start`."""
    length = max(math.dist(start, end), 0.1)
    unit_x, unit_y = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    head_length = min(_HEAD_LENGTH, 0.6 * length)
    head_half_width = max(0.48 * head_length, _SHAFT_HALF_WIDTH + 0.5)
    half_outline = (
        (0.0, 0.0),
        (head_length, head_half_width),
        (head_length, _SHAFT_HALF_WIDTH),
        (length, _SHAFT_HALF_WIDTH),
    )
    outline = [*half_outline, *((axial, -lateral) for axial, lateral in reversed(half_outline[1:]))]
    points = [
        (end[0] - axial * unit_x - lateral * unit_y, end[1] - axial * unit_y + lateral * unit_x)
        for axial, lateral in outline
    ]
    if length > 3:
        canvas.draw_line(
            points, theme.apply_alpha(theme.NEAR_BLACK, 0.85), 2 * _OUTLINE_WIDTH, closed=True
        )
        canvas.draw_polygon(points, COLOURS[kind])
    if kind == "Stalled":
        x, y = start
        canvas.draw_disc(start, 8, COLOURS[kind])
        for dy in (-3.6, 3.6):
            canvas.draw_line([(x - 3.6, y - dy), (x + 3.6, y + dy)], theme.NEAR_BLACK, 2.2)


class ArrowRenderer:
    """A pool of upward arrows, moved into position and redrawn only when kind or length changes."""

    def __init__(self, canvas: Canvas) -> None:
        self._arrow_layer = Canvas(canvas.node, canvas.font)
        self._pool: list[Canvas] = []
        self._drawn_shapes: dict[int, tuple[ArrowKind, int]] = {}
        self._labels = {
            kind: Canvas(canvas.node, canvas.font) for kind in COLOURS if kind != "Surface"
        }
        self._label_widths = {
            kind: canvas.font.measure_width(kind, _LABEL_STYLE) + 12 for kind in self._labels
        }
        for kind, label in self._labels.items():
            with label.begin_redraw():
                label_rect = Rect(0, 0, 0, 0).make_centred(self._label_widths[kind], _LABEL_HEIGHT)
                label.draw_box(label_rect, theme.apply_alpha(theme.NEAR_BLACK, 0.8))
                label.draw_text(kind, 0, 0, _LABEL_STYLE.apply_tint(COLOURS[kind]), "centre")

    def show_arrows(self, arrows: Sequence[ForceArrow], to_screen: ScreenProjection) -> None:
        """Draw `arrows`, labelling the tip of each kind's first long one where there is space."""
        label_rects: dict[ArrowKind, Rect] = {}
        visible_count = 0
        for kind, start, end in arrows:
            tail, tip = to_screen(start), to_screen(end)
            if not (tail and tip):
                continue
            length = math.dist(tail, tip)
            arrow_canvas = self._get_pooled_arrow(visible_count, kind, round(length / _LENGTH_STEP))
            arrow_canvas.set_transform(
                *tail, compute_bearing_deg(tip[0] - tail[0], tail[1] - tip[1])
            )
            visible_count += 1
            if kind in self._labels and kind not in label_rects and length > 2 * _HEAD_LENGTH:
                width = self._label_widths[kind]
                x = tip[0] + (tip[0] - tail[0]) / length * (width / 2 + theme.SMALL_GAP)
                y = tip[1] + (tip[1] - tail[1]) / length * (_LABEL_HEIGHT / 2 + theme.SMALL_GAP)
                label_rect = Rect(x, y, 0, 0).make_centred(width, _LABEL_HEIGHT)
                if not any(label_rect.has_overlap(other) for other in label_rects.values()):
                    label_rects[kind] = label_rect
                    self._labels[kind].set_transform(x, y)
        for index, arrow_canvas in enumerate(self._pool):
            arrow_canvas.set_visible(index < visible_count)
        for kind, label in self._labels.items():
            label.set_visible(kind in label_rects)

    def _get_pooled_arrow(self, index: int, kind: ArrowKind, length_steps: int) -> Canvas:
        if index == len(self._pool):
            self._pool.append(Canvas(self._arrow_layer.node, self._arrow_layer.font))
        if self._drawn_shapes.get(index) != (kind, length_steps):
            self._drawn_shapes[index] = kind, length_steps
            with self._pool[index].begin_redraw() as canvas:
                paint_arrow(canvas, kind, (0, 0), (0, -length_steps * _LENGTH_STEP))
        return self._pool[index]


def paint_ray(canvas: Canvas, start: Point, end: Point, is_hit: bool) -> None:
    """Paint a ray, with a dot at `end` if `is_hit`."""
    canvas.draw_line([start, end], _RAY_HIT_COLOUR if is_hit else _RAY_MISS_COLOUR, 1.2)
    if is_hit:
        canvas.draw_disc(end, 4, theme.NEAR_BLACK)
        canvas.draw_disc(end, 2.6, theme.CREAM)


def paint_legend(
    canvas: Canvas, corner: Point, kinds: Sequence[ArrowKind], include_rays: bool = False
) -> None:
    x, y = corner
    names = [*kinds, *(("Ray hits", "Ray misses") if include_rays else ())]
    canvas.draw_box(
        Rect(x, y, LEGEND_WIDTH, LEGEND_ROW_HEIGHT * len(names) + theme.PADDING),
        theme.HUD_BACKGROUND,
        corner=8,
    )
    for row, name in enumerate(names):
        centre_y = y + theme.GAP + (row + 0.5) * LEGEND_ROW_HEIGHT
        start, end = (x + (20 if name == "Stalled" else 12), centre_y), (x + 46, centre_y)
        if row < len(kinds):
            paint_arrow(canvas, kinds[row], start, end)
        else:
            paint_ray(canvas, start, end, is_hit=row == len(kinds))
        canvas.draw_text(name, x + 54, centre_y, theme.SMALL.apply_tint(theme.CREAM))


class ForceOverlay:
    """The in-flight force display. Recreate it when the screen size changes."""

    def __init__(self, overlay: Overlay) -> None:
        self._screen = overlay.rect
        self._canvas = Canvas(overlay.root, overlay.font, sort=-1)
        with self._canvas.begin_redraw() as canvas:
            self._arrows = ArrowRenderer(canvas)
            corner = self._screen.right - theme.PADDING - LEGEND_WIDTH, _LEGEND_TOP_IN_FLIGHT
            paint_legend(canvas.add_layer(), corner, list(COLOURS))

    def update_arrows(self, arrows: Sequence[ForceArrow], project: Projection) -> None:
        self._arrows.show_arrows(arrows, make_screen_projection(project, self._screen))

    def destroy_nodes(self) -> None:
        self._canvas.node.remove_node()
