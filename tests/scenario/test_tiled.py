"""Maps from Tiled. The tests write their own, in each form that the editor saves."""

import base64
import gzip
import json
import pickle
import struct
import zlib
from pathlib import Path

import pyarrow
import pytest

import airsim

FLIPPED = 0xF0000000
CELLS = [1, 2, 0, 3 | FLIPPED, 1, 9]
TERRAIN = {"Grass": [(1, 1), (2, 2)], "Лес": [(2, 1)], "Sea": [(1, 2)], "tile 9": [(3, 2)]}
TILES = """<tile id="0" type="Grass"/><tile id="2"><image source="art/Sea.png"/></tile>
<tile id="1" class="Tile"><properties><property name="Terrain" value="Лес"/></properties></tile>"""
JSON_TILES = [
    {"id": 0, "class": "Grass"},
    {"id": 1, "properties": [{"name": "type", "type": "string", "value": "Лес"}]},
    {"id": 2, "image": "art\\Sea.png"},
]
PACKERS = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": gzip.compress,
    "zstd": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}


def packed(cells, compression):
    data = PACKERS[compression](struct.pack(f"<{len(cells)}I", *cells))
    return base64.b64encode(data).decode()


def layer(cells=CELLS, more="", data=None):
    data = data or f'<data encoding="csv">\n{",".join(map(str, cells))}\n</data>'
    return f'<layer name="Ground" width="3" height="2" {more}>{data}</layer>'


def tmx(layers=None, tileset=f'<tileset firstgid="1">{TILES}</tileset>', **changes):
    keys = {"orientation": "hexagonal", "width": 3, "height": 2, "staggeraxis": "x"} | changes
    head = " ".join(f'{key}="{value}"' for key, value in keys.items())
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n<map {head}>{tileset}{layers or layer()}</map>'
    Path("board.tmx").write_text(text, "utf-8")
    return "board.tmx"


def tmj(layers, tilesets=({"firstgid": 1, "tiles": JSON_TILES},), **changes):
    head = {"orientation": "hexagonal", "width": 3, "height": 2, "staggeraxis": "x"}
    layers = [{"type": "tilelayer", "width": 3, "height": 2} | one for one in layers]
    Path("board.tmj").write_text(
        json.dumps(head | {"layers": layers, "tilesets": tilesets} | changes)
    )
    return "board.tmj"


def document(file, **beside):
    return {"map": {"from": file, **beside}, "airfields": {"base": {"side": "red", "hex": [1, 1]}}}


def terrain(scenario):
    positions = scenario.board.positions
    return {name: [positions[hex] for hex in hexes] for name, hexes in scenario.terrain.items()}


def refusal(file, **beside):
    with pytest.raises(airsim.InputError) as raised:
        airsim.load(document(file, **beside))
    (error,) = raised.value.errors
    return str(error)


@pytest.mark.parametrize("compression", PACKERS)
def test_every_compression(compression):
    text = packed(CELLS, compression)
    data = f'<data encoding="base64" compression="{compression}">\n  {text}\n</data>'
    as_json = {"encoding": "base64", "compression": compression, "data": text}
    for file in (tmx(layer(data=data)), tmj([as_json])):
        assert terrain(airsim.load(document(file))) == TERRAIN


def test_plain_encodings_and_outside_tilesets():
    Path("sets").mkdir()
    Path("sets/a.tsx").write_text(f"<tileset>{TILES}</tileset>", "utf-8")
    Path("sets/a.tsj").write_text(json.dumps({"tiles": JSON_TILES}))
    cells = "".join(f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in CELLS)
    unused = {"firstgid": 50, "source": ":/automap-tiles.tsx"}
    for file in (
        tmx(layer(data=f"<data>{cells}</data>"), '<tileset firstgid="1" source="sets/a.tsj"/>'),
        tmj([{"data": CELLS}], [{"firstgid": 1, "source": "sets\\a.tsx"}, unused]),
    ):
        assert terrain(airsim.load(document(file))) == TERRAIN


@pytest.mark.parametrize(
    ("axis", "index", "layout"),
    [
        ("x", "odd", "flat-even"),
        ("x", "even", "flat-odd"),
        ("y", "odd", "pointy-even"),
        ("y", "even", "pointy-odd"),
    ],
)
def test_size_and_layout(axis, index, layout):
    board = airsim.load(document(tmx(staggeraxis=axis, staggerindex=index))).board
    assert (board.columns, board.rows, board.layout) == (3, 2, layout)


def doubts(file):
    return [one.message for one in airsim.load(document(file)).notices if one.code == "tiled_doubt"]


