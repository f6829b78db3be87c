"""Describe a mistake in TOML text by its line, its cause and the correct spelling."""

import codecs
import re
import tomllib
from collections.abc import Collection

from game.common.toml_lexer import TOKEN, find_tokens

MAX_QUOTED_CHARACTERS = 60
MAX_CORRECTED_CHARACTERS = 300  # Bounds the backtracking of the patterns below.

_UTF16_MESSAGE = "the file is UTF-16 or binary; save it as UTF-8"
_CURLY_QUOTES = "“”‘’„"
_UNESCAPED_STRING = re.compile(r'"([^"\n]*)"')
_PATH_STRING = re.compile(r'".*\.(?:toml|glb|gltf|region)\s*"', re.IGNORECASE)
_CONTROL_ESCAPE = re.compile(r"\\[btnfr]")
_BACKSLASH_CAUSE = "a backslash between double quotes starts an escape sequence"
_NUMBER_START = r"([=\[,]\s*[+-]?)"
_CLOCK_TIME = re.compile(
    r"""\bhour[ \t]*=[ \t]*["']?(\d{1,2}):(\d\d)(?::(\d\d))?[ \t]*([ap]m\b)?""", re.IGNORECASE
)
# Pattern, replacement and cause. They apply in this order, outside strings and comments.
_CORRECTIONS = (
    (r"^(\s*[\w.-]+)\s*:\s*", r"\1 = ", "a key and its value are separated by ="),
    (r"[\u2212\u2010-\u2014](?=[\d.])", "-", "the minus sign must be a plain hyphen"),
    (r"(=\s*[+-]?\d+),(?=\d)", r"\1.", "the decimal separator is a point, not a comma"),
    (_NUMBER_START + r"\.(?=\d)", r"\g<1>0.", "a number needs a digit before its point"),
    (_NUMBER_START + r"(\d+)\.(?!\d)", r"\1\2.0", "a number needs a digit after its point"),
    (_NUMBER_START + r"0+(?=\d)", r"\1", "a number cannot have a leading zero"),
    (r"(=\s*)(?:True|TRUE)\b", r"\1true", "true and false are lower case"),
    (r"(=\s*)(?:False|FALSE)\b", r"\1false", "true and false are lower case"),
)


def describe_encoding_error(error: UnicodeDecodeError) -> str:
    data = error.object
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in data:
        return _UTF16_MESSAGE
    line_number = len(data[: error.start + 1].splitlines())
    line = data.splitlines()[line_number - 1].decode(errors="replace")
    cause = f"byte 0x{data[error.start]:02X} is not UTF-8; save the file as UTF-8"
    return _format_message(line_number, line, cause)


def describe_syntax_error(error: tomllib.TOMLDecodeError) -> str:
    if "\0" in error.doc:
        return _UTF16_MESSAGE
    lines = error.doc.rstrip().split("\n")
    line_number = min(error.lineno, len(lines))
    line = lines[line_number - 1].strip()
    cause = _diagnose_line(line[:MAX_CORRECTED_CHARACTERS], error.msg)
    return _format_message(line_number, line, cause or f"column {error.colno}: {error.msg}")


def find_escaped_path(text: str) -> str | None:
    r"""Describe a path such as "planes\tern.toml", which is valid TOML but contains a tab."""
    for token in find_tokens(text, "string") if "\\" in text else ():
        if _PATH_STRING.fullmatch(token[0]) and _CONTROL_ESCAPE.search(
            token[0].replace("\\\\", "")
        ):
            line_index = text.count("\n", 0, token.start())
            line = text.split("\n")[line_index].strip()[:MAX_CORRECTED_CHARACTERS]
            cause = f"{_BACKSLASH_CAUSE}; write {_escape_backslashes(line)}"
            return _format_message(line_index + 1, line, cause)
    return None


