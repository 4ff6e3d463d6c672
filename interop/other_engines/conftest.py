import os
from contextlib import closing
from dataclasses import dataclass

import pytest

pytest.register_assert_rewrite("other_engines.lakes")

from harness.engines import Pintail  # noqa: E402
from harness.jvm import ROOT, java, read_line  # noqa: E402
from other_engines import readers  # noqa: E402
from other_engines.lakes import BridgedLake, Judges  # noqa: E402

# Every client is given the test server's keys, and must look for no others.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["SPARK_LOCAL_IP"] = os.environ["SPARK_LOCAL_HOSTNAME"] = "127.0.0.1"


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="every reader takes every filter")
    parser.addoption("--seeds", type=int, default=2, help="how many random histories to run")
    parser.addoption("--first-seed", type=int, default=0)


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        first = metafunc.config.getoption("first_seed")
        metafunc.parametrize("seed", range(first, first + metafunc.config.getoption("seeds")))


@dataclass(frozen=True)
class S3:
    port: str
    key_id: str
    secret: str
    bucket: str
    region = "us-east-1"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def create_secret(self):
        return (
            f"CREATE SECRET (TYPE s3, KEY_ID '{self.key_id}', SECRET '{self.secret}',"
            f" REGION '{self.region}', ENDPOINT '127.0.0.1:{self.port}', URL_STYLE 'path',"
            " USE_SSL false)"
        )


@pytest.fixture(scope="session")
def s3():
    target = ROOT / "testkit/target"
    class_path = [target / "classes", (target / "classpath.txt").read_text()]
    with java(class_path, "dev.pintail.testkit.S3Main") as server:
        yield S3(*read_line(server).split())


@pytest.fixture(scope="session")
def pintail(tmp_path_factory, s3):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PINTAIL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with Pintail.start() as session:
            session.execute(s3.create_secret())
            yield session


@pytest.fixture(scope="session")
def spark(tmp_path_factory, s3):
    with readers.Spark.start(tmp_path_factory.mktemp("spark"), s3) as session:
        yield session


@pytest.fixture(scope="session")
def pyiceberg(s3):
    return readers.PyIceberg(s3)


@pytest.fixture(scope="session")
def judges(request, spark, pyiceberg):
    with closing(readers.DuckDbExtensions()) as duckdb:
        everyone = [spark, readers.Kernel(spark), pyiceberg, readers.Deltalake(), duckdb]
        yield Judges(everyone, request.config.getoption("thorough"))


@pytest.fixture
def unattached(pintail, tmp_path):
    lake = BridgedLake(pintail, tmp_path)
    yield lake
    lake.detach()


@pytest.fixture
def lake(unattached):
    unattached.attach()
    return unattached
