"""Breadth-first search of a screen's focus graph, using a controller's direction buttons."""

from game.ui.buttons import Pressable


def find_routes(rig):
    """Return the button presses that lead from the current focus to each reachable index."""
    stack = rig.app.stack
    state = stack.screen_state

    def get_position():
        return state.focus_index, [(area, area.offset) for area in state.scroll_areas]

    def restore_position(position):
        state.focus_index, offsets = position
        for area, offset in offsets:
            area.offset = offset
        stack.request_rebuild()
        return stack.screen_state.focused_target

    start = get_position()
    routes, queue = {state.focus_index: ()}, [start]
    for position in queue:
        target = restore_position(position)
        # Left and right would change the value of any other control.
        moves_sideways = target and isinstance(target.control, Pressable)
        for direction in ("down", "up", "left", "right")[: 4 if moves_sideways else 2]:
            restore_position(position)
            rig.press_buttons(direction)
            if stack.screen_state.focus_index not in routes:
                routes[state.focus_index] = (*routes[position[0]], direction)
                queue.append(get_position())
    restore_position(start)
    return routes


def focus_control(rig, label):
    state = rig.app.stack.screen_state
    index = [getattr(target.control, "label", "") for target in state.targets].index(label)
    rig.press_buttons(*find_routes(rig)[index])
    assert state.focus_index == index, label
