"""Builds another commit, to measure in turn with this one."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.machine import Unavailable


@dataclass
class OtherBuild:
    name: str  # a commit, or a folder of built programs
    folder: Path  # where commits are built and kept
    make_words: Sequence[str]  # the compiler and its flags, as this build has them

    def programs(self) -> Path:
        """The folder of its programs, which are built if they are not up to date."""
        if (Path(self.name) / "dragnet").is_file():
            return Path(self.name).resolve()
        tree = self.folder / self.commit()
        if not tree.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.folder) as unpacking:
                call("git", "archive", "--prefix=tree/", f"--output={unpacking}/tree.tar", tree.name)
                call("tar", "-xf", f"{unpacking}/tree.tar", "-C", unpacking)
                Path(unpacking, "tree").rename(tree)
        call("make", "-C", str(tree), "BUILD=build", *self.make_words)
        return tree / "build"

    def commit(self) -> str:
        if not Path(".git").exists():
            raise Unavailable("outside a git checkout, AGAINST must name a folder of built programs")
        return call("git", "rev-parse", "--verify", "--end-of-options", f"{self.name}^{{commit}}").strip()


def call(*words: str) -> str:
    # Without the variables of the make that started us, the other makefile chooses its own count of jobs.
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    result = subprocess.run(words, capture_output=True, text=True, env=environment)
    if result.returncode != 0:
        raise RuntimeError(f"{' '.join(words)} exited {result.returncode}:\n{result.stderr}")
    return result.stdout
