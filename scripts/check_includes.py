"""Prints each #include that runs the wrong way (docs/architecture.md) under a root, and fails if there is one."""
import re
import sys
from pathlib import Path

# Each list runs from the top down: a name includes only those after it. A bar joins names of one rank, which do not
# include each other. "." is the loose files that have no rank of their own.
LAYERS = {
    "": "engine orchestrator|services common",
    "orchestrator": "cli studies runs web analysis store cluster inputs .",
    "services": "sim|police|npc|players",
    "services/npc": ". chaser|people|traffic street network paths",
    "common": "service wire driving sight|car_model model city|public base",
}
# The loose headers of common/ whose paths the SDK shows are part of its base.
SAME = {"common": {".": "base"}}
# Scenarios are checked against the police's own list of settings that must be in order.
EXCEPTION = (Path("orchestrator/inputs/scenario/setting_order.c"), Path("services/police/settings.h"))


def part_of(path: Path, folder: str, ranks: dict[str, int]) -> str:
    first, *rest = path.relative_to(folder).parts
    name = first if rest else Path(first).stem if folder == "common" and Path(first).stem in ranks else "."
    return SAME.get(folder, {}).get(name, name)


def fault(source: Path, header: Path) -> str | None:
    if (source, header) == EXCEPTION:
        return None
    for folder, order in LAYERS.items():
        if not (source.is_relative_to(folder) and header.is_relative_to(folder)):
            continue
        ranks = {name: rank for rank, names in enumerate(order.split()) for name in names.split("|")}
        above, below = part_of(source, folder, ranks), part_of(header, folder, ranks)
        if above == below:
            continue
        if above not in ranks or below not in ranks:
            return f"{below if above in ranks else above} has no place in LAYERS"
        if ranks[above] >= ranks[below]:
            return f"{below} is not below {above}"
    return None


def main(root: Path) -> int:
    faults = 0
    for top in re.split("[ |]", LAYERS[""]):
        for file in sorted((root / top).rglob("*.[ch]")):
            source = file.relative_to(root)
            for number, line in enumerate(file.read_text().splitlines(), 1):
                found = re.match(r'\s*#\s*include "(.+)"', line)
                # What protoc makes belongs to no layer.
                why = found and not found[1].endswith(".pb-c.h") and fault(source, Path(found[1]))
                if why:
                    print(f"{source}:{number}: {why}")
                    faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
