import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from site_support import COURSE, NOTES, built

from stepcheck.render import write_site

PHONE = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    out = tmp_path_factory.mktemp("site") / "my notes"
    write_site(built(NOTES), out)
    return out.as_uri()


def test_navigation(page, url):
    page.goto(f"{url}/index.html")
    page.get_by_role("navigation", name="Chapters").get_by_role("link", name="Squares").click()
    page.locator("[rel=next]").click()
    expect(page.locator("h1")).to_have_text("Lines")
    expect(page.locator("#chapters [aria-current]")).to_contain_text("Lines")
    page.get_by_role("link", name="Theorem 1.1").click()
    expect(page.locator(":target")).to_contain_text("The square of a sum")


def test_the_contents_open_on_a_phone(page, url):
    page.set_viewport_size(PHONE)
    page.goto(f"{url}/2-squares.html")
    expect(page.locator("#chapters")).to_be_hidden()
    page.get_by_role("button", name="Contents").click()
    page.locator("#chapters").get_by_role("link", name="Expanding").click()
    expect(page.locator("#chapters")).to_be_hidden()
    expect(page.locator("#expanding")).to_be_in_viewport()


def test_evidence_by_keyboard_down_to_the_source(page, url):
    page.goto(f"{url}/2-squares.html")
    mark = page.locator("#expansion .mark").last
    mark.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Proved")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(mark).to_be_focused()
    mark.press("Enter")
    page.get_by_role("dialog").get_by_role("link", name="line 18").press("Enter")
    expect(page.locator(":target")).to_contain_text("&= a^2 + 2ab + b^2")


def test_a_computed_number_opens_its_evidence(page, url):
    page.goto(f"{url}/10-lines.html")
    page.locator("article .computed").click()
    expect(page.get_by_role("dialog")).to_contain_text("Exact value")


def test_search(page, url):
    page.goto(f"{url}/10-lines.html")
    page.keyboard.press("/")
    page.keyboard.type("poincare\n")
    expect(page.locator("#matches mark")).to_have_text("Poincaré")
    page.locator("#query").fill("<b>unheard")
    expect(page.get_by_role("status")).to_have_text("No matches")
    page.locator("#query").fill("square sum")
    page.locator("#matches a").first.click()
    expect(page).to_have_url(re.compile(r"2-squares\.html#square$"))


def test_evidence_and_solutions_open_without_javascript(browser, url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{url}/2-squares.html")
        expect(page.get_by_text("zebra")).to_be_hidden()
        page.get_by_text("Solution", exact=True).click()
        expect(page.get_by_text("zebra")).to_be_visible()
        page.locator("#dream .mark").click()
        expect(page.get_by_role("dialog")).to_contain_text("Counterexample")


def test_the_theme_is_kept_and_print_is_light_and_unfolded(page, url):
    page.goto(f"{url}/index.html")
    page.get_by_role("button", name="light and dark").click()
    page.goto(f"{url}/2-squares.html")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.emulate_media(media="print")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    expect(page.locator(".bar")).to_be_hidden()
    assert page.get_by_text("zebra").evaluate("text => text.checkVisibility()")


def test_under_a_sub_path_nothing_else_is_requested(page):
    """Every request is answered from memory, so none leaves the browser."""
    files, base, strays = built(NOTES), "http://notes.invalid/a/course/", []
    types = {"html": "text/html", "css": "text/css", "js": "text/javascript"}

    def answer(route):
        name = route.request.url.removeprefix(base)
        if name in files:
            route.fulfill(body=files[name], content_type=types.get(name.rpartition(".")[2]))
        else:
            strays.append(name)
            route.abort()

    page.route("**/*", answer)
    for name in ("index.html", "search.html", "2-squares.html"):
        page.goto(base + name)
    loaded = page.evaluate(
        "document.fonts.ready.then(f => [...f].filter(x => x.status == 'loaded').map(x => x.family))"
    )
    assert {"STIX Two Math", "STIX Two Text"} <= {family.strip('"') for family in loaded}
    assert not strays


def unfolded(page, url):
    page.goto(url)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    page.evaluate("document.fonts.ready.then(() => new Promise(r => requestAnimationFrame(() => setTimeout(r))))")


@pytest.mark.parametrize("folder", [NOTES, COURSE], ids=["sample", "course"])
def test_no_page_scrolls_sideways_on_a_phone(page, tmp_path, folder):
    write_site(built(folder), tmp_path)
    page.set_viewport_size(PHONE)
    widths = {}
    for file in sorted(tmp_path.glob("*.html")):
        unfolded(page, file.as_uri())
        widths[file.name] = page.evaluate("document.documentElement.scrollWidth")
    assert set(widths.values()) == {PHONE["width"]}, widths


@pytest.mark.parametrize(
    ("theme", "viewport", "names"),
    [
        ("light", {"width": 1280, "height": 800}, ("index", "2-squares", "2-squares.source", "map", "search")),
        ("dark", PHONE, ("2-squares", "10-lines", "claims")),
    ],
    ids=["light desktop", "dark phone"],
)
def test_no_serious_accessibility_finding(page, url, theme, viewport, names):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(viewport)
    findings = []
    for name in names:
        unfolded(page, f"{url}/{name}.html?q=square")
        page.evaluate("document.querySelector('.evidence')?.showPopover()")
        violations = Axe().run(page).response["violations"]
        findings += [
            (name, violation["id"], [node["html"][:120] for node in violation["nodes"]])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
    assert not findings
