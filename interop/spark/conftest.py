import pytest
from sessions import catalog_settings, start

from harness.jvm import ROOT, java, read_line


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A master and two workers, each of which starts an executor process."""
    session = start("local-cluster[2,1,1024]", tmp_path_factory.mktemp("spark"))
    yield session
    session.stop()


@pytest.fixture(scope="session")
def s3(engines):
    """The path of a bucket, and the catalog's settings for it."""
    target = ROOT / "testkit/target"
    class_path = [target / "classes", (target / "classpath.txt").read_text()]
    with java(class_path, "dev.pintail.testkit.S3Main") as server:
        port, key_id, secret, bucket = read_line(server).split()
        _, reference = engines
        reference.execute(
            f"CREATE SECRET (TYPE s3, KEY_ID '{key_id}', SECRET '{secret}', USE_SSL false,"
            f" ENDPOINT '127.0.0.1:{port}', REGION 'us-east-1', URL_STYLE 'path')"
        )
        settings = {
            "s3.access.key": key_id,
            "s3.secret.key": secret,
            "s3.region": "us-east-1",
            "s3.endpoint": f"http://127.0.0.1:{port}",
            "s3.path.style.access": "true",
        }
        yield bucket, settings


@pytest.fixture
def settings(lake):
    return catalog_settings(lake)


@pytest.fixture
def spark(cluster, settings):
    session = cluster.newSession()
    for key, value in settings.items():
        session.conf.set(key, value)
    return session
