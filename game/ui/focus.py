"""Directional focus navigation for the keyboard and gamepads."""

from game.ui import theme
from game.ui.rect import Rect
from game.ui.widget import FocusTarget, NavAction, ScreenState

_DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_LATERAL_COST = 0.25


def _get_key_focusable_targets(state: ScreenState) -> dict[int, FocusTarget]:
    return {
        index: target
        for index, target in enumerate(state.targets)
        if getattr(target.control, "key_focusable", True)
    }


def find_initial_focus(state: ScreenState) -> int:
    targets = _get_key_focusable_targets(state)
    return min(targets, key=lambda index: not targets[index].control.autofocus, default=-1)


def move_focus(state: ScreenState, nav: NavAction) -> bool:
    current = state.focused_target
    if not current or nav not in _DIRECTIONS:
        return False
    targets = _get_key_focusable_targets(state)
    costs = {
        # Targets in the current scroll view sort first, so the focus leaves it only at its end.
        index: (not current.scroll_state or target.scroll_state is not current.scroll_state, cost)
        for index, target in targets.items()
        if (target.scroll_state is current.scroll_state or _is_centre_visible(target))
        and (cost := _compute_nav_cost(current.rect, target.rect, *_DIRECTIONS[nav])) is not None
    }
    previous_index = state.focus_index
    if costs:
        state.focus_index = min(costs, key=costs.__getitem__)
        if nav == "down":
            state.focus_index = _find_primary_in_row(targets, state.focus_index)
    elif nav in ("up", "down"):
        state.focus_index = max(targets) if nav == "up" else min(targets)
    scroll_to_focus(state)
    return state.focus_index != previous_index


def _find_primary_in_row(targets: dict[int, FocusTarget], nearest_index: int) -> int:
    """Return the primary button in the row of `nearest_index`, if any, in preference to Back."""
    row_indices = (
        index for index, target in targets.items() if target.rect.y == targets[nearest_index].rect.y
    )
    return next(
        (i for i in row_indices if getattr(targets[i].control, "primary", False)), nearest_index
    )


def _is_centre_visible(target: FocusTarget) -> bool:
    return target.contains_visible_point((target.rect.centre_x, target.rect.centre_y))


def _compute_nav_cost(source: Rect, destination: Rect, dx: int, dy: int) -> float | None:
    """Return the weighted distance to `destination` along (dx, dy), or None if it is behind."""
    right, left = destination.x - source.right, source.x - destination.right
    below, above = destination.y - source.bottom, source.y - destination.bottom
    if dy:
        axial, lateral = below if dy > 0 else above, max(right, left, 0)
    else:
        axial, lateral = right if dx > 0 else left, max(below, above, 0)
    if axial < -1:
        return None
    return axial + lateral * (_LATERAL_COST if dy else 1 / _LATERAL_COST)


def scroll_to_focus(state: ScreenState) -> None:
    target = state.focused_target
    if target and (scroll_state := target.scroll_state):
        # The padding reveals the neighbouring rows and headings, which shows that the list goes on.
        padded = target.rect.make_inset(0, -theme.ROW_HEIGHT - theme.GAP)
        viewport = scroll_state.rect
        delta = min(padded.y - viewport.y, 0) or max(padded.bottom - viewport.bottom, 0)
        scroll_state.scroll_by(delta)
