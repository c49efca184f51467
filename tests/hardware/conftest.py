import pytest

from tests.hardware.uno import Uno


@pytest.fixture
def uno(tmp_path_factory):
    with Uno(tmp_path_factory) as running:
        yield running
