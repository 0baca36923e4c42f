from collections.abc import Iterator

import pytest

import gpcogl


@pytest.fixture(scope="session")
def ctx() -> Iterator[gpcogl.Context]:
    with gpcogl.Context() as context:
        yield context
