"""`gravelbar files`: check and list every stored file."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout

from game.app.file_check import CATEGORIES, FileReport, check_files
from game.common.paths import get_user_data_directory


def run_command(args: Namespace) -> int:
    with redirect_stdout(sys.stderr):  # The glTF loader prints its warnings.
        reports = list(check_files())
    print(_format_json(reports) if args.json else _format_text(reports))
    return 1 if any(report.error for report in reports) else 0


def _format_json(reports: list[FileReport]) -> str:
    groups: dict[str, list[object]] = {category: [] for category in (*CATEGORIES, "errors")}
    for category, path, details, error in reports:
        if error:
            groups["errors"].append({"path": str(path), "message": error})
        else:
            groups[category].append({"path": str(path), **details})
    return json.dumps(groups, indent=2)


def _format_text(reports: list[FileReport]) -> str:
    root, lines = get_user_data_directory(), []
    for _, path, details, error in reports:
        summary = error or ", ".join(
            f"{key} {round(value, 2) if isinstance(value, float) else value!r}"
            for key, value in details.items()
        )
        lines.append(f"{'ERROR' if error else 'ok':5} {path.relative_to(root)}  {summary}".rstrip())
    error_count = sum(bool(report.error) for report in reports)
    return "\n".join([*lines, f"{root}: {len(reports)} checked, {error_count} unreadable"])
