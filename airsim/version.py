"""The release, and the version of the formats that it stores."""

VERSION = "0.3.0"
FORMAT = 1


def stamp() -> dict[str, object]:
    """The two keys that open every JSON object and stored file."""
    return {"format": FORMAT, "version": VERSION}
