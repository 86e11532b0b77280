"""Adds the protocol's descriptor and type hints to the package's build. It needs `protoc`."""
import os
import subprocess

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithProtocol(build_py):
    def run(self) -> None:
        super().run()
        package = "dragnet" if self.editable_mode else f"{self.build_lib}/dragnet"
        subprocess.run(["protoc", f"--descriptor_set_out={package}/_wire.desc", f"--pyi_out={package}",
                        "dragnet.proto"], check=True)
        os.replace(f"{package}/dragnet_pb2.pyi", f"{package}/_wire.pyi")


setup(cmdclass={"build_py": BuildWithProtocol})
