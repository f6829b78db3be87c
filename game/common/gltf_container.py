"""The two containers of a glTF model: plain JSON, and .glb with a binary chunk after the JSON."""

import json
import struct
from typing import Any

import msgspec

GltfDocument = dict[str, Any]

_GLB_MAGIC = b"glTF"
_GLB_HEADER = struct.Struct("<4sII")  # the magic, the version and the file's length
_CHUNK_HEADER = struct.Struct("<I4s")  # the length and the type
_JSON_START = _GLB_HEADER.size + _CHUNK_HEADER.size


def split_gltf(model: bytes) -> tuple[GltfDocument, bytes]:
    """Return the JSON document and the binary chunk, which is empty if there is none."""
    text, binary = model, b""
    if model.startswith(_GLB_MAGIC) and len(model) >= _JSON_START:
        end = _JSON_START + _CHUNK_HEADER.unpack_from(model, _GLB_HEADER.size)[0]
        text, binary = model[_JSON_START:end], model[end + _CHUNK_HEADER.size :]
    return msgspec.json.decode(text.decode("utf-8-sig"), type=GltfDocument), binary


def join_gltf(document: GltfDocument, binary: bytes) -> bytes:
    """The inverse of `split_gltf`."""
    text = json.dumps(document).encode()
    if not binary:
        return text
    chunks = b"".join(
        _CHUNK_HEADER.pack(len(data) + -len(data) % 4, kind) + data + padding * (-len(data) % 4)
        for data, kind, padding in ((text, b"JSON", b" "), (binary, b"BIN\0", b"\0"))
    )
    return _GLB_HEADER.pack(_GLB_MAGIC, 2, _GLB_HEADER.size + len(chunks)) + chunks
