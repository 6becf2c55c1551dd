from string import Formatter

import pytest
from catalogue import messages
from sandbox import errors_of

import airsim
from airsim.language import catalogue


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_the_catalogue_has_every_message_no_other_and_the_same_placeholders():
    russian = catalogue("ru")
    assert set(russian) == set(messages())
    assert [text for text in russian if placeholders(text) != placeholders(russian[text])] == []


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
    russian = airsim.run("raid", seed=1)
    assert russian.to_dict() == english.to_dict()
    assert ("Turn 1" in str(english), "Ход 1" in str(russian)) == (True, True)


@pytest.mark.parametrize("function", [airsim.run, airsim.batch])
def test_an_unknown_language_is_refused(function):
    assert "en, ru" in errors_of(function, "hex-331", lang="xx")[0].message
