"""The check that other tests make for English finds what it should."""

from english import english_words


def test_words_keys_and_ids_are_english():
    text = "Патруль then разведка: side.soviet.margin, gunners_hit у ju88, start: 4, --vary"
    assert english_words(text) == [
        "then", "side.soviet.margin", "gunners_hit", "ju88", "start", "vary",
    ]  # fmt: skip


def test_aircraft_hexes_files_and_commands_are_not():
    text = "Bf-109F2 и Ju 88 над H6; см. output/day-2.csv, `until` (Ctrl+Z)\nairsim run raid\nJG 52"
    assert english_words(text) == []
    assert english_words("Stab 3 и Stabs", allowed=["Stab"]) == ["Stabs"]
