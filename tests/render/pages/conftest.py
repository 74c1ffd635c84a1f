"""Browsers for the tests of pages. Each starts once, and a page that complains fails its test."""

import pytest

from tests.render.pages import browsers


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="package")
def chromium_browser():
    if not browsers.CHROMIUM:
        pytest.skip("Chromium is not installed")
    with browsers.running_chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def _chromium_tab(chromium_browser):
    permissions = ["clipboard-read", "clipboard-write"]
    return browsers.ChromiumTab(chromium_browser.new_page(permissions=permissions))


@pytest.fixture(scope="package")
def _firefox_tab(tmp_path_factory):
    if not browsers.FIREFOX:
        pytest.skip("Firefox is not installed")
    with browsers.running_firefox(tmp_path_factory.mktemp("firefox")) as tab:
        yield tab


@pytest.fixture
def chromium(_chromium_tab):
    yield _chromium_tab
    assert _chromium_tab.complaints() == []


@pytest.fixture
def firefox(_firefox_tab):
    yield _firefox_tab
    assert _firefox_tab.complaints() == []


@pytest.fixture(params=["chromium", "firefox"])
def tab(request):
    """Runs a test in both browsers."""
    return request.getfixturevalue(request.param)
