"""A seed gives one region on every platform.

If a deliberate change to the generator fails these tests, increment GENERATOR_VERSION and update
the expected values.
"""

import ast
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from game.world.sources.procedural.generate import generate_region
from tests.sweep_helpers import mark_sweep_cases
from tests.world.region_digest import compute_digest

ROOT = Path(__file__).parents[2]
DIGESTS_PATH = Path(__file__).with_name("region_digests.txt")
EXPECTED_DIGESTS = dict(line.split() for line in DIGESTS_PATH.read_text().splitlines())

# (index, name, east_m, north_m), as generator version 3 also gave them without AVX-512.
EXPECTED_STRIPS = {
    1: [
        (0, "Harlan's Meadow", 8185.7, 6518.6),
        (6, "Bearpaw Bench", 15620.6, 10563.3),
        (12, "Juniper Flats", -3537.9, 14019.4),
        (18, "Tumble Rise", -5896.4, 3553.4),
    ],
    7: [
        (0, "Bellwether Flats", -407.5, 12078.4),
        (6, "Goat Rise", -4418.5, 9507.8),
        (12, "Fireweed Crossing", 3800.1, -4139.1),
        (18, "Last Chance Bench", 12654.8, 15910.3),
    ],
}

GENERATOR_PATHS = [
    *sorted(ROOT.glob("game/world/sources/procedural/*.py")),
    *sorted(path for path in ROOT.glob("game/world/sites/*.py") if path.stem != "camp"),
    *(
        ROOT / "game" / "world" / f"{name}.py"
        for name in (
            "grid",
            "land_cover",
            "obstacle_clearance",
            "portable_math",
            "scatter",
            "strip",
        )
    ),
]
# Add a name only if its result is exact, or is a fixed sequence of exactly rounded operations.
PORTABLE_ATTRIBUTES = {
    "np": """
        abs add append arange argsort array array_equal asarray ascontiguousarray bincount bool_
        broadcast_shapes ceil clip column_stack complex128 complexfloating concatenate copysign
        count_nonzero cumsum diff divmod empty empty_like flatnonzero float16 float32 float64
        floating frexp full gradient hstack inexact inf int32 int64 intp isfinite ldexp linspace
        logical_and maximum minimum modf multiply ndindex ones outer pad percentile pi ptp radians
        random rint rot90 searchsorted shape sign split sqrt square stack subtract uint8 uint32
        uint64 unique unravel_index where zeros zeros_like max min reshape tile
    """,
    "math": "copysign degrees factorial floor pi radians sqrt",
    "rng": "choice integers permutation random",
}
PORTABLE_IMPORTS = {"game.common.coordinates": {"Vector"}, "math": set(), "numpy": set()}


def is_portable(node):
    match node:
        case ast.Attribute(value=ast.Name(owner) | ast.Attribute(attr=owner), attr=name) if (
            owner.lstrip("_") in PORTABLE_ATTRIBUTES
        ):
            return name in PORTABLE_ATTRIBUTES[owner.lstrip("_")].split()
        case ast.Attribute(attr="dot" | "argpartition") | ast.MatMult() | ast.Name("pow"):
            return False
        case ast.Call(func=ast.Attribute(attr="argsort")):
            return "kind='stable'" in map(ast.unparse, node.keywords)
        case ast.BinOp(op=ast.Pow()):
            return ast.unparse(node.right) == "2" or ast.unparse(node) in ("2 ** 31", "2 ** 64")
        case ast.AugAssign(op=ast.Pow()):
            return False
        case ast.ImportFrom(module=module) if module in PORTABLE_IMPORTS:
            return {alias.name for alias in node.names} <= PORTABLE_IMPORTS[module]
    return True


def find_unportable_code(source):
    return [ast.unparse(node) for node in ast.walk(ast.parse(source)) if not is_portable(node)]


def compute_digests_without_simd(module_name, *seeds):
    """Run `module_name` with the SIMD kernels of numpy, OpenBLAS and glibc disabled."""
    simd_features = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    environment = os.environ | {
        "NPY_DISABLE_CPU_FEATURES": " ".join(simd_features),
        "OPENBLAS_CORETYPE": "Nehalem",
        "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-AVX512F",
    }
    command = [sys.executable, "-m", f"tests.world.{module_name}", *seeds]
    output = subprocess.check_output(command, cwd=ROOT, env=environment, text=True)
    return dict(line.split() for line in output.splitlines())


@pytest.mark.parametrize("seed", mark_sweep_cases(EXPECTED_STRIPS, [1]))
def test_a_seed_gives_the_expected_region_and_reports_steady_progress(seed):
    progress = []
    region = generate_region(seed, lambda fraction, text: progress.append(fraction))
    strips = [(i, strip.name, strip.east_m, strip.north_m) for i, strip in enumerate(region.strips)]
    assert strips[::6] == EXPECTED_STRIPS[seed]
    assert compute_digest(region) == EXPECTED_DIGESTS[str(seed)]
    assert progress == sorted(progress)
    assert np.diff([0, *progress, 1]).max() < 0.25


@pytest.mark.sweep
def test_the_region_is_the_same_without_simd_and_uses_no_unportable_complex_arithmetic():
    assert compute_digests_without_simd("checked_arithmetic", "7") == {"7": EXPECTED_DIGESTS["7"]}


def test_the_generator_calls_only_portable_functions():
    violations = {path.name: find_unportable_code(path.read_text()) for path in GENERATOR_PATHS}
    # The one exception: its result is rounded to 0.01 degrees.
    assert {name: code for name, code in violations.items() if code} == {
        "prop_placement.py": ["self._rng.standard_normal"]
    }


@pytest.mark.parametrize(
    "source",
    [
        "np.exp(x)",
        "math.sin(x)",
        "x ** 0.3",
        "x **= 3",
        "a @ b",
        "a.dot(b)",
        "np.argsort(x)",
        "self._rng.uniform(1, 2)",
        "from game.common.coordinates import convert_heading_to_vector",
    ],
)
def test_the_source_check_finds_unportable_code(source):
    assert find_unportable_code(source)


@pytest.mark.sweep
@pytest.mark.parametrize("seed", EXPECTED_DIGESTS)
def test_every_seed_gives_the_expected_region_with_and_without_simd(seed):
    expected = EXPECTED_DIGESTS[seed]
    assert compute_digest(generate_region(int(seed), lambda *_: None)) == expected
    assert compute_digests_without_simd("region_digest", seed) == {seed: expected}