def find_clock_time(text: str) -> str | None:
    """Describe `hour = 18:30`, with or without quotes or seconds. `hour` is in decimal hours."""
    if not _CLOCK_TIME.search(text):
        return None
    # The alternatives of TOKEN consume strings and comments, which may contain any text.
    pattern = re.compile(f"(?P<clock>(?i:{_CLOCK_TIME.pattern}))|{TOKEN.pattern}", TOKEN.flags)
    token = next((token for token in pattern.finditer(text) if token["clock"]), None)
    if not token:
        return None
    hours, minutes, seconds = (int(field or 0) for field in token.groups()[1:4])
    if (suffix := token[5]) and hours <= 12:
        hours = hours % 12 + 12 * (suffix.lower() == "pm")
    hour = hours + minutes / 60 + seconds / 3600
    is_valid = hour <= 24 and max(minutes, seconds) < 60
    spelling = f"hour = {round(hour, 3):g}" if is_valid else "0 to 24, such as 18.5 for 18:30"
    cause = f"hour is a decimal number of hours, not a clock time; write {spelling}"
    line_index = text.count("\n", 0, token.start())
    return _format_message(line_index + 1, text.split("\n")[line_index], cause)


def find_single_brackets(text: str, array_names: Collection[str]) -> str | None:
    """Describe a header such as [at] whose name is in `array_names` and so needs [[at]]."""
    for header in re.finditer(r"^[ \t]*\[[ \t]*(\w+)[ \t]*\]", text, re.MULTILINE):
        if (name := header[1].lower()) in array_names:
            cause = f"{name} is a list of tables, which needs double brackets; write [[{name}]]"
            return _format_message(text.count("\n", 0, header.start()) + 1, header[0], cause)
    return None


def _format_message(line_number: int, line: str, cause: str) -> str:
    # Not repr(), which would double the backslashes that the message is about.
    message = f"line {line_number}: `{line.strip()[:MAX_QUOTED_CHARACTERS]}`: {cause}"
    return "".join(character if character.isprintable() else " " for character in message)


def _diagnose_line(line: str, parser_message: str) -> str | None:
    if "overwrite" in parser_message or "twice" in parser_message:
        return "this is given twice"
    # Masking keeps the corrections out of strings and comments.
    masked_tokens: list[str] = []

    def mask_token(token: re.Match[str]) -> str:
        if token.lastgroup not in ("string", "multiline_string", "comment"):
            return token[0]
        masked_tokens.append("" if token.lastgroup == "comment" else token[0])
        return "\0"

    code = TOKEN.sub(mask_token, line)
    if any(quote in code for quote in _CURLY_QUOTES):
        return 'curly quotes; type straight ones (")'
    corrected = _escape_backslashes(line)
    if corrected != line and ('"' in code or not _is_valid_array(masked_tokens)):
        return f"{_BACKSLASH_CAUSE}; write {corrected}"
    if '"' in code:
        return 'a quote (") is missing'

    causes, corrected = [], code
    for pattern, replacement, cause in _CORRECTIONS:
        corrected, match_count = re.subn(pattern, replacement, corrected)
        if match_count and cause not in causes:
            causes.append(cause)
    if unquoted := re.fullmatch(r"([^=]+=\s*)(?!true\b|false\b)([^\W\d][^'\0]*?)\s*\0?", corrected):
        quote = "'" if "\\" in unquoted[2] else '"'
        corrected = f"{unquoted[1]}{quote}{unquoted[2]}{quote}"
        causes.append("text needs quotes")
    if not causes:
        has_unit = re.search(r"=\s*[+-]?[\d.]+\s*(?:[°%]|[^\W\d])", code)
        return "a number cannot have a unit or other text after it" if has_unit else None
    for token_text in masked_tokens:
        corrected = corrected.replace("\0", token_text, 1)
    message = f"{'; '.join(causes)}; write {corrected.strip()}"
    if grouped := re.search(r"=\s*([+-]?[1-9]\d{0,2}(?:,\d{3})+)(?!\d)", code):
        message += f", or {grouped[1].replace(',', '')} if the comma separates thousands"
    return message


def _is_valid_array(values: list[str]) -> bool:
    try:
        tomllib.loads(f"values = [{', '.join(filter(None, values))}]")
    except tomllib.TOMLDecodeError:
        return False
    return True


def _escape_backslashes(line: str) -> str:
    """Respell each double-quoted string of `line` so that its backslashes are literal."""

    def escape_string(string: re.Match[str]) -> str:
        if "\\" not in string[1]:
            return string[0]
        return string[0].replace("\\", "\\\\") if "'" in string[1] else f"'{string[1]}'"

    return _UNESCAPED_STRING.sub(escape_string, line)
