import pytest

from tests.console.pages import Pages


@pytest.fixture
def pages(ward):
    """The admin, as the clinic's administrator."""
    return Pages(ward.signed_in())
