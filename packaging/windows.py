"""Build dist/airsim-VERSION-windows.zip, which holds Python, the libraries and airsim.

It needs micromamba, which fetches conda-forge's Python for Windows. If mingw-w64 is installed, the
engine is compiled.
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
VERSION = runpy.run_path(str(ROOT / "airsim" / "version.py"))["VERSION"]
PYTHON_VERSION = "{}.{}".format(*sys.version_info)
_compiling = runpy.run_path(str(HERE / "compiling.py"))

# Windows 10 and 11 have the universal C runtime, and airsim needs none of the rest.
_PACKAGES_LEFT_OUT = {
    "ca-certificates", "packaging", "pip", "setuptools", "tk", "tzdata", "ucrt", "vc", "vcomp14",
    "wheel",
}  # fmt: skip
_UNUSED_IN_PYTHON = shutil.ignore_patterns(
    "__pycache__", "_test*", "_tkinter*", "ensurepip", "idlelib", "lib2to3", "site-packages",
    "test", "tkinter", "turtledemo",
)  # fmt: skip
_UNUSED_RUNTIMES = ("concrt", "vcamp", "vccorlib")
_UNUSED_IN_LIBRARIES = ("bin", "**/tests", "**/*.lib", "**/*.a", "pyarrow/include", "pyarrow/src")
_MINGW_LICENCES = Path("/usr/share/doc/mingw-w64-common/copyright")  # where Debian keeps them


def run(*command: str | Path, **settings: str) -> None:
    if subprocess.call(command, env=os.environ | settings):
        sys.exit(f"The zip was not built, since this failed: {' '.join(map(str, command))}")


def add_python(fetched: Path, bundle: Path) -> None:
    platform = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
    wanted = f"python={PYTHON_VERSION}"
    run("micromamba", "create", "--quiet", "--yes", "--prefix", fetched, *platform, wanted)
    python = bundle / "python"
    for folder in ("DLLs", "Lib"):
        shutil.copytree(fetched / folder, python / folder, ignore=_UNUSED_IN_PYTHON)
    shutil.copy(fetched / "python.exe", python)
    for record in fetched.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if package["name"] in _PACKAGES_LEFT_OUT:
            continue
        for path in map(Path, package["files"]):  # Beside python.exe, Windows finds them all.
            is_needed = path.suffix == ".dll" and not path.name.startswith(_UNUSED_RUNTIMES)
            if is_needed and path.parent in (Path(), Path("Library/bin")):
                shutil.copy(fetched / path, python)
        licences = bundle / "licences" / package["name"]
        if (texts := Path(package["extracted_package_dir"], "info", "licenses")).exists():
            shutil.copytree(texts, licences)
        _name_licence(licences, package["version"], package["license"])


def add_libraries(tools: Path, bundle: Path) -> None:
    """And airsim itself. Unlike pip, uv picks the libraries that another system needs."""
    site = site_of(bundle)
    target = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION
    options = "--quiet", "--system-certs", "--link-mode", "copy", "--target", site
    run(tools, "-m", "uv", "pip", "install", *options, *target, ROOT, AIRSIM_BUILD="plain")
    for path in [path for pattern in _UNUSED_IN_LIBRARIES for path in site.glob(pattern)]:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    for path in site.glob("airsim-*/direct_url.json"):  # It names the folder that was built from.
        path.unlink()
    _add_licences(site.glob("*.dist-info"), bundle)


def _add_licences(records: Iterable[Path], bundle: Path) -> None:
    for record in records:
        library, site = Distribution.at(record), record.parent
        licences, facts = bundle / "licences" / library.name, library.metadata.json
        named = [one for one in facts.get("classifier", ()) if one.startswith("License")]
        licence = facts.get("license_expression") or facts.get("license") or "; ".join(named)
        _name_licence(licences, library.version, str(licence))
        for file in library.files or ():
            is_licence = any(word in str(file).upper() for word in ("LICEN", "COPYING", "NOTICE"))
            if is_licence and file.suffix != ".py" and (site / file).is_file():
                shutil.copy(site / file, licences / "-".join(file.parts[1:]))


def _name_licence(folder: Path, version: str, licence: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ABOUT.txt").write_text(f"{folder.name} {version}\n{licence}\n", "utf-8")


def site_of(bundle: Path) -> Path:
    return bundle / "python" / "Lib" / "site-packages"


def add_engine(tools: Path, fetched: Path, work: Path, bundle: Path) -> None:
    shutil.copytree(ROOT / "airsim", work / "airsim")
    run(tools, "-m", "pip", "install", "--quiet", *_compiling["TOOLS"])
    run(tools, HERE / "compiling.py", work, fetched)
    for path in (work / "airsim").rglob("*.pyd"):
        shutil.copy(path, site_of(bundle) / path.relative_to(work))
    # Parts of mypyc's and mingw-w64's own libraries are linked into the engine.
    _add_licences(tools.parent.parent.glob("**/site-packages/mypy-*.dist-info"), bundle)
    _name_licence(bundle / "licences" / "mingw-w64", "runtime", "ZPL-2.1, and the public domain")
    if _MINGW_LICENCES.exists():
        shutil.copy(_MINGW_LICENCES, bundle / "licences" / "mingw-w64")


def add_starters(bundle: Path) -> None:
    """Notepad and cmd.exe want their own line ends."""
    for path in (HERE / "in_the_zip").iterdir():
        (bundle / path.name).write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    shutil.copytree(ROOT / "docs", bundle / "docs")
    for name in ("README.md", "README.ru.md", "CHANGELOG.md", "LICENSE"):
        shutil.copy(ROOT / name, bundle)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder for the zip")
    parser.add_argument("--plain", action="store_true", help="leave the engine as plain Python")
    options = parser.parse_args()
    if shutil.which("micromamba") is None:
        sys.exit("Install micromamba first: it fetches Python for Windows from conda-forge.")
    has_compiler = shutil.which(_compiling["MINGW"]) is not None
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        bundle, fetched = work / "zip" / "airsim", work / "python"
        venv.create(work / "tools", with_pip=True)
        tools = work / "tools" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        run(tools, "-m", "pip", "install", "--quiet", "uv>=0.11")
        add_python(fetched, bundle)
        add_libraries(tools, bundle)
        if has_compiler and not options.plain:
            add_engine(tools, fetched, work / "engine", bundle)
            print("The engine is compiled.")
        else:
            print(f"The engine is plain Python{'' if has_compiler else ', for want of mingw-w64'}.")
        add_starters(bundle)
        name = options.out / f"airsim-{VERSION}-windows"
        print(shutil.make_archive(str(name), "zip", bundle.parent))


if __name__ == "__main__":
    main()
