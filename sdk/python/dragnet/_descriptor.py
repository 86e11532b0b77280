"""A protocol's messages, made from its descriptor.

Python that protoc writes runs only on some versions of the protobuf package. A descriptor is read by all of them.
"""
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory


def messages(file: str, package: str) -> dict[str, type]:
    files = descriptor_pb2.FileDescriptorSet.FromString(Path(__file__).with_name(file).read_bytes()).file
    return {name.removeprefix(package + "."): kind for name, kind in message_factory.GetMessages(files).items()}
