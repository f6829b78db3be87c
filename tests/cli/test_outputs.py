import io
import subprocess
import sys
from pathlib import Path

import pytest
from panda3d.core import PNMImage, StringStream
from PIL import Image

from game.cli.main import main
from game.sim.telemetry import COLUMNS
from game.world.chart import PAPER_COLOUR
from tests.app.app_driver import open_offscreen_app
from tests.region_helpers import store_shared_region

HEADER = ",".join(COLUMNS)
RUN_ARGS = ["run", "card.toml", "--telemetry"]
MAP_ARGS = ["map", "--seed", "1", "--png"]
SCREENSHOT_ARGS = ["fly", "--screenshot"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    Path("card.toml").write_text("seconds = 1")


def encode_png(size_px, colour):
    image, stream = PNMImage(size_px, size_px), StringStream()
    image.fill(*(channel / 255 for channel in colour))
    for index in range(300):  # Too many colours for a palette, as in a chart.
        image.set_xel_val(index % 20, 1 + index // 20, index % 256, index // 256, 0)
    image.write(stream, "image.png")
    return stream.data


@pytest.mark.parametrize(
    "command", [RUN_ARGS, MAP_ARGS, SCREENSHOT_ARGS, ["fly", "--telemetry"]], ids=" ".join
)
def test_other_files_are_refused_before_any_work(command, player_home, capsys):
    Path("link").symlink_to("mine")
    for data in (b"seconds = 1", f"{HEADER},notes\n".encode(), encode_png(2048, (9, 90, 200))):
        Path("mine").write_bytes(data)
        for name in ("mine", "link"):
            assert main([*command, name]) == 2
            assert f"{name}: this file is not recognised" in capsys.readouterr().err
            assert Path("mine").read_bytes() == data
    assert list(player_home.iterdir()) == []


@pytest.mark.parametrize("contents", ["", ",".join(COLUMNS[:33]) + "\n0\n"], ids=["empty", "v1"])
def test_telemetry_replaces_earlier_output_through_symlink(contents, tmp_path):
    Path("old.csv").write_text(contents)
    Path("link.csv").symlink_to("old.csv")
    for _ in range(2):
        assert main([*RUN_ARGS, "link.csv"]) == 0
        assert len(Path("old.csv").read_text().splitlines()) == 12
    assert Path("link.csv").is_symlink()
    assert list(tmp_path.glob(".*")) == []


@pytest.mark.sweep
def test_chart_replaces_unmarked_and_marked_charts_only(player_home):
    store_shared_region(player_home)
    Path("chart.png").write_bytes(encode_png(2048, PAPER_COLOUR))
    assert main([*MAP_ARGS, "chart.png"]) == 0
    assert main([*MAP_ARGS, "chart.png"]) == 0
    assert main([*SCREENSHOT_ARGS, "chart.png"]) == 2
    Image.open(io.BytesIO(Path("chart.png").read_bytes())).rotate(90).save("chart.png")
    assert main([*MAP_ARGS, "chart.png"]) == 2


def test_screenshot_replaces_earlier_screenshot_in_each_format(player_home):
    with open_offscreen_app(player_home) as app:
        for name in ("a.png", "a.jpg", "a.bmp", "a.tif") * 2:
            app.window.save_screenshot(Path(name))
            with Image.open(name) as image:
                assert image.convert("RGB").size == app.window.size
    assert main([*MAP_ARGS, "a.png"]) == 2


def test_two_outputs_cannot_share_a_path(capsys):
    assert main([*SCREENSHOT_ARGS, "out", "--telemetry", "home/../out"]) == 2
    assert "same file" in capsys.readouterr().err


def test_telemetry_is_untouched_without_a_display():
    Path("old.csv").write_text(f"{HEADER}\n0\n")
    assert main(["fly", "--telemetry", "old.csv"]) == 1
    assert main(["fly", "--telemetry", "new.csv"]) == 1
    assert Path("old.csv").read_text() == f"{HEADER}\n0\n"
    assert not Path("new.csv").exists()


def test_failed_write_restores_earlier_output(tmp_path):
    Path("old.csv").write_text(f"{HEADER}\n0\n")
    script = (
        "import resource, sys; from game.cli.main import main; import game.cli.run;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); sys.exit(main(sys.argv[1:]))"
    )
    result = subprocess.run(
        [sys.executable, "-c", script, *RUN_ARGS, "old.csv"], capture_output=True
    )
    assert (result.returncode, result.stderr) == (2, b"gravelbar: old.csv: File too large\n")
    assert Path("old.csv").read_text() == f"{HEADER}\n0\n"
    assert list(tmp_path.glob(".*")) == []


def test_telemetry_to_redirected_stdout_appends():
    Path("log.txt").write_text("earlier\n")
    with Path("log.txt").open("a") as log:
        subprocess.run(
            [sys.executable, "-m", "game", *RUN_ARGS, "/dev/stdout"], stdout=log, check=True
        )
    assert Path("log.txt").read_text().startswith(f"earlier\n{HEADER}\n0")
