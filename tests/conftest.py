import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def pages_run_here_wait_for_no_browser():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pages.parts.explorer.sleep", lambda seconds: None)
        yield
