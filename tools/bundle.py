"""Install the dev extra and build bundles in dist/: bundle.py [linux|windows|macos]..."""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tools.virtual_environment import CHECKOUT, VENV_PYTHON, ensure_installed

ensure_installed("dev")
sys.exit(subprocess.call([str(VENV_PYTHON), "-m", "tools.bundling", *sys.argv[1:]], cwd=CHECKOUT))
