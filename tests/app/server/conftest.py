import httpx
import pytest

from tests.app.server.guests import Page
from tests.app.server.running import PATIENCE, Overhand
from tests.engine.tables import SHAPERS


@pytest.fixture
def overhand(tmp_path, recogniser):
    with Overhand(tmp_path, recogniser, lan=True) as overhand:
        overhand.setup.start("sex-magic", SHAPERS, {})
        yield overhand


@pytest.fixture
def client(overhand):
    with httpx.Client(base_url=overhand.url, timeout=PATIENCE, trust_env=False) as client:
        yield client


@pytest.fixture
def host(client):
    return Page(client)


@pytest.fixture
def phone(overhand, client):
    """Joins a seat of the game on the table, or with None as a display."""
    return lambda seat: Page(client, overhand.code(seat))
