"""A game between two players, with secret orders."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from airsim.base import files, language, maxima
from airsim.base.errors import InputError, Problem
from airsim.base.files import Under
from airsim.base.language import tr
from airsim.commands import arguments, options
from airsim.commands.arguments import OrderFiles, ScenarioSource
from airsim.commands.declaration import Option, command
from airsim.commands.options import FileOptions, Settings
from airsim.features.planner.computer import Computer
from airsim.features.umpire.calls import Decide, conclude, go_on
from airsim.features.umpire.gamefolder import GameFolder, is_game
from airsim.features.umpire.paperwork import Paperwork
from airsim.features.umpire.record import Entry, State
from airsim.features.umpire.report import UmpireResult
from airsim.features.umpire.seats.access import Listening, SeatKeys, refuse_if_no_seat
from airsim.features.umpire.umpire import Umpire
from airsim.present import words
from airsim.present.blocks import Command
from airsim.reading.commandline import flag
from airsim.reading.text import read_bytes
from airsim.scenario.formats.campaign import campaign_or_scenario
from airsim.scenario.formats.phases import Campaign
from airsim.scenario.formats.roster import fresh_roster
from airsim.scenario.formats.umpire import UmpireSpec
from airsim.scenario.sources import Source


@command(
    writes=(
        "campaign",
        "handouts",
        "phase",
        "picture",
        "record",
        "report",
        "taken",
        "roster.yaml",
        "seats",
        "umpire.yaml",
    )
)
def umpire(
    game: Annotated[
        ScenarioSource, Option("A campaign or a scenario to begin, or the folder of a game.")
    ],
    orders: Annotated[OrderFiles, Option("Orders files.", typed=list[str])] = None,
    *,
    every: Annotated[
        int | None, Option("Take orders before every Nth turn; 0 is once a phase.", "N", int)
    ] = None,
    same: Annotated[
        str | Sequence[str] | None, Option("A side that changes no orders.", "SIDE", list[str])
    ] = None,
    ground: Annotated[
        Source | None, Option("Change the ground before the coming turn.", "FILE")
    ] = None,
    dice: options.Dice = None,
    wait: Annotated[bool, Option("Take orders, but do not play yet.", typed=bool)] = False,
    undo: Annotated[
        bool, Option("Take back the last round, change to the ground, or concession.", typed=bool)
    ] = False,
    concede: Annotated[str | None, Option("End the game, which this side loses.", "SIDE")] = None,
    languages: Annotated[
        Mapping[str, str] | None,
        Option(
            "The language of a side's handouts.",
            "SIDE=en|ru",
            list[str],
            lambda texts: options.pairs(texts, "=", "languages", "SIDE=en|ru"),
            "By side, the language of its handouts.",
        ),
    ] = None,
    computer: Annotated[
        str | Sequence[str] | None,
        Option("A side for the computer to play from now on, or none.", "SIDE", list[str]),
    ] = None,
    level: options.Level = None,
    style: options.Style = None,
    budget: Annotated[
        int | None,
        Option("The computer's runs for each phase, in place of its level's.", typed=int),
    ] = None,
    name: Annotated[
        str | None, Option("What orders files call this game; by default the campaign.")
    ] = None,
    serve: Annotated[
        bool, Option("Give each side a link to its seat, until interrupted.", typed=bool)
    ] = False,
    host: Annotated[
        str | None,
        Option(
            "Where the seats listen: by default 127.0.0.1; 0.0.0.0 is every network.", "ADDRESS"
        ),
    ] = None,
    port: Annotated[
        int | None, Option("The seats' port; by default the last one, or any.", typed=int)
    ] = None,
    public_url: Annotated[
        str | None, Option("The address of a reverse proxy in front of the seats.", "URL")
    ] = None,
    new_link: Annotated[
        str | Sequence[str] | None, Option("Replace the link to a side's seat.", "SIDE", list[str])
    ] = None,
    ready: Annotated[
        Callable[[dict[str, str]], None] | None,
        Option("It is called with each side's link, as soon as the seats listen.", typed=None),
    ] = None,
    seed: options.Seed = None,
    jobs: options.Jobs = None,
    progress: options.ProgressListener = None,
    **shared: Unpack[FileOptions],
) -> UmpireResult:
    """Run a game between two players, with secret orders.

    It begins a game in `out`, or does the next thing in a game's folder. A call that is refused
    changes nothing.
    """
    given = Settings({**shared, "jobs": jobs, "progress": progress})
    sources = arguments.order_files(orders)
    if not serve:
        only_served = tr("this is only for {option}", option=flag("serve"))
        arguments.refuse_given(only_served, host=host, port=port, public_url=public_url)
    where = Listening.checked(host, port, public_url)
    sends = sources or same or dice is not None or ground is not None
    if undo and (sends or concede is not None):
        raise InputError(tr("take the round back first, and then send anything new"))
    if sends and concede is not None:
        raise InputError(tr("a concession ends the game, so send nothing with it"))
    path = files.expand_home(game) if isinstance(game, str | os.PathLike) else None
    thinking = {"level": level, "style": style, "budget": budget}
    choices = partial(
        _changed, languages=languages, computer=computer, thinking=thinking, every=every
    )
    asked = [languages, computer, thinking, every, sorted(_listed(same)), wait, undo, concede]
    call = files.fingerprint(
        repr([sorted(map(_content, sources)), _content(dice), _content(ground), *asked])
    )

    def decide(acting: Umpire) -> Entry:
        sides = acting.round.campaign.sides
        _sides(_listed(new_link), sides, "new_link")
        acting.change_settings(choices(acting.round.settings, sides))
        if serve:
            refuse_if_no_seat(acting.round)
        if undo:
            return acting.take_back(call)
        if concede is not None:
            acting.concede(arguments.side_among(concede, sides, "concede"))
        if ground is not None:
            acting.change_ground(ground)
        unchanged = [
            {"side": side, "orders": "same"} for side in _sides(_listed(same), sides, "same")
        ]
        acting.take_orders([*sources, *unchanged])
        if dice is not None:
            acting.take_dice(dice)
        # The seats play the round themselves, so that they listen while the computer thinks.
        # Whoever held a link that is replaced may have sent the orders that are in.
        is_held = wait or serve or new_link
        return (None if is_held else acting.play_if_ready(call)) or Entry(call, acting.state)

    if path is not None and is_game(path):
        named = None if isinstance(given.out, Under) else given.out
        opening = {"name": name, "seed": seed, "overrides": given.changes or None, "out": named}
        for argument in [key for key, value in opening.items() if value is not None]:
            raise InputError(Problem(tr("this is only for beginning a game"), flag(argument)))
        # A link that has got out must stop working, whatever else is wrong with the game.
        for side in _sides(_listed(new_link), GameFolder(path).campaign.sides, "new_link"):
            SeatKeys(path).replace(side)
        result = go_on(
            GameFolder(path), call, decide, given.workers, given.image_format, is_undo=undo
        )
    else:
        campaign = campaign_or_scenario(game, given.changes, with_orders=False)
        result = _begin(campaign, name, seed, decide, given, undo=undo)
    assert result.folder is not None
    for side in _sides(_listed(new_link), list(result.handouts), "new_link"):
        _tell_new_link(result, side)
    if serve:
        from airsim.features.umpire.seats.serving import Seats

        with Seats(result.folder, where, waits=wait, workers=given.workers) as seats:
            if ready is not None:
                ready(seats.addresses)
            seats.wait_until_interrupted()
    return result


def _tell_new_link(result: UmpireResult, side: str) -> None:
    assert result.folder is not None
    keys, languages = SeatKeys(result.folder), GameFolder(result.folder).settings().languages
    result._report().say(tr("The old link of {side} no longer works.", side=words.side(side)))
    if link := keys.link(side, languages.get(side, "en")):
        result._report().add(Command(tr("The new one"), link))
        result._data["seats"][side] = link


def _begin(
    campaign: Campaign,
    name: str | None,
    seed: int | None,
    decide: Decide,
    given: Settings,
    *,
    undo: bool,
) -> UmpireResult:
    if given.out is None or undo or len(campaign.sides) != 2:
        raise InputError(tr("a game begins with a campaign of two sides, and a folder as out"))
    notices, campaign = campaign.notices, campaign.with_default_limits()
    settings = UmpireSpec.model_construct(
        game=" ".join((name or campaign.name).split()),
        seed=arguments.seed_of(seed, secret=True),
        languages=dict.fromkeys(campaign.sides, language.current()),
    )
    state = State(settings.to_dict(), fresh_roster(campaign).to_dict())
    # It is decided before there is a folder, so that a refusal leaves nothing behind.
    acting = Umpire(GameFolder(Path(os.devnull), campaign.to_dict()), state, given.workers)
    acting.notices += notices
    entry = decide(acting)
    folder = GameFolder.claim(given.out, campaign, settings.game)
    with folder.locked():
        folder.store_start()
        folder.record.append(entry)
        return conclude(folder, Paperwork(folder, given.image_format), acting, entry)


def _content(source: Source | None) -> str:
    """What tells one file from another. The app stores the same file under a new name each time."""
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):
        return repr(read_bytes(Path(source)))
    return repr(source)


def _listed(sides: str | Sequence[str] | None) -> list[str]:
    return [sides] if isinstance(sides, str) else list(sides or ())


def _changed(
    was: UmpireSpec,
    sides: list[str],
    *,
    languages: Mapping[str, str] | None,
    computer: str | Sequence[str] | None,
    thinking: Mapping[str, Any],
    every: int | None,
) -> UmpireSpec:
    codes = map(language.choose, (languages or {}).values())
    chosen = dict(zip(_sides(languages or {}, sides, "languages"), codes, strict=True))
    played = was.computer
    if computer is not None:
        named = _listed(computer)
        nobody = named == ["none"] and "none" not in sides
        played = () if nobody else tuple(sorted(set(_sides(named, sides, "computer"))))
    if not played:
        arguments.refuse_given(tr("the computer plays no side in this game"), **thinking)
    given = {key: value for key, value in thinking.items() if value is not None}
    player = Computer(given.get("level", was.level), given.get("style", was.style))
    # A new level brings its own budget.
    runs = arguments.planning_budget(given["budget"]) if "budget" in given else None
    runs = runs or (None if "level" in given else was.budget)
    turns = was.every if every is None else arguments.whole("every", every, 0, maxima.TURNS)
    changes: dict[str, Any] = {"computer": played, "budget": runs, "every": turns or None}
    changes |= {"level": player.level, "style": player.style}
    return was.model_copy(update=changes | {"languages": was.languages | chosen})


def _sides(given: Iterable[str], sides: list[str], argument: str) -> list[str]:
    return [arguments.side_among(side, sides, argument) for side in given]
