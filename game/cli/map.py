"""`gravelbar map`: list a region's strips and sites, and draw its chart."""

import argparse
import json
import sys

import msgspec

from game.common.outputs import check_output, write_output
from game.common.paths import expand_home
from game.storage.region_cache import open_region
from game.world.chart_export import CHART_OUTPUT, render_chart_png
from game.world.region import Region
from game.world.region_id import RegionId
from game.world.strip import Strip


def run_command(args: argparse.Namespace) -> int:
    chart_path = args.png and expand_home(args.png)
    if chart_path:
        check_output(chart_path, CHART_OUTPUT, create_parents=True)
    region = open_region(RegionId(args.seed))
    if chart_path:
        write_output(chart_path, CHART_OUTPUT, render_chart_png(region), create_parents=True)
        print(f"The chart is in {chart_path}", file=sys.stderr)
    print(_format_json(region) if args.json else _format_table(region))
    return 0


def _format_json(region: Region) -> str:
    groups = {
        "strips": region.strips,
        "water_sites": region.water_sites,
        "snow_sites": region.snow_sites,
    }
    entries = {key: [*map(_make_json_entry, strips)] for key, strips in groups.items()}
    return json.dumps({"name": region.name, "seed": region.seed} | entries, indent=2)


def _make_json_entry(strip: Strip) -> dict[str, object]:
    fields = msgspec.structs.asdict(strip)
    del fields["corridors"]
    return fields | {"one_way": _is_one_way(strip)}


def _format_table(region: Region) -> str:
    lines = [f"{region.name}, seed {region.seed}", _format_header("#", "name")]
    for index, strip in enumerate(region.strips):
        row = _format_row(strip, str(index))
        lines.append(row + ("  home" if index == 0 else "  one-way" * _is_one_way(strip)))
    for title, sites in (("water site", region.water_sites), ("snow site", region.snow_sites)):
        if sites:
            lines += ["", _format_header("", title)]
        for site in sites:
            notes = "  one-way" * _is_one_way(site) + "  winter only" * (site.kind == "frozen_lake")
            lines.append(_format_row(site, "") + notes)
    return "\n".join(lines)


def _format_header(number: str, name: str) -> str:
    return (
        f"{number:>2}  {name:<21}{'kind':<15}{'size, m':>8}{'elev, m':>9}{'heading':>9}"
        f"{'slope':>7}{'east, km':>10}{'north, km':>11}"
    )


def _format_row(strip: Strip, number: str) -> str:
    size = f"{strip.length_m:.0f} x {strip.width_m:.0f}"
    return (
        f"{number:>2}  {strip.name:<21}{strip.kind.replace('_', ' '):<15}{size:>8}"
        f"{strip.elevation_m:>9.0f}{round(strip.heading_deg) % 360:>9}{strip.slope_deg:>7.1f}"
        f"{strip.east_m / 1000:>10.1f}{strip.north_m / 1000:>11.1f}"
    )


def _is_one_way(strip: Strip) -> bool:
    return len(strip.corridors) == 1
