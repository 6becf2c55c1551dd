from string import Formatter

import pytest
from catalogue import marked, messages, russian
from sandbox import errors_of

import airsim


def placeholders(text):
    try:
        return {name for _, name, _, _ in Formatter().parse(text) if name}
    except ValueError:  # A message with no values is never formatted, so it may hold a lone brace.
        return set()


def test_the_catalogue_has_every_message_no_other_and_the_same_placeholders():
    entries = [entry for entry in russian() if entry.id]
    assert {entry.id for entry in entries} == messages()
    for entry in entries:
        english, forms = (
            (entry.id[1], entry.string) if entry.pluralizable else (entry.id, [entry.string])
        )
        assert all(form and placeholders(form) == placeholders(english) for form in forms), english


def test_a_message_is_found_inside_an_f_string_too():
    assert list(marked("""f"{a} {tr('then')} {tr(b)}" """)) == ["then"]


@pytest.mark.parametrize(
    ("runs", "english", "in_russian"),
    [
        (1, "1 run,", "1 прогон,"),
        (3, "3 runs", "3 прогона"),
        (11, "11 runs", "11 прогонов"),
        (21, "21 runs", "21 прогон,"),
    ],
)
def test_a_count_takes_the_plural_that_each_language_gives_it(runs, english, in_russian):
    assert english in repr(airsim.batch("recon", runs=runs))
    assert in_russian in repr(airsim.batch("recon", runs=runs, lang="ru"))


def test_russian_uses_the_games_own_terms():
    text = str(airsim.run("hex-331", dice="hex-331", lang="ru")) + str(airsim.aircraft(lang="ru"))
    terms = (
        "звено,этап,скорость,манёвр,интенсивность огня,оборона,меткость,защита,тест на стойкость,"
        "разведка,патрулирование,перехват,высадка десанта,ЛаГГ-3"
    )
    assert [term for term in terms.split(",") if term not in text] == []


def test_the_language_changes_no_data_and_can_come_from_the_environment(monkeypatch):
    english = airsim.run("raid", seed=1)
    monkeypatch.setenv("AIRSIM_LANG", "ru_RU.UTF-8")
    translated = airsim.run("raid", seed=1)
    assert translated.to_dict() == english.to_dict()
    assert ("Turn 1" in str(english), "Ход 1" in str(translated)) == (True, True)


@pytest.mark.parametrize("function", [airsim.run, airsim.batch])
def test_an_unknown_language_is_refused(function):
    assert "en, ru" in errors_of(function, "hex-331", lang="xx")[0].message
