"""Read a TOML file into a validated msgspec Struct, tolerating common spelling variants."""

import difflib
import math
import re
import tomllib
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from game.common.errors import InputError
from game.common.extra_suffixes import find_extra_suffixes
from game.common.toml_diagnostics import (
    describe_encoding_error,
    describe_syntax_error,
    find_clock_time,
    find_escaped_path,
    find_single_brackets,
)

MAX_FILE_BYTES = 1_000_000
MAX_DOTTED_PARTS = 16

# tomllib's memory use is quadratic in a dotted key's depth, so deep keys are rejected beforehand.
_DEEP_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*){{{MAX_DOTTED_PARTS}}}"""
)
_BARE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")
_NO_BREAK_SPACE_TABLE = str.maketrans("\u00a0\u202f", "  ")  # common in pasted text
_MAX_INTEGER_BITS = 64  # TOML's own limit. Python cannot format a very large integer in a message.
_MIN_SIMILARITY, _MAX_LISTED_NAMES = 0.6, 24
_TYPE_NAMES = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}


def normalize_name(name: str) -> str:
    """Normalize case, Unicode width and separators: ' Throttle-Up' becomes 'throttle_up'."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().lower())


def format_suggestion(name: str, valid_names: Iterable[str]) -> str:
    """Return the end of an error message for the unknown `name`: the closest match, or a list."""
    names = list(valid_names)
    # A poor match is misleading, so list the valid names instead unless there are too many.
    cutoff = _MIN_SIMILARITY if len(names) <= _MAX_LISTED_NAMES else 0
    matches = difflib.get_close_matches(name[:80], names, n=1, cutoff=cutoff)
    return f'did you mean "{matches[0]}"?' if matches else f"the choices are {', '.join(names)}"


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path}: the file is larger than the limit of 1 MB")
        text = _BARE_CARRIAGE_RETURN.sub("\n", data.decode("utf-8-sig"))
        return text.translate(_NO_BREAK_SPACE_TABLE)
    except FileNotFoundError as error:
        notices = find_extra_suffixes(path.parent, path.name, f"{path.name}.toml")
        raise InputError("\n".join([f"{path}: {error.strerror}", *notices])) from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: {describe_encoding_error(error)}") from None
    except ValueError:
        raise InputError(f"{str(path)!r}: not the name of a file") from None


def read_table(path: Path, array_names: Collection[str] = ()) -> dict[str, Any]:
    """Parse the file, keeping keys as typed. `array_names` are the keys of [[array]] tables."""
    text = read_text(path)
    nesting_error = InputError(f"{path}: tables or lists are nested too deeply")
    if _DEEP_KEY.search(text):
        raise nesting_error
    if message := find_single_brackets(text, array_names) or find_clock_time(text):
        raise InputError(f"{path}: {message}")
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise nesting_error from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {describe_syntax_error(error)}") from None
    except ValueError:  # int() limits the number of digits.
        raise InputError(f"{path}: a number is too large") from None
    if message := find_escaped_path(text):
        raise InputError(f"{path}: {message}")
    return table


_get_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)


def get_array_names(struct_type: type) -> list[str]:
    """Return the keys of `struct_type` whose values are lists."""
    info = _get_type_info(struct_type)
    fields = info.fields if isinstance(info, inspect.StructType) else ()
    return [
        field.encode_name
        for field in fields
        if isinstance(field.type, inspect.ListType | inspect.VarTupleType)
    ]


def read_struct[StructT](path: Path, struct_type: type[StructT]) -> StructT:
    return convert_table(read_table(path, get_array_names(struct_type)), struct_type, path)


def convert_table[StructT](
    table: dict[str, Any], struct_type: type[StructT], path: Path
) -> StructT:
    """Validate `table`, read from `path`, and convert it. Unknown keys are errors."""
    try:
        return msgspec.convert(
            _normalize_value(table, _get_type_info(struct_type), ""), struct_type
        )
    except msgspec.ValidationError as error:
        cause, _, key_path = str(error).partition(" - at `$.")
        cause = re.sub(r"`(\w+)(?: \| null)?`", lambda m: _TYPE_NAMES.get(m[1], m[1]), cause)
        cause = cause.replace("Object missing required field", "missing the key")
        cause = cause.replace("Expected", "expected")
        prefix = f"{key_path.rstrip('`')}: " if key_path else ""
        raise InputError(f"{path}: {prefix}{cause}") from None


def _normalize_value(value: Any, type_info: inspect.Type, key_path: str) -> Any:
    """Normalize the keys and choices in `value`, and reject invalid values that msgspec accepts."""

    def make_error(cause: str) -> msgspec.ValidationError:
        return msgspec.ValidationError(f"{cause} - at `${key_path}`" if key_path else cause)

    match type_info, value:
        case _, float() if not math.isfinite(value):
            raise make_error(f"{value} is not a finite number")
        case _, int() if value.bit_length() > _MAX_INTEGER_BITS:
            raise make_error("the number is too large")
        case inspect.UnionType(), _:
            for member in type_info.types:
                value = _normalize_value(value, member, key_path)
        case inspect.LiteralType(), str():
            choices = [str(choice) for choice in type_info.values]
            if normalize_name(value) not in choices:
                raise make_error(f"{value[:60]!r} is not one of {', '.join(choices)}")
            return normalize_name(value)
        case inspect.ListType() | inspect.VarTupleType(), list():
            return [
                _normalize_value(item, type_info.item_type, f"{key_path}[{i}]")
                for i, item in enumerate(value)
            ]
        case inspect.TupleType(), list() if len(value) == len(type_info.item_types):
            return [
                _normalize_value(item, t, key_path)
                for item, t in zip(value, type_info.item_types, strict=True)
            ]
        case inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in type_info.fields}
            normalized = {}
            for raw_key, item in value.items():
                key = normalize_name(raw_key)
                if key not in fields:
                    raise make_error(
                        f"unknown key {raw_key[:60]!r}; {format_suggestion(key, fields)}"
                    )
                if key in normalized:
                    raise make_error(f"{key} is given twice")
                normalized[key] = _normalize_value(item, fields[key], f"{key_path}.{key}")
            return normalized
    return value
