"""The sample of a player's directory that version 1 of every format wrote."""

import shutil
from pathlib import Path

V1_PLAYER_DIRECTORY = Path(__file__).parent / "samples" / "v1-player-directory"


def install_v1_player_directory(home):
    shutil.copytree(V1_PLAYER_DIRECTORY, home, dirs_exist_ok=True)
