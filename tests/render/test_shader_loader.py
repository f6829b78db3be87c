import re
import subprocess
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest

import game.render
from game.render.quality import LOW, QUALITY_PRESETS
from game.render.shader_loader import build_shader_source
from tests.sweep_helpers import mark_sweep_cases

SHADER_DIRECTORY = Path(game.render.__file__).parent / "shaders"
PROGRAMS = sorted(
    {path.stem for path in SHADER_DIRECTORY.iterdir() if path.suffix in (".vert", ".frag")}
)
# At most one macro of each set is defined: the node, the glTF alpha mode or the material name
# selects it (render/aircraft/model.py).
EXCLUSIVE_MACROS = [{"INTERIOR", "CLEAN"}, {"MASKED", "GLASS", "DECAL"}, {"BACKLIT", "DECAL"}]
# A terrain variant that defines a key also defines these (render/scenery/terrain.py).
TERRAIN_IMPLICATIONS = {"DETAIL": {"NEAR"}, "WAVES": {"SHORE", "FOREST"}}

WEATHER_FLAGS = dict.fromkeys(("weather", "cloud", "fog", "precipitation"), True)


def adapt_to_program(preset, name):
    """The weather's own programs are loaded only in a flight that has weather."""
    if name == "cloud_march":  # Only High marches rays.
        preset = QUALITY_PRESETS["high"]
    return replace(preset, **WEATHER_FLAGS) if name.startswith(("cloud_", "haze_")) else preset


def list_variants(name):
    """Return every valid subset of the macros that program `name` tests and does not define."""
    text = "".join(build_shader_source(f"{name}.{stage}", LOW) for stage in ("vert", "frag"))
    tested_macros = set(re.findall(r"(?:#ifn?def |defined\()(\w+)", text))
    macros = sorted(tested_macros - set(re.findall(r"#define (\w+)", text)))
    implications = TERRAIN_IMPLICATIONS if name == "terrain" else {}
    return [
        defines
        for size in range(len(macros) + 1)
        for defines in combinations(macros, size)
        if all(len(group.intersection(defines)) <= 1 for group in EXCLUSIVE_MACROS)
        and all(implications.get(macro, set()) <= set(defines) for macro in defines)
    ]


@pytest.mark.parametrize("quality", mark_sweep_cases(QUALITY_PRESETS, ["low", "high"]))
@pytest.mark.parametrize("name", PROGRAMS)
def test_every_variant_compiles_as_330_core(name, quality, tmp_path):
    preset, files = adapt_to_program(QUALITY_PRESETS[quality], name), []
    for defines in list_variants(name):
        for stage in ("vert", "frag"):
            source = build_shader_source(f"{name}.{stage}", preset, *defines)
            assert source.startswith("#version 330 core\n")
            files.append(tmp_path / "-".join([*defines, f"{name}.{stage}"]))
            files[-1].write_text(source)
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("flags", [("summer",), ("winter", "night")])
@pytest.mark.parametrize("name", PROGRAMS)
def test_each_season_compiles_in_weather(name, flags, tmp_path):
    variants, files = list_variants(name), []
    for quality, preset in QUALITY_PRESETS.items():
        adapted = replace(
            adapt_to_program(preset, name), **WEATHER_FLAGS | dict.fromkeys(flags, True)
        )
        for defines in {variants[0], variants[-1]}:
            for stage in ("vert", "frag"):
                files.append(tmp_path / "-".join([quality, *defines, f"{name}.{stage}"]))
                files[-1].write_text(build_shader_source(f"{name}.{stage}", adapted, *defines))
    result = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_every_include_file_is_included_somewhere():
    text = "".join(path.read_text() for path in SHADER_DIRECTORY.iterdir())
    assert [
        p.name for p in SHADER_DIRECTORY.glob("*.glsl") if f'#include "{p.name}"' not in text
    ] == []


def test_every_quality_macro_in_a_shader_is_a_preset_field():
    """The preprocessor evaluates an undefined macro in `#if` as 0, with no error."""
    text = "".join(path.read_text() for path in SHADER_DIRECTORY.iterdir())
    macros = set(re.findall(r"\bQUALITY\w*", text))
    assert macros
    assert macros <= LOW.get_shader_macros().keys()


@pytest.mark.parametrize("name", PROGRAMS)
def test_no_program_has_more_samplers_than_opengl_guarantees(name):
    text = "".join(build_shader_source(f"{name}.{stage}", LOW) for stage in ("vert", "frag"))
    samplers = set(re.findall(r"uniform \w?sampler\w+ (\w+)", text))
    # The mist's texture is declared only in a flight with no weather, in place of the weather's.
    assert len(samplers - {"mist_tops"}) <= 16
