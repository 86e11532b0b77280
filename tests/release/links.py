"""links.py ROOT [SOURCE]: prints each relative link, anchor or source path in ROOT's Markdown that leads nowhere.

Source paths are looked for under SOURCE, which is ROOT unless that is an installed manual.
"""
import re
import sys
from pathlib import Path
from typing import Iterator

FOLDERS = "bench common docs mk orchestrator packaging proto scenarios scripts sdk services tests viewer".split()
SOURCE_PATH = re.compile(rf"`((?:{'|'.join(FOLDERS)})/[\w./*-]*)`")


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_ends(source: Path, page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\(([^\s):]+)\)", prose(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link
    for path in SOURCE_PATH.findall(prose(page)):
        if not any(source.glob(path)):
            yield path


def main(root: Path, source: Path) -> None:
    pages = [root / "README.md", *(page for name in ("docs", "proto", "sdk") for page in root.glob(f"{name}/*.md"))]
    for page in sorted(pages):
        for dead_end in dead_ends(source, page):
            print(f"{page.relative_to(root)}: {dead_end}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[-1]))
