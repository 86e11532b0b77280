"""The protocol's messages, made from its descriptor.

Python that protoc writes runs only on some versions of the protobuf package. A descriptor is read by all of them.
"""
from pathlib import Path

from google.protobuf import descriptor_pb2, message_factory

_files = descriptor_pb2.FileDescriptorSet.FromString(Path(__file__).with_suffix(".desc").read_bytes()).file
globals().update({name.removeprefix("wire."): message for name, message in message_factory.GetMessages(_files).items()})
