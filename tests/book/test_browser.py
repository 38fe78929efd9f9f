"""The built book in Chromium, opened from its folder. Any error or outside request fails a test."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from refclf.formula import FORMULAS
from refclf.lecture import index
from refclf.lecture.lessons import LESSONS

QUIET = (  # the browser's own traffic
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    names = "chromium", "chromium-browser", "google-chrome", "chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the path")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET.split())


@pytest.fixture
def page(browser, folder):
    page, troubles = browser.new_page(viewport={"width": 1440, "height": 900}, offline=True), []
    inside = folder.as_uri() + "/"
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", troubles.append)
    page.on("requestfailed", troubles.append)
    page.on("request", lambda r: r.url.startswith(inside) or troubles.append(r.url))
    page.goto(inside + "index.html")
    yield page
    page.close()
    assert not troubles


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => Promise.all(all.map({expression}))")


def test_every_link_resolves(page):
    ids, links = each(page, "[id]", "e => e.id"), each(page, "a", "a => a.getAttribute('href')")
    assert len(ids) == len(set(ids)) and len(links) > 1000
    wanted = {*links, *(f"#{entry.anchor}" for entry in index.entries())}
    assert wanted <= {f"#{id}" for id in ids}
    assert {f"formula-{id}" for id in FORMULAS} <= set(ids)


def test_every_picture_and_font_loads(page):
    load = "i => (i.loading = 'eager', i.decode().then(() => [i.naturalWidth, i.alt]))"
    pictures = each(page, "img", load)
    assert len(pictures) > 100 and all(width and "Shown: " in alt for width, alt in pictures)
    fonts = "Promise.all([...document.fonts].map(font => font.load().then(f => f.status)))"
    assert page.evaluate(fonts) == ["loaded"] * 3


def test_search_finds_a_slide_from_the_keyboard(page):
    page.keyboard.press("/")
    page.keyboard.type("learning rate")
    page.keyboard.press("ArrowDown")
    expect(page.locator("#results a").first).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Numerical optimization")).to_be_in_viewport()
    expect(page.locator("#results")).to_be_hidden()
    page.keyboard.press("j")
    expect(page.locator("nav [aria-current]")).to_have_text("Intuition for Newton's method")


def test_searching_does_not_lose_the_place(page):
    page.locator("nav").get_by_text("Decision boundary", exact=True).click()
    place = page.evaluate("scrollY")
    page.keyboard.press("/")
    page.keyboard.type("bias")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Escape")
    assert page.evaluate("scrollY") == place > 0


def test_search_agrees_with_explain(page):
    for words in "MLE", "Naïve Bayes", "regularis", "log loss", "hess", "Poisson", "K > 2", "e7":
        page.fill("#search", words)
        best = [f"#{entry.anchor}" for entry in index.search(words)]
        assert best and each(page, "#results a", "a => a.hash")[: len(best)] == best
    page.fill("#search", "<img src=x> zzz")
    expect(page.locator("#results")).to_have_text("Nothing found")


def test_each_slider_changes_its_picture(page):
    names = [n for n, one in LESSONS.items() if any(p.frames for p in one.parameters.values())]
    assert len(names) == page.get_by_role("slider").count() >= 6
    for name in names:
        lesson, seen = page.locator(f"#lesson-{name}"), []
        for key in "Home", "ArrowRight", "End":
            lesson.get_by_role("slider").press(key)
            seen.append(tuple(each(lesson.page, f"#lesson-{name} img:visible", "i => i.src")))
        assert len(set(seen)) == 3
    expect(page.locator("#lesson-newton output")).to_have_text("step = 0.1")
    expect(page.locator("#lesson-newton table:visible")).to_contain_text("not in 500")


def test_a_name_in_the_code_leads_to_its_definition(page):
    page.locator("#formula-logistic-posterior pre a", has_text="sigmoid").click()
    expect(page.locator(":target")).to_contain_text("def sigmoid(")
    expect(page.locator(":target")).to_be_in_viewport()


@pytest.mark.parametrize("width", [320, 390, 768, 1024, 1440])
def test_nothing_is_wider_than_its_place(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    spill = "e => e.scrollWidth > e.clientWidth + 1 && e.innerText.slice(0, 80)"
    assert not any(each(page, "html, .left, .right, .lesson, pre", spill))


def test_the_contents_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="Contents").click()
    page.locator("nav").get_by_text("Class conditionals", exact=True).click()
    expect(page.locator("nav")).to_be_hidden()
    expect(page.locator("#bayer-class-conditionals h3")).to_be_in_viewport()
