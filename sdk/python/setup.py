"""Adds the generated protocol module to the package's build. It needs `protoc`."""
import subprocess

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithProtocol(build_py):
    def run(self) -> None:
        super().run()
        package = "dragnet" if self.editable_mode else f"{self.build_lib}/dragnet"
        subprocess.run(["protoc", f"--python_out={package}", f"--pyi_out={package}", "dragnet.proto"], check=True)


setup(cmdclass={"build_py": BuildWithProtocol})