@pytest.mark.parametrize("unseen", ['visible="0"', 'opacity="0"'])
def test_the_top_visible_tile_with_a_name_gives_the_terrain(unseen):
    hidden = f"<group {unseen}>{layer([2] * 6)}</group>{layer([2] * 6, unseen)}"
    above = f"<group><objectgroup/><group>{layer([2, 9, 0, 1, 0, 0])}</group></group>"
    found = terrain(airsim.load(document(file := tmx(layer() + above + hidden))))
    assert found == {"Grass": [(1, 2), (2, 2)], "Лес": [(1, 1), (2, 1)], "tile 9": [(3, 2)]}
    assert doubts(file) == []


def test_a_tile_that_only_its_picture_names_hides_no_terrain():
    road = '<tile id="3"><image source="road.png"/></tile>'
    file = tmx(layer() + layer([4, 0, 4, 4, 4, 0]), f"<tileset>{TILES}{road}</tileset>")
    found = terrain(airsim.load(document(file)))
    assert (found["Grass"], found["road"]) == (TERRAIN["Grass"], [(1, 2), (3, 1)])
    over_grass, over_sea = doubts(file)
    assert "taken to be 'Grass'; if that is wrong, give 'road' a class" in over_grass
    assert "taken to be 'road'; if that is wrong, give 'Sea' a class" in over_sea


def test_terrain_sets_name_their_tiles():
    corners = [[0, 1, 0, 1, 0, 1, 0, 1], [0, 2, 0, 1, 0, 2, 0, 2]]
    as_xml = "".join(
        f'<wangtile tileid="{id}" wangid="{",".join(map(str, marks))}"/>'
        for id, marks in enumerate(corners)
    )
    colours = '<wangcolor name="Forest"/><wangcolor name="Гора"/>'
    roads = '<wangcolor name="Road"/><wangtile tileid="2" wangid="1,0,0,0,1,0,0,0"/>'
    sets = f'<wangset type="edge">{roads}</wangset><wangset>{colours}{as_xml}</wangset>'
    before_1_5 = (
        '<terraintypes><terrain name="Forest"/><terrain name="Гора"/></terraintypes>'
        '<tile id="0" terrain="0,0,,0"/><tile id="1" terrain="1,0,1,1"/>'
    )
    as_json = {
        "colors": [{"name": "Forest"}, {"name": "Гора"}],
        "wangtiles": [{"tileid": id, "wangid": marks} for id, marks in enumerate(corners)],
    }
    cells = [1, 2, 0, 0, 0, 0]
    for write in (
        lambda: tmx(
            layer(cells) + layer([3, *[0] * 5]), f"<tileset><wangsets>{sets}</wangsets></tileset>"
        ),
        lambda: tmx(layer(cells), f"<tileset>{before_1_5}</tileset>"),
        lambda: tmj([{"data": cells}], [{"wangsets": [as_json]}]),
    ):
        assert terrain(airsim.load(document(write()))) == {"Forest": [(1, 1)], "Гора": [(2, 1)]}


# The hexes are 32 by 28 pixels or 28 by 32, so their lines lie 24 apart.
@pytest.mark.parametrize(
    ("axis", "index", "x", "y", "shown"),
    [
        ("x", "odd", 3, -8, [(1, 1), (2, 1)]),
        ("x", "odd", 0, 28, [(1, 2), (2, 2)]),
        ("x", "odd", 24, 14, [(2, 1), (3, 2)]),
        ("x", "even", 24, 14, [(2, 2), (3, 1)]),
        ("y", "odd", 14, 24, [(1, 2), (2, 2)]),
        ("y", "even", 14, 24, [(2, 2), (3, 2)]),
        ("x", "odd", 48, 0, [(3, 1)]),
    ],
)
def test_an_offset_moves_tiles_to_the_hexes_where_tiled_shows_them(axis, index, x, y, shown):
    width, height = (32, 28) if axis == "x" else (28, 32)
    moved = layer([1, 1, 0, 0, 0, 0], f'offsety="{y}"')
    file = tmx(
        f'<group offsetx="{x}">{moved}</group>',
        staggeraxis=axis, staggerindex=index, tilewidth=width, tileheight=height, hexsidelength=16,
    )  # fmt: skip
    assert terrain(airsim.load(document(file))) == {"Grass": shown}
    assert len(doubts(file)) == 2 - len(shown)


