"""The confirmation for quitting while a career has unsaved changes."""

from collections.abc import Callable

from game.storage.open_careers import OpenCareers
from game.ui.pages import Dialog


class QuitDialog(Dialog):
    def __init__(self, careers: OpenCareers, force_quit: Callable[[], object]) -> None:
        paragraphs = [
            f"{file.career.pilot} (day {file.career.day}) has unsaved progress. {file.save_error}"
            for file in careers.unsaved_files
        ]
        paragraphs.append(
            "Quitting now loses that progress. If you fix the cause while this message is open, "
            "the game saves and then quits."
        )
        answers = [("Keep playing", None), ("Quit without saving", force_quit)]
        super().__init__("Career not saved", "\n\n".join(paragraphs), answers)
        self._careers, self._force_quit = careers, force_quit

    def on_frame(self, dt_s: float) -> None:
        if not self._careers.unsaved_files:
            self._force_quit()
