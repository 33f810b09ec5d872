"""Debian's Chromium, driven by Playwright."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.live.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def chromium(program):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def tab(browser, url, **options):
    """Fails on a script's error, a breach of the content policy, or a request to another host."""
    problems = []
    context = browser.new_context(base_url=url, **options)
    context.set_default_timeout(PATIENCE * 1000)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on(
        "console", lambda message: "Content Security Policy" in message.text and problems.append(message.text)
    )
    context.on(
        "request", lambda request: request.url.startswith((url, "data:")) or problems.append(request.url)
    )
    try:
        yield context.new_page()
    finally:
        context.close()
    assert problems == []


def violations(page):
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [
        (page.url, each["id"], each["nodes"][0]["html"])
        for each in found
        if each["impact"] in ("serious", "critical")
    ]
