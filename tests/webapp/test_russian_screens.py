"""No screen of the app, the briefing or the replay shows English to a Russian reader."""

import pytest
import yaml
from english import english_words
from playwright.sync_api import expect

import airsim
from airsim.scenario.sources import shipped

# The orders of those that are left out are all in the larger examples.
EXAMPLES = sorted(
    shipped().keys()
    - {"escort", "intercept", "patrol", "recon", "strike", "two-depots", "two-zones"}
)
# `look` gathers what a reader can see or hear. What stands in a box for typing is the file's own.
LOOKING = """
const seen = new Set();
const all = (selector) => [...document.querySelectorAll(selector)];
function look(root = document.body) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const unread = "script, style, noscript, textarea, code, pre";
        if (!walker.currentNode.parentElement.closest(unread)) seen.add(walker.currentNode.data);
    }
    for (const name of ["title", "aria-label", "placeholder", "alt"]) {
        for (const one of root.querySelectorAll(`[${name}]`)) seen.add(one.getAttribute(name));
    }
    seen.add(document.title);
}
// Each click redraws the page, so `first` must bring it back to where the buttons are.
function clickEach(selector, first, then = () => {}) {
    for (let number = 0; first(), number < all(selector).length; number++) {
        all(selector)[number].click();
        look();
        then();
    }
}
"""
EACH_ORDER = """
const lookAtOrders = () => {
    clickEach("#panel .leg > .line > button:first-child", () => {});
    clickEach("#panel [data-order]", () => {});
};
"""


def english_in(page, steps="", allowed=()):
    """Each English word that shows during these steps, with a text that has it."""
    texts = page.evaluate(f"() => {{ {LOOKING} look(); {steps}; return [...seen]; }}")
    return {word: text for text in texts for word in english_words(text, allowed)}


def assert_none(found):
    assert not found, "\n".join(f"{word} in: {text[:200]!r}" for word, text in found.items())


def english_in_dialog(page, opener):
    opener.click()
    expect(page.locator("dialog")).to_be_visible()
    found = english_in(page, "seen.clear(); look(document.getElementById('dialog'))")
    page.keyboard.press("Escape")
    return found


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_tab_and_form_of_an_example(app, enter, name):
    page = enter(app, f"file={app.do('create', example=name)['file']}", "ru").page
    page.wait_for_selector("#chances")
    steps = """
        const tab = (name) => () => all(`[data-tab=${name}]`)[0].click();
        clickEach("[data-tab]", () => {});
        clickEach("#panel .entry", tab("ground"));
        clickEach("#panel .entry", tab("flights"), lookAtOrders);
        for (const name of ["board", "ground"]) clickEach("#panel [aria-pressed]", tab(name));
        clickEach("#panel > div > .row > button", tab("rules"))"""
    assert_none(english_in(page, EACH_ORDER + steps))


def test_the_dialogs_of_a_plan_and_an_empty_board(app, enter):
    planner = enter(app, f"file={app.do('create', example='raid')['file']}", "ru")
    page = planner.page
    page.click("#panel .entry")
    found = english_in_dialog(page, page.get_by_role("button", name="Переименовать"))
    found |= english_in_dialog(page, page.locator("#bar button", has_text="…"))
    planner.tab("board")
    found |= english_in_dialog(page, page.locator("#panel button", has_text="…").first)
    planner.press("Закрепить этот план")
    planner.fill("Ходов в фазе", 3)
    page.wait_for_selector("#verdict")
    found |= english_in(page)
    page.click(".brand")
    page.click("#empty")
    page.wait_for_selector("#numbers text")
    assert_none(found | english_in(page, "clickEach('[data-tab]', () => {})"))


def test_jobs_results_and_the_first_screen(app, enter):
    planner = enter(app, f"file={app.do('create', example='hex-331')['file']}", "ru")
    page, found = planner.page, {}
    page.wait_for_selector("#panel .entry")
    planner.tab("studies")
    page.locator("#panel details").evaluate_all("(all) => all.forEach((one) => one.open = true)")
    page.click("[data-study=run] .primary")
    expect(page.locator("dialog")).to_be_visible()
    planner.press("Закрыть", "dialog")
    planner.field("Значения").fill("9999")
    for kind in "odds", "sweep":
        page.click(f"[data-study={kind}] .primary")
        expect(page.locator("[data-job]").first).to_contain_text(
            page.inner_text(f"[data-study={kind}] summary")
        )
        expect(page.locator("[data-job]").first).to_have_attribute("data-state", "failed")
        found |= english_in(page)
    planner.field("Прогоны", "[data-study=batch]").fill("5 000 000")
    page.click("[data-study=batch] .primary")
    page.wait_for_selector("[data-job] progress[value]")
    found |= english_in(page)
    page.click("[data-state=running] button")
    found |= english_in_dialog(page, page.locator(".unfinished button").last)
    page.click(".brand")
    page.wait_for_selector("[data-example]")
    assert_none(found | english_in(page, allowed=[app.folder]))


def known_by_id_alone(briefing):
    """A side is not told the name of an enemy that only its own orders mention."""
    known = yaml.safe_load(briefing.with_name("known.yaml").read_text("utf-8"))
    unseen = [id for id, seen in known.get("sightings", {}).items() if "aircraft" not in seen]
    return unseen + known["view"].get("unlocated", [])


@pytest.mark.parametrize("name", shipped("campaign"))
def test_a_campaigns_screen_and_briefings(app, enter, visit, name):
    page = enter(app, lang="ru").page
    page.click("#new-game summary")
    page.select_option("#new-game select", f"example {name}")
    page.click("#new-game .primary")
    page.wait_for_selector("[data-side]")
    handouts = app.folder / page.url.rpartition("=")[2] / "handouts"
    found = english_in(page)
    page.set_input_files(".drop input", list(handouts.glob("phase-1/*/orders.yaml")))
    expect(page.locator(".received")).to_have_count(2)
    found |= english_in(page)
    page.click("#play-phase")
    expect(page.locator("#phase")).to_contain_text(" 2 ")
    found |= english_in(page)
    briefings = list(handouts.glob("*/*/briefing.html"))
    steps = 'clickEach("#panel .entry", () => all("#panel .title .icon")[0]?.click(), lookAtOrders)'
    for briefing in briefings:
        found |= english_in(visit(briefing), EACH_ORDER + steps, known_by_id_alone(briefing))
    assert len(briefings) == 4
    assert_none(found)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_step_and_view_of_an_examples_replay(visit, name):
    run = airsim.run(name, seed=1, out="o", plots=None, lang="ru")
    steps = """
        const [scrubber] = all("#scrubber");
        for (let step = 0; step < Number(scrubber.max); step++) {
            all("#next")[0].click();
            all("#stage, #fight").forEach((part) => look(part));
        }
        clickEach("#roster button", () => {})"""
    found = {}
    for side in "", *airsim.load(name).sides:
        found |= english_in(visit(run.folder / "replay.html", f"#side={side}"), steps)
    assert_none(found)
