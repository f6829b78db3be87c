"""Opening a career in its own region, and the dialogs for a damaged save or a lost region."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.app.app import App
from game.common.errors import InputError
from game.gameplay.career.state import Career, has_valid_strip_indexes
from game.screens.career.career_session import CareerSession
from game.screens.career.hub import HubScreen
from game.screens.career.widgets import format_money
from game.storage.career_saves import REGION_FILENAME, SAVE_FILENAME
from game.storage.careers import CareerFile, inspect_save
from game.storage.file_format import NewerFormatError
from game.ui.pages import Dialog
from game.world.region import Region
from game.world.region_id import RegionId


class _RegionLostError(InputError):
    """The career's region is unusable, and its seed may generate different strips."""


def show_hub(session: CareerSession) -> None:
    session.app.replace_screen_stack(HubScreen(session))


def open_career(
    app: App, directory: Path, use_previous: bool = False, relocate: bool = False
) -> None:
    """With `relocate`, the player has accepted a regenerated region in place of a lost one."""
    try:
        file = app.careers.open_career(directory, use_previous)
    except InputError as error:
        _show_error(app, directory, error, offer_previous=not inspect_save(directory).career)
        return
    try:
        region = _load_region(app, file, relocate)
        if not has_valid_strip_indexes(file.career, region):
            raise InputError(
                f"{directory / SAVE_FILENAME}: it names a strip that its region does not have"
            )
        show_hub(CareerSession(app, file, region, show_hub))
    except InputError as error:
        file.release_lock()
        app.show_title()
        if isinstance(error, _RegionLostError):
            accept = partial(open_career, app, directory, use_previous, relocate=True)
            _confirm_relocation(app, file.career, error, accept)
        else:
            _show_error(app, directory, error, offer_previous=not use_previous)


def _load_region(app: App, file: CareerFile, relocate: bool) -> Region:
    """The career's own copy, or else a regenerated region that is verified or accepted."""
    path, previous_id = file.directory / REGION_FILENAME, app.regions.region_id
    try:
        region = app.regions.switch_to_encoded_region(file.read_region_bytes(), path)
        if file.matches_region(region):
            file.record_strips(region)
            return region
        app.regions.discard_region(previous_id)
        cause = f"{path}: it holds a different island"
    except NewerFormatError:
        raise
    except InputError as error:
        cause = str(error)
    if relocate or file.can_verify_region:
        region = app.regions.switch_region(RegionId(file.career.seed))
        if relocate or file.has_same_strips(region):
            file.replace_region(region)
            return region
    raise _RegionLostError(cause)


def _confirm_relocation(
    app: App, career: Career, error: InputError, accept: Callable[[], object]
) -> None:
    text = (
        f"The island file of {career.pilot}'s career is missing or unusable. If you have a "
        "backup, go back and restore it.\n\n"
        f"Or continue on a rebuilt region {career.seed}. Its strips may be in different places "
        "under the same names. You keep your money, aircraft, reputation and logbook, and no "
        f"file is deleted.\n\n{error}"
    )
    answers = [("Back", None), ("Continue on a rebuilt island", accept)]
    app.stack.push_screen(Dialog("Cannot load the island", text, answers))


def _show_error(app: App, directory: Path, error: InputError, offer_previous: bool) -> None:
    text = str(error)
    answers: list[tuple[str, Callable[[], object] | None]] = [("Back", None)]
    is_newer = isinstance(error, NewerFormatError)
    if (
        offer_previous
        and not is_newer
        and (previous_save := inspect_save(directory).previous_career)
    ):
        text += (
            f"\n\nThe last good save has {previous_save.pilot} on day {previous_save.day}, with "
            f"{format_money(previous_save.money)}. "
            "If you open that, the damaged file is kept beside it."
        )
        open_previous = partial(open_career, app, directory, use_previous=True)
        answers.insert(0, ("Open the last good save", open_previous))
    app.stack.push_screen(Dialog("Cannot open the career", text, answers))
