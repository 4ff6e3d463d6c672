import pytest

from manual.desk import Desk
from manual.servers import S3, Servers


@pytest.fixture(scope="session")
def s3():
    with S3.start() as server:
        yield server


@pytest.fixture
def desk(tmp_path, postgres, s3):
    with postgres.database() as database:
        yield Desk(tmp_path, Servers(database, s3))
