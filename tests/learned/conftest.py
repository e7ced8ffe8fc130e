import pytest

from fakecoin.detect.learned import LearnedFilter


@pytest.fixture(scope="session")
def learned():
    return LearnedFilter()
