"""Reading and moving a replay that is open in a browser."""

HOSTILE = "</script><img src=x onerror=alert(1)><!-- $& {{x}}"


def counter(page, flight):
    return page.locator(f'.counter[data-flight="{flight}"]')


def fight_panel(page):
    """Each flight's target and chips."""
    return page.evaluate("""() => Object.fromEntries([...document.querySelectorAll(".fighter")].map(
        (row) => [row.dataset.flight, [...row.querySelectorAll(".target, .chip, .fate")]
            .map((node) => node.textContent.replace("*", "")).filter(Boolean).join("; ")]))""")


def go_to(page, event, flight=""):
    page.evaluate(
        """(fragment) => new Promise((done) => {
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = fragment; })""",
        f"event={event}&flight={flight}",
    )


def facts(page):
    return {
        fact.get_attribute("data-fact"): fact.text_content()
        for fact in page.locator("#card dd").all()
    }


def first_event(run, kind, **fields):
    wanted = (fields | {"type": kind}).items()
    return next(index for index, event in enumerate(run.events) if wanted <= event.items())
