from contextlib import ExitStack, closing

import pytest

pytest.register_assert_rewrite("harness")

from harness.engines import DuckDb, Pintail, Reference  # noqa: E402
from harness.lake import Lake  # noqa: E402
from harness.postgres import Postgres  # noqa: E402


@pytest.fixture(scope="session")
def engines():
    with Pintail.start() as pintail, closing(Reference()) as reference:
        yield pintail, reference


@pytest.fixture(scope="session")
def postgres():
    with Postgres.start() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres", "duckdb"])
def catalog(request):
    return request.param


@pytest.fixture
def lake(request, catalog, engines, tmp_path):
    with ExitStack() as stack:
        if catalog == "postgres":
            database = request.getfixturevalue("postgres").database()
            location = f"postgres:{stack.enter_context(database)}"
        else:
            location = f"{catalog}:{tmp_path}/catalog.db"
        yield stack.enter_context(closing(Lake(catalog, location, tmp_path / "data", *engines)))


@pytest.fixture(params=["pintail", "reference"])
def writer(request, lake):
    """Each side in turn, as the one that creates the lake."""
    return getattr(lake, request.param)


@pytest.fixture
def plain():
    with closing(DuckDb()) as database:
        yield database
