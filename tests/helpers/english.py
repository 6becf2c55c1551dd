"""What counts as English in a text that should be Russian."""

import re

# A Russian reader expects these in Latin letters.
_NAMES = {
    "airsim", "Python", "JavaScript", "Tiled", "Excel", "English", "Ctrl", "Esc", "Enter", "d10",
    "YAML", "JSON", "CSV", "PNG", "JPEG", "UTF-8",
}  # fmt: skip
_SUFFIXES = "ya?ml|jsonl?|csv|xlsx|txt|html|png|jpe?g|svg|parquet|zip|t[ms][xj]|py|md"
_TO_BE_TYPED = re.compile(
    "|".join(
        [
            r"`[^`\n]*`",  # a code span
            r"\bairsim [a-z]+\b.*",  # a command, which runs to the end of its line
            r"\S+:[0-9]+: [\w.-]+:",  # a file, a line, and the key to mend there
            r"\S+handouts\S+",  # a folder to send
            r"\b[0-9]d6\b",
            rf"[\w./\\-]*[.](?:{_SUFFIXES})\b",  # a file's name
            r"\bCtrl\+\w+",
            # An aircraft or a hex: Bf-109F2, Ju 88, H6. An id such as ju88 has no capital.
            r"\b[A-Z][A-Za-z]?[- ]?[0-9][A-Z0-9-]*\b",
        ]
    )
)
_WORD = re.compile(r"\w+(?:[.'-]\w+)*")


def english_words(text, allowed=()):
    """Each word with Latin letters, once and in order. Raw keys and ids count as words too.

    `allowed` holds the further words and phrases that this text has a right to show.
    """
    for phrase in sorted(map(str, allowed), key=len, reverse=True):
        text = re.sub(rf"(?<!\w){re.escape(phrase)}(?!\w)", " ", text)
    words = dict.fromkeys(_WORD.findall(_TO_BE_TYPED.sub(" ", text)))
    return [word for word in words if re.search("[A-Za-z]", word) and word not in _NAMES]
