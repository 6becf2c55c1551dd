"""Editing a plan through the app's own requests, in this process."""

from pathlib import Path
from types import SimpleNamespace

from airsim.webapp.changes import Change
from airsim.webapp.editor import EditorActions
from airsim.webapp.folder import Folder


def keys_of(path):
    return [int(key) if key.isdigit() else key for key in path.split(".")]


class Desk:
    """One tab, in which a plan is open. Each request is answered by an app started afresh."""

    def __init__(self, content=None, file="plan.yaml"):
        self.file, self.path = file, Path(file).resolve()
        if content is not None:
            self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.reload()

    @property
    def app(self):
        return EditorActions(Folder(Path()), SimpleNamespace(stop=lambda: None), None)

    def reload(self):
        self.shown = self.app.open(self.file)
        return self.shown

    def do(self, request, **arguments):
        self.shown |= getattr(self.app, request)(self.file, self.shown["revision"], **arguments)
        return self.shown

    def edit(self, path, value=None, **more):
        keys = keys_of(path) if isinstance(path, str) else path
        return self.do("edit", changes=[Change(keys=keys, value=value, **more)])

    def saved(self):
        self.do("save")
        return self.path.read_bytes()

    @property
    def mistakes(self):
        return [one for one in self.shown["problems"] if one["isMistake"]]

    @property
    def hexes(self):
        return {site["id"]: site["hex"] for site in self.shown["plan"]["sites"]}
