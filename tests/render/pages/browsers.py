"""One small way to drive a page, in Chromium (by Playwright) and in Firefox (by Marionette).

Playwright can drive only a Firefox of its own build, and the tests use the system's browsers.
"""

import shutil
from contextlib import contextmanager
from itertools import count

from tests.helpers import wait_until

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
LAPTOP, PHONE = (1366, 650), (390, 720)
LETTER = 710, 950  # the room inside a sheet's margins
_VISITS = count()
# By default Chromium emulates a graphics card, and starts a process for each page that it loads.
_THRIFTY = "--disable-gpu", "--disable-software-rasterizer", "--process-per-site"


class Tab:
    """A browser adds resize, go, back, reload, press, click, evaluate and complaints."""

    def open(self, path, address="", size=LAPTOP):
        """Loads a file afresh. Without a new query, a new address would only move within it."""
        if self.evaluate("[innerWidth, innerHeight]") != list(size):
            self.resize(*size)
        self.go(f"{path.as_uri()}?{next(_VISITS)}" + (f"#{address}" if address else ""))
        return self

    def each(self, selector, expression):
        """The value of a JavaScript expression in `node`, for each node that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map((node) => {expression})"
        )

    def texts(self, selector):
        """The text of each match that is displayed."""
        texts = self.each(selector, "node.checkVisibility() ? node.innerText : null")
        return [" ".join(text.split()) for text in texts if text is not None]

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def boxes(self, selector):
        """The left, top, right and bottom of each match."""
        boxes = self.each(selector, "node.getBoundingClientRect().toJSON()")
        return [[box[edge] for edge in ("left", "top", "right", "bottom")] for box in boxes]

    def wait_for(self, selector):
        wait_until(lambda: self.each(selector, "1"))
        return self

    @property
    def address(self):
        return self.evaluate("location.hash.slice(1)")


class ChromiumTab(Tab):
    """`page` is Playwright's own, for what only Chromium can do, such as printing."""

    def __init__(self, page):
        self.page, self._complaints = page, []
        self.go, self.reload, self.click = page.goto, page.reload, page.click
        self.evaluate, self.back = page.evaluate, page.go_back
        page.on("console", lambda message: self._complaints.append(message.text))
        page.on("pageerror", lambda error: self._complaints.append(str(error)))
        page.on("request", self._requested)

    def _requested(self, request):
        if not request.is_navigation_request():
            self._complaints.append(f"fetched {request.url}")

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def complaints(self):
        """The console messages, script errors and fetches since the last call."""
        found, self._complaints = self._complaints, []
        return found


class FirefoxTab(Tab):
    def __init__(self, driver, log):
        self.driver, self._log = driver, log
        self.go, self.reload, self.back = driver.navigate, driver.refresh, driver.go_back

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def resize(self, width, height):
        """Firefox's window has a least width of about 500 pixels."""
        frame = self.evaluate("outerHeight - innerHeight")
        self.driver.set_window_rect(width=width, height=height + frame)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def press(self, *keys):
        from marionette_driver.keys import Keys

        sequence = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            name = key.upper().replace("ARROW", "ARROW_")
            sequence.send_keys(getattr(Keys, name) if len(key) > 1 else key)
        sequence.perform()

    def complaints(self):
        """The script errors since the last call."""
        return [line for line in self._log if line.startswith("JavaScript error: file:")]


@contextmanager
def on_paper(page):
    page.emulate_media(media="print")
    try:
        yield
    finally:
        page.emulate_media(media="null")


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_THRIFTY)


@contextmanager
def running_firefox(folder):
    from marionette_driver.marionette import Marionette

    log = folder / "firefox.log"
    driver = Marionette(
        bin=FIREFOX,
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(log),
        prefs={"devtools.console.stdout.content": True},
    )
    try:
        driver.start_session()
        with log.open(errors="replace") as lines:
            yield FirefoxTab(driver, lines)
    finally:
        driver.cleanup()
