import pytest

from tests.hardware.uno import Uno, be_patient


@pytest.fixture
def uno(tmp_path_factory, monkeypatch):
    be_patient(monkeypatch)
    with Uno(tmp_path_factory) as running:
        yield running
