"""Finds Dragnet's shared libraries, which pip does not install."""
import ctypes
import functools
import shutil
from pathlib import Path


@functools.cache
def load_library(name: str) -> ctypes.CDLL:
    """The one that came with this SDK, or else with the `dragnet` on PATH."""
    # The SDK is in PREFIX/lib/python3/dist-packages/dragnet, and the program in PREFIX/bin or in a build folder.
    folders = list(Path(__file__).resolve().parents[3:4])
    if program := shutil.which("dragnet"):
        home = Path(program).resolve().parent
        folders += [home / "sdk" / "lib", home.parent / "lib"]
    for folder in folders:
        if (folder / name).exists():
            return ctypes.CDLL(str(folder / name))
    raise ImportError(f"this needs {name}, which comes with Dragnet's programs and not with pip's package. "
                      "Build or install Dragnet, and put the folder that holds `dragnet` on PATH")
