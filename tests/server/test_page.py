"""The page, in a real Chromium."""

import csv
import os
import re
import shutil

import pytest

import factloom
from factloom.server.access import Access

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("FACTLOOM_REQUIRE_BROWSER"),
    reason="Chromium is not on PATH",
)
CAPITALS = '"$city is the capital of $country"'


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """Fails the test if the page throws, opens an alert, or asks another machine for anything."""
    context, faults = browser.new_context(permissions=["clipboard-read", "clipboard-write"]), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda r: "http://127.0.0.1:" in r.url[:22] or faults.append(r.url))
    yield page
    context.close()
    assert faults == []


def rows(page):
    return page.locator(".rows .item")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def button(page, name):
    return page.get_by_role("button", name=name)


def exported(page, format):
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        button(page, format).click()
    return download.value.path()


def test_from_a_query_to_a_checked_and_exported_table(page, serving, sample, capital_file, cli):
    with serving(sample) as api:
        page.goto(api.address)
        expect(page.get_by_label("Query")).to_be_focused()
        page.keyboard.type('"$city is the capital of [Per')
        expect(page.get_by_role("option").first).to_contain_text("Peru")
        press(page, "ArrowDown", "Enter")
        expect(rows(page).locator(".name")).to_have_text(["Lima"])
        page.reload()
        expect(page.get_by_label("Query")).to_have_value('"$city is the capital of [Peru]"')
        rows(page).first.click()
        expect(page.locator(".detail mark")).to_have_text(["Lima"])
        press(page, "d")
        expect(page.locator(".sheet .cited")).to_have_text("Lima is the capital of Peru.")
        press(page, "Escape")

        page.get_by_role("link", name="Teach").click()
        expect(page.get_by_label("Name of column 1")).to_be_focused()
        for cell in ["country", "city", "Canada", "Ottawa", "Japan", "Tokyo", "Peru", "Lima"]:
            page.keyboard.insert_text(cell)
            press(page, "Tab")
        page.get_by_label("Save as").fill("capital")
        press(page, "Enter")
        expect(rows(page).first).to_be_focused()
        wrong, right = (rows(page).nth(n).locator(".name").all_inner_texts() for n in (0, 1))
        press(page, "r", "a", "r", "k", "u")
        expect(page.locator(".summary")).to_contain_text("2 verdicts")
        press(page, "l")
        expect(rows(page).locator("[aria-pressed=true]")).to_have_count(0)
        expect(button(page, "Learn again")).to_have_text("Learn again")
        button(page, "Decided").click()
        expect(rows(page)).to_have_count(5)

    with serving(sample, api.base_url.port):
        page.reload()
        expect(page.locator(".rows .item.rejected .name")).to_have_text(wrong)
        text = exported(page, "CSV").read_text("utf-8")
    table = [line[:2] for line in csv.reader(text.splitlines())]
    assert right in table and wrong not in table
    assert text == cli("extract", sample, capital_file).stdout


def test_an_error_is_shown_in_its_place(page, api):
    page.goto(api.address)
    page.get_by_label("Query").fill('"😀 of $x" AND "$x:year in $x:date"')
    expect(page.locator("#query-problem")).to_contain_text("already has the type year")
    expect(page.locator(".fault")).to_have_text("$x:date")
    page.get_by_label("Query").fill("")
    page.locator(".cards a").first.click()
    expect(rows(page).first).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Query")).to_have_value("")


def test_pasted_examples_survive_cancelling_and_reloading(page, api, gate):
    learning = gate(api.index, "learn")
    page.goto(f"{api.address}?teach")
    expect(page.get_by_label("Name of column 1")).to_be_focused()
    text = "country\tcity\nCanada\tOttawa\nJapan\tTokyo\nPeru\tLima\nItaly\tRome"
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    press(page, "ControlOrMeta+v")
    expect(page.get_by_label("Example 4, column 2")).to_have_value("Rome")
    button(page, "Learn the table").click()
    expect(page.get_by_label("Progress")).to_be_visible()
    page.reload()
    button(page, "Cancel").click()
    expect(button(page, "Learn the table")).to_be_enabled()
    expect(page.get_by_label("Example 4, column 2")).to_have_value("Rome")
    learning.opened.set()
    assert [job["state"] for job in api.ok("GET", "jobs")] == ["cancelled"]


