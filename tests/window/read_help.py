"""Print the help screen's key labels for each keyboard layout as JSON: `read_help LAYOUT...`.

The first result is for the display's initial layout. The others are selected while the game runs.
"""

import json
import subprocess
import sys

from game.aircraft.aircraft_file import load_aircraft
from game.gameplay.checkpoint_run import create_checkpoint_config
from game.screens.flight import start_flight
from game.screens.help import HelpScreen
from game.screens.launch import DEFAULT_SEED, open_app
from game.storage.settings import SettingsStore
from game.ui.labels import KeyCap
from game.ui.layout import Row
from game.world.region_id import RegionId
from tests.window.harness import SMALL_WINDOW_SIZE, wait_until


def collect_key_labels(widget):
    children = getattr(widget, "children", [])
    if isinstance(widget, Row) and isinstance(children[-1], KeyCap):
        return {children[0].text: [key_cap.text for key_cap in children[1:]]}
    return {
        label: key_labels
        for child in children
        for label, key_labels in collect_key_labels(child).items()
    }


def main(layouts):
    with open_app(SettingsStore(quality="low"), SMALL_WINDOW_SIZE) as app:
        region = app.regions.load_region(RegionId(DEFAULT_SEED))
        start_flight(app, create_checkpoint_config(region, load_aircraft("pipit")))
        app.stack.top_screen.get_shortcuts()["help"]()
        assert isinstance(app.stack.top_screen, HelpScreen)
        app.update_frame(0.0)
        labels_by_layout = [collect_key_labels(app.stack.top_screen.build_widget().body)]
        for layout in layouts:
            subprocess.run(["setxkbmap", layout], check=True)

            def has_layout_changed(revision=app.input.revision):
                app.window.poll_events()
                app.update_frame(0.25)
                app.window.skip_frame()
                return app.input.revision != revision

            wait_until(has_layout_changed, f"the {layout} layout")
            labels_by_layout.append(collect_key_labels(app.stack.top_screen.build_widget().body))
    print(json.dumps(labels_by_layout))


if __name__ == "__main__":
    main(sys.argv[1:])
