import pytest

from tests.window.harness import VirtualDisplay


@pytest.fixture
def display():
    with VirtualDisplay() as display:
        yield display
