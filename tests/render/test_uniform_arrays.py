from pathlib import Path

import game
from game.render.uniform_arrays import make_vector_array


def test_a_new_array_is_zero_even_in_reused_memory():
    stale = make_vector_array(144)
    for index in range(len(stale)):
        stale[index] = (7.0, 7.0, 7.0, 7.0)
    del stale
    vectors = make_vector_array(144)
    assert {vectors[index][axis] for index in range(144) for axis in range(4)} == {0.0}


def test_no_other_module_allocates_an_uninitialised_uniform_array():
    """A shader that reads one draws differently on each run, as with black streaks or mud."""
    paths = Path(game.__file__).parent.rglob("*.py")
    names = [p.name for p in paths if "4f.empty_array" in p.read_text(encoding="utf-8")]
    assert names == ["uniform_arrays.py"]
