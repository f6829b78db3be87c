"""The open career, shared by all career screens. Every change is saved at once."""

from collections.abc import Callable

from game.app.app import App
from game.gameplay.career.career_context import CareerContext
from game.gameplay.career.job import Job
from game.gameplay.career.job_board import JobBoard
from game.gameplay.career.state import Career
from game.storage.careers import CareerFile
from game.ui.labels import ErrorNotice
from game.ui.widget import Widget
from game.world.region import Region


class CareerSession:
    def __init__(
        self, app: App, file: CareerFile, region: Region, show_hub: Callable[[CareerSession], None]
    ) -> None:
        self.app, self.region, self._file, self._show_hub = app, region, file, show_hub
        self._context = CareerContext(region, file.career, app.settings.current.model)
        self._board = JobBoard(self._context)
        self._board_key: object = None

    @property
    def career(self) -> Career:
        return self._file.career

    @property
    def context(self) -> CareerContext:
        model = self.app.settings.current.model
        if self._context.career is not self.career or self._context.model != model:
            self._context = CareerContext(self.region, self.career, model)
        return self._context

    @property
    def board(self) -> JobBoard:
        context = self.context
        board_key = self.career.turn, context.aircraft, context.model
        if board_key != self._board_key:
            self._board, self._board_key = JobBoard(context), board_key
        return self._board

    @property
    def jobs(self) -> list[Job]:
        while not self.board.is_complete:
            self.board.advance_planning()
        return list(self.board.jobs)

    def save_career(self, career: Career) -> None:
        self._file.save_career(career)

    def build_notices(self) -> list[Widget]:
        if not self._file.has_unsaved_changes:
            return []
        return [
            ErrorNotice(f"{self._file.save_error} You can fly on: the game keeps trying to save.")
        ]

    def show_hub(self) -> None:
        self._show_hub(self)

    def activate_career(self) -> None:
        """Lock the career's file. Call this when a career screen takes over the scene."""
        self.app.careers.activate_career(self._file)

    def deactivate_career(self) -> None:
        self.app.careers.deactivate_career(self._file)
