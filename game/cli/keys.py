"""`gravelbar keys`: print the effective bindings."""

import sys
from argparse import Namespace

from game.cli.notices import print_file_notices
from game.common.errors import InputError
from game.common.paths import resolve_toml_argument
from game.storage.bindings.layers import get_shipped_keys_path, get_user_keys_path, load_bindings


def run_command(args: Namespace) -> int:
    print_file_notices()
    paths = [get_shipped_keys_path()]
    if args.file or get_user_keys_path().exists():
        paths.append(resolve_toml_argument(args.file) if args.file else get_user_keys_path())
    # The keyboard layout cannot be queried without a window, so assume a US layout.
    bindings, problems = load_bindings(paths, layout={})
    if problems:
        raise InputError("\n".join(problems))
    for path in paths:
        print(f"read {path}", file=sys.stderr)
    lines = []
    for section, actions in bindings.items():
        for action, action_bindings in actions.items():
            key_names = ", ".join(map(str, action_bindings))
            if section == "keyboard":
                lines.append(f"{action}: {key_names}".rstrip())
            elif action_bindings:
                lines.append(f"{section}.{action}: {key_names}")
    sys.stdout.write("\n".join(lines) + "\n")
    return 0
