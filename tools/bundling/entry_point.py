"""The main script of a bundle's executable."""

import os
import sys

# Unlike a normal interpreter, a frozen one does not treat the C locale as UTF-8, so it cannot open
# its own files under a non-ASCII path. That includes extension modules, so this precedes imports.
if sys.getfilesystemencoding() == "ascii" and os.environ.get("LC_ALL") != "C.UTF-8":
    os.execve(sys.executable, sys.argv, os.environ | {"LC_ALL": "C.UTF-8"})

from game.cli.main import main
from game.common.paths import get_asset_directory

os.environ["PYSDL2_DLL_PATH"] = str(get_asset_directory("config").with_name("sdl2"))
sys.exit(main())
