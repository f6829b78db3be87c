"""The careers opened by this process. One with unsaved changes stays here until a save succeeds."""

from pathlib import Path

from game.storage.careers import (
    CareerFile,
    SaveStatus,
    delete_career,
    inspect_save,
    list_career_directories,
)

RETRY_INTERVAL_S = 3.0


class OpenCareers:
    def __init__(self) -> None:
        self._files: dict[Path, CareerFile] = {}  # in order of use, most recent last
        self._active: CareerFile | None = None
        self._since_retry_s = 0.0

    @property
    def unsaved_files(self) -> list[CareerFile]:
        return [file for file in self._files.values() if file.has_unsaved_changes]

    def get_unsaved_file(self, directory: Path) -> CareerFile | None:
        file = self._files.get(directory)
        return file if file and file.has_unsaved_changes else None

    def list_directories(self) -> list[Path]:
        """Most recently played first, including careers that exist only in memory."""
        stored = list_career_directories()
        opened = [path for path in self._files if path in stored or self.get_unsaved_file(path)]
        return list(dict.fromkeys([*reversed(opened), *stored]))

    def inspect_career(self, directory: Path) -> SaveStatus:
        file = self.get_unsaved_file(directory)
        return SaveStatus(directory, file.career) if file else inspect_save(directory)

    def open_career(self, directory: Path, use_previous: bool = False) -> CareerFile:
        """As `CareerFile.open_directory`, but unsaved changes take precedence over the disk."""
        return self.get_unsaved_file(directory) or CareerFile.open_directory(
            directory, use_previous
        )

    def activate_career(self, file: CareerFile) -> None:
        """Lock `file` and make it the most recently played career."""
        is_latest = next(reversed(self._files.values()), None) is file
        self._files.pop(file.directory, None)
        others_ms = max((other.last_played_ms for other in self._files.values()), default=0)
        self._files[file.directory] = self._active = file
        file.try_lock()
        if not is_latest:
            file.mark_played(others_ms)
        self._flush_file(file)

    def deactivate_career(self, file: CareerFile) -> None:
        if self._active is file:
            self._active = None
        self._flush_file(file)

    def delete_career(self, directory: Path) -> None:
        """Delete the career and its unsaved changes. On InputError, the changes are kept."""
        if file := self._files.get(directory):
            file.release_lock()
        if directory.exists():
            delete_career(directory)
        self._files.pop(directory, None)

    def save_all(self) -> bool:
        """Returns whether every career is now saved."""
        for file in self.unsaved_files:
            self._flush_file(file)
        return not self.unsaved_files

    def retry_saves(self, dt_s: float) -> list[CareerFile]:
        """Call on every frame. Returns the files that this call saved."""
        self._since_retry_s += dt_s
        if self._since_retry_s < RETRY_INTERVAL_S:
            return []
        self._since_retry_s, files = 0.0, self.unsaved_files
        self.save_all()
        return [file for file in files if not file.has_unsaved_changes]

    def _flush_file(self, file: CareerFile) -> None:
        """An unsaved career stays locked, so that another process cannot make it stale."""
        if file.has_unsaved_changes:
            file.save_career(file.career)
        if file is not self._active and not file.has_unsaved_changes:
            file.release_lock()
