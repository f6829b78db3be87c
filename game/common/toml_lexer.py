"""Find the strings, comments and statement boundaries of TOML text, which tomllib discards."""

import re
from collections.abc import Iterator

TOKEN = re.compile(
    r"""(?P<multiline_string>"{3}(?:[^\\]|\\.)*?"{3,5}|'{3}.*?'{3,5})"""
    r"""|(?P<string>"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
    r"|(?P<comment>#[^\r\n]*)|(?P<open>[\[{])|(?P<close>[\]}])|(?P<equals>=)|(?P<newline>\n)",
    re.DOTALL,
)


def split_statements(text: str) -> Iterator[str]:
    """Yield each header, key/value pair, comment or blank line of valid, newline-ended `text`."""
    start = depth = 0
    for token in TOKEN.finditer(text):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "newline" and depth == 0:
            yield text[start : token.end()]
            start = token.end()


def find_tokens(text: str, token_type: str) -> list[re.Match[str]]:
    """Return the matches of the `TOKEN` group named `token_type`."""
    return [token for token in TOKEN.finditer(text) if token.lastgroup == token_type]