def test_a_query_s_rows_become_examples_and_a_list_limits_a_column(page, api):
    page.goto(f"{api.address}?q={CAPITALS}")
    button(page, "Teach from these").click()
    countries = [row["country"] for row in api.index.query(CAPITALS, limit=3)]
    expect(page.get_by_label("Example 3, column 2")).to_have_value(countries[2])
    page.get_by_text("Have a list").click()
    page.get_by_label("Names for country").fill("Norway\nHellas\tGreece\n")
    button(page, "Learn the table").click()
    button(page, "Kept").click()
    expect(rows(page).filter(has_text="Athens")).to_contain_text("Hellas")
    shown = rows(page).locator(".name:nth-child(2)").all_inner_texts()
    assert set(shown) <= {*countries, "Norway", "Hellas"}


def test_patterns_names_and_the_cutoff_are_changed_by_keyboard(page, api, capital_file):
    api.learn_capitals()
    before = factloom.Relation.load(capital_file)
    page.goto(f"{api.address}?relation=capital&part=kept")
    expect(page.locator(".plot circle")).to_have_count(len(before.patterns))
    expect(rows(page).first).to_be_focused()
    press(page, "m")
    page.get_by_label("is the same as").fill("Ontario")
    press(page, "Enter")
    expect(rows(page).filter(has_text="Ottawa").locator(".name").first).to_have_text("Ontario")
    worst = page.locator(".patterns code").last.inner_text()
    press(page, "p", *["j"] * len(before.patterns), "r")
    expect(page.locator(".plot .rejected")).to_have_count(1)
    page.get_by_label("Cut-off").press("End")
    expect(rows(page)).to_have_count(3)
    model = factloom.Relation.load(capital_file).model
    assert model.same == (("Ontario", "Canada"),)
    assert (model.rejected_patterns, model.cutoff) == ((worst,), 1)


def test_an_audit_in_a_narrow_dark_window(page, api):
    api.learn_capitals()
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    for address in ("?q=$x is the capital of $y", "?teach", "?relation=capital"):
        page.goto(api.address + address)
        expect(page.locator(".item, .cards a").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    button(page, "Audit").click()
    button(page, "Draw a sample").click()
    expect(rows(page).first).to_be_focused()
    press(page, *"aaraa")
    expect(page.locator(".audit")).to_contain_text(re.compile(r"5 of \d+ judged"))
    precision = api.ok("GET", "relations/capital/audit")["estimate"]["precision"]
    expect(page.locator(".estimate strong")).to_have_text(f"{precision:.0%}")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    button(page, "Switch between light and dark").click()
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_markup_in_the_corpus_stays_text(page, serving, build):
    name, title = "<img src=x onerror=alert(1)>", "<script>alert(2)</script>"
    text = f"😀 <b>Look</b>: Tarn is the capital of {name} now."
    link = factloom.Link(text.index(name), text.index(name) + len(name))
    index = build([factloom.Document(text, title, "javascript:alert(3)", links=[link])])
    with serving(index.path) as api:
        page.goto(f"{api.address}?q={CAPITALS}")
        expect(rows(page).locator(".name")).to_have_text(["Tarn", name])
        expect(rows(page).locator("mark")).to_have_text(["Tarn", name])
        rows(page).first.click()
        button(page, title).click()
        expect(page.locator(".sheet article")).to_have_text(text)
        expect(page.locator(".sheet .source")).to_have_text("javascript:alert(3)")
        expect(page.locator(":is(main, .sheet) :is(img, script, b, a)")).to_have_count(0)


def test_the_page_takes_its_token_from_the_address(page, serving, sample):
    with serving(sample, access=Access("a-token-of-some-length")) as api:
        page.goto(f"{api.address}?q={CAPITALS}")
        expect(page.locator("main")).to_contain_text("needs its token")
        page.goto(f"{page.url}#token=a-token-of-some-length")
        expect(rows(page).first).to_be_visible()
        assert "token" not in page.url
        assert exported(page, "Parquet").read_bytes().startswith(b"PAR1")
