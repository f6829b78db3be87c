"""Set or remove one value in TOML text, however its tables are spelled, keeping all comments.

Edits replace whole statements. tomlkit's document model cannot do this for dotted keys or for
tables whose sections are not adjacent.
"""

import tomllib
from typing import Any, NamedTuple

import tomlkit

from game.common.toml_lexer import find_tokens, split_statements
from game.common.toml_schema import normalize_name

type KeyPath = tuple[str, ...]


class _Statement(NamedTuple):
    text: str
    table: KeyPath  # of the header in force
    path: KeyPath  # from the document's root; empty for a comment or a blank line
    key_text: str  # up to and including "="; empty unless this is a key/value pair


def set_value(text: str, path: KeyPath, value: object) -> str:
    """Return `text` with `path` set to `value`, or removed if `value` is None."""
    if not text.endswith("\n"):
        text += "\n"
    document = tomllib.loads(text)
    path = _match_spelling(document, path)
    statements = _parse_statements(text)
    texts = [statement.text for statement in statements]

    for index, statement in enumerate(statements):
        if statement.key_text and _has_prefix(path, statement.path):
            if statement.path == path and value is None:
                break
            new_value = _replace_nested(
                _get_nested(document, statement.path), path[len(statement.path) :], value
            )
            texts[index] = _replace_statement_value(statement, new_value)
            return "".join(texts)

    for index, statement in enumerate(statements):
        if _has_prefix(statement.path, path):
            texts[index] = _format_comment_lines(statement.text)
    if value is not None:
        _insert_pair(texts, statements, path, value)
    return "".join(texts)


def _parse_statements(text: str) -> list[_Statement]:
    statements = []
    table: KeyPath = ()
    for statement in split_statements(text):
        if statement.lstrip().startswith("["):
            table = _parse_key_path(statement)
            statements.append(_Statement(statement, table, table, ""))
        elif equals_signs := find_tokens(statement, "equals"):
            key_text = statement[: equals_signs[0].end()]
            path = table + _parse_key_path(f"{key_text} 0")
            statements.append(_Statement(statement, table, path, key_text))
        else:
            statements.append(_Statement(statement, table, (), ""))
    return statements


def _parse_key_path(statement: str) -> KeyPath:
    node: Any = tomllib.loads(statement)
    path = []
    while isinstance(node, dict) and node:
        ((key, node),) = node.items()
        path.append(key)
    return tuple(path)


def _match_spelling(table: dict[str, Any], path: KeyPath) -> KeyPath:
    """Return `path` with each key that exists in `table` spelled as it is there."""
    if not path:
        return ()
    normalized_key = path[0].replace("_", "")
    key = next(
        (key for key in table if normalize_name(key).replace("_", "") == normalized_key), path[0]
    )
    return key, *_match_spelling(table.get(key, {}), path[1:])


def _has_prefix(path: KeyPath, prefix: KeyPath) -> bool:
    return path[: len(prefix)] == prefix


def _get_nested(node: Any, path: KeyPath) -> Any:
    return _get_nested(node[path[0]], path[1:]) if path else node


def _replace_nested(node: Any, path: KeyPath, value: object) -> object:
    if not path:
        return value
    table = node | {path[0]: _replace_nested(node.get(path[0], {}), path[1:], value)}
    return {key: item for key, item in table.items() if item is not None}


def _replace_statement_value(statement: _Statement, value: object) -> str:
    """Keep the trailing comment on its line, and move those inside the old value above it."""
    body, trailing = statement.text.removesuffix("\n"), ""
    comments = find_tokens(body, "comment")
    if comments and comments[-1].end() == len(body):
        code = body[: comments[-1].start()].rstrip()
        body, trailing = code, body[len(code) :]
    return f"{_format_comment_lines(body)}{statement.key_text} {_format_value(value)}{trailing}\n"


def _insert_pair(
    texts: list[str], statements: list[_Statement], path: KeyPath, value: object
) -> None:
    parent, assignment = path[:-1], f" = {_format_value(value)}\n"
    for index, statement in reversed(list(enumerate(statements))):
        is_in_parent = statement.path and _has_prefix(statement.path, parent)
        if is_in_parent and _has_prefix(parent, statement.table):
            texts[index] += _format_key_path(path[len(statement.table) :]) + assignment
            return
    if parent:
        texts.append(f"\n[{_format_key_path(parent)}]\n{_format_key_path(path[-1:])}{assignment}")
    else:
        headers = (index for index, statement in enumerate(statements) if statement.table)
        texts.insert(next(headers, len(texts)), _format_key_path(path) + assignment)


def _format_comment_lines(text: str) -> str:
    return "".join(f"{comment[0]}\n" for comment in find_tokens(text, "comment"))


def _format_key_path(path: KeyPath) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in path)


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{_format_key_path((key,))} = {_format_value(value[key])}" for key in value)
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_value, value))}]"
    return str(tomlkit.item(value).as_string())
