"""Adds the protocol's descriptor and type hints to the package's build. It needs `protoc`."""
import os
import subprocess

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithProtocol(build_py):
    def run(self) -> None:
        super().run()
        package = "dragnet" if self.editable_mode else f"{self.build_lib}/dragnet"
        for proto, module in ("dragnet", "_wire"), ("client", "_client_wire"):
            subprocess.run(["protoc", f"--descriptor_set_out={package}/{module}.desc", f"--pyi_out={package}",
                            f"{proto}.proto"], check=True)
            os.replace(f"{package}/{proto}_pb2.pyi", f"{package}/{module}.pyi")


setup(cmdclass={"build_py": BuildWithProtocol})
