import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def temporary_cache_directory(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GNB_DATA_DIR", str(tmp_path_factory.mktemp("downloads")))
        yield


def pytest_ignore_collect(collection_path):
    """Keep --doctest-modules from importing the Streamlit scripts among the test helpers."""
    is_helper = collection_path.suffix == ".py" and not collection_path.name.startswith("test_")
    return is_helper or None


def pytest_addoption(parser):
    parser.addoption(
        "--rounds", type=int, default=1, help="Multiply the iterations of randomized tests."
    )


@pytest.fixture
def rounds(request):
    return request.config.getoption("--rounds")
