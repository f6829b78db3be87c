"""Plot water drag and pitch against speed for a card's take-off on floats."""

import argparse
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from game.gameplay.card_session import CardSession
from game.sim.card import load_card, resolve_card_argument
from game.sim.snapshot import Snapshot
from game.storage.region_cache import open_region

WIDTH_PX, HEIGHT_PX, MARGIN_PX, FONT_PX, GRID_COUNT = 1500, 800, 110, 26, 4
MAX_SPEED_MPS, MAX_DRAG_N, MAX_PITCH_DEG = 22, 2000, 16
DRAG_COLOUR, PITCH_COLOUR, GRID_COLOUR = "#1560a8", "#c25a14", "#dddddd"


def fly_water_run(path: Path) -> list[Snapshot]:
    session = CardSession(load_card(path), path, open_region)
    snapshots = []
    while not session.finished:
        session.step_tick()
        if (snapshot := session.simulation.snapshot).on_water:
            snapshots.append(snapshot)
    return snapshots


def locate_point_px(speed_mps: float, fraction: float) -> tuple[float, float]:
    """`fraction` is of the vertical axis."""
    x = MARGIN_PX + (WIDTH_PX - 2 * MARGIN_PX) * speed_mps / MAX_SPEED_MPS
    return x, HEIGHT_PX - MARGIN_PX - (HEIGHT_PX - 2 * MARGIN_PX) * fraction


def draw_plot(snapshots: list[Snapshot]) -> Image.Image:
    image = Image.new("RGB", (WIDTH_PX, HEIGHT_PX), "white")
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(FONT_PX)
    for speed_mps in range(0, MAX_SPEED_MPS + 1, 2):
        draw.line([locate_point_px(speed_mps, 0), locate_point_px(speed_mps, 1)], GRID_COLOUR, 2)
        draw.text(locate_point_px(speed_mps, -0.03), str(speed_mps), "black", font, "mt")
    for fraction in (index / GRID_COUNT for index in range(GRID_COUNT + 1)):
        left, right = locate_point_px(0, fraction), locate_point_px(MAX_SPEED_MPS, fraction)
        draw.line([left, right], GRID_COLOUR, 2)
        draw.text(left, f"{MAX_DRAG_N * fraction:g}  ", DRAG_COLOUR, font, "rm")
        draw.text(right, f"  {MAX_PITCH_DEG * fraction:g}", PITCH_COLOUR, font, "lm")
    draw.text(locate_point_px(0, 1.06), "Water drag, N", DRAG_COLOUR, font, "ls")
    draw.text(locate_point_px(MAX_SPEED_MPS, 1.06), "Pitch, degrees", PITCH_COLOUR, font, "rs")
    draw.text(locate_point_px(MAX_SPEED_MPS / 2, -0.1), "Speed, m/s", "black", font, "mt")
    for colour, fractions in (
        (PITCH_COLOUR, [snapshot.pitch_deg / MAX_PITCH_DEG for snapshot in snapshots]),
        (DRAG_COLOUR, [snapshot.water_drag_n / MAX_DRAG_N for snapshot in snapshots]),
    ):
        speeds_mps = [snapshot.ground_speed_mps for snapshot in snapshots]
        draw.line(
            list(map(locate_point_px, speeds_mps, fractions, strict=True)), colour, 5, "curve"
        )
    return image.reduce(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="a PNG file")
    parser.add_argument("--card", type=Path, default=Path("float-take-off"))
    arguments = parser.parse_args()
    snapshots = fly_water_run(resolve_card_argument(arguments.card))
    if not snapshots:
        parser.error(f"{arguments.card}: no float touched the water")
    draw_plot(snapshots).save(arguments.output)
    hump = max(snapshots, key=lambda snapshot: snapshot.water_drag_n)
    print(f"hump: {hump.water_drag_n:.0f} N at {hump.ground_speed_mps:.1f} m/s")


if __name__ == "__main__":
    main()