@pytest.mark.parametrize(
    ("axis", "x", "y", "layout"),
    [("x", -4, 1, "flat-odd"), ("x", -3, 1, "flat-even"), ("y", 0, -1, "pointy-odd")],
)
def test_an_infinite_map_is_cut_to_its_tiles(axis, x, y, layout):
    chunks = [
        {"x": x, "y": y, "width": 2, "height": 2, "data": [0, 1, 0, 0]},
        {"x": x + 2, "y": y, "width": 2, "height": 2, "data": [0, 0, 0, 3]},
    ]
    as_xml = "".join(
        f'<chunk x="{one["x"]}" y="{y}" width="2" height="2">{packed(one["data"], "gzip")}</chunk>'
        for one in chunks
    )
    data = f'<data encoding="base64" compression="gzip">{as_xml}</data>'
    for file in (
        tmj([{"chunks": chunks}, {"chunks": []}], infinite=True, staggeraxis=axis),
        tmx(layer(data=data), infinite=1, staggeraxis=axis),
    ):
        scenario = airsim.load(document(file))
        assert (scenario.board.columns, scenario.board.rows) == (3, 2)
        assert scenario.board.layout == layout
        assert terrain(scenario) == {"Grass": [(1, 1)], "Sea": [(3, 2)]}


def test_keys_beside_it_win():
    own = {"sea": ["A1"], "town": ["B1"]}
    scenario = airsim.load(document(tmx(), columns=2, rows=5, layout="pointy-odd", terrain=own))
    assert (scenario.board.rows, scenario.board.layout) == (5, "pointy-odd")
    found = {name: hexes for name, hexes in terrain(scenario).items() if hexes}
    assert found == {"Grass": [(2, 2)], "sea": [(1, 1)], "town": [(2, 1)]}


@pytest.mark.parametrize(
    "keys", [{"blocked": ["sea", "C2"]}, {"blocked_terrain": ["Sea", "tile 9"]}]
)
def test_terrain_can_be_blocked(keys):
    board = airsim.load(airsim.load(document(tmx(), **keys)).to_dict()).board
    assert {board.positions[hex] for hex in board.blocked} == {(1, 2), (3, 2)}
    assert "did you mean 'Sea'" in refusal(tmx(), **dict.fromkeys(keys, "Seas"))


def test_nothing_stored_needs_the_file(cli):
    flights = {"po": {"aircraft": "Po-2", "airfield": "base"}}
    Path("s.json").write_text(json.dumps(document(tmx(), blocked="Sea") | {"flights": flights}))
    scenario = airsim.load("s.json")
    assert cli("run", "s.json", "--no-plots", "--out", "played").status == 0
    Path("board.tmx").unlink()
    variant = airsim.load(pickle.loads(pickle.dumps(scenario)), overrides={"turns": 3})
    for again in (variant, airsim.load("played/summary.json")):
        assert (terrain(again), len(again.board.blocked)) == (TERRAIN, 1)
    other = airsim.load("s.json", overrides={"map.from": tmj([{"data": [1] * 5 + [3]}])})
    assert terrain(other)["Sea"] == [(3, 2)]


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: tmx(orientation="staggered"), "is staggered, not hexagonal"),
        (lambda: tmj([], orientation="isometric"), "is isometric, not hexagonal"),
        (lambda: tmj([], orientation=None), "not a Tiled map"),
        (lambda: tmx(width=900, height=900), "over the limit of 60,000 hexes"),
        (lambda: tmx(width="wide"), "width: this is not as Tiled writes it"),
        (lambda: tmx(width=2), "outside the map"),
        (lambda: tmj([{"type": "Tile layer"}]), "layers.0.type"),
        (lambda: tmx("<layer>"), "board.tmx:3: cannot read this"),
        (lambda: tmx("<group>" * 5000 + "</group>" * 5000), "nested too deep"),
        (lambda: tmx(layer([1, 2])), "'Ground' is damaged: it should hold 6 tiles, and holds 2"),
        (lambda: tmx(layer([-1] * 6)), "is damaged"),
        (lambda: tmx(tileset='<tileset firstgid="1" source="lost.tsx"/>'), "lost.tsx: cannot read"),
        (lambda: tmj([{"width": 9999, "height": 9999}]), "over the limit of 30,000,000 bytes"),
        (lambda: tmj([{"chunks": []}], infinite=True), "has none"),
        (lambda: "lost.tmx", "map.from: lost.tmx: cannot read the file"),
        (lambda: ["board.tmx"], "expected the name"),
    ],
)
def test_a_bad_file_gets_one_message(write, cause):
    assert cause in refusal(write())


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_damaged_and_overlong_layers(compression):
    for data in (packed([1] * 100_000, compression), packed(CELLS, compression)[:16], "AAAA"):
        keys = {"encoding": "base64", "compression": compression, "data": data}
        assert "is damaged" in refusal(tmj([keys]))
