import pytest

from game.common.errors import InputError
from game.storage.file_format import FileFormat, NewerFormatError

NOTE_FORMAT = FileFormat("note", 2, 200, (list,))
JSON_MIGRATIONS = (lambda data: {"lengths_m": data["m"]}, lambda data: data | {"unit": "m"})
PACKED_MIGRATIONS = (lambda body: bytes(body) + b"-two", lambda body: bytes(body) + b"-three")


def make_format(version, migrations=JSON_MIGRATIONS):
    return FileFormat("note", version, 200, migrations[: version - 1])


def test_a_file_reads_back_as_an_editor_saves_it_and_a_newer_one_is_left_alone(tmp_path):
    path = tmp_path / "a.note"
    NOTE_FORMAT.write_json(path, [1, 2])
    path.write_bytes(saved := b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert NOTE_FORMAT.read_json(path, list[int]) == [1, 2]
    with pytest.raises(NewerFormatError):
        make_format(1).read_json(path, list[int])
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{", "damaged"),
        (b"\xff", "damaged"),
        (b" " * 201, "larger than the limit"),
        (b'{"format": "gravelbar other", "version": 1}', "not a Gravelbar note"),
        (b'{"format": "gravelbar note", "version": 1, "data": "x"}', "damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, data, cause):
    (tmp_path / "a.note").write_bytes(data)
    with pytest.raises(InputError, match=f"a.note: .*{cause}"):
        NOTE_FORMAT.read_json(tmp_path / "a.note", list[int])


@pytest.mark.parametrize(
    ("version", "contents"),
    [(1, {"m": [4]}), (2, {"lengths_m": [4]}), (3, {"lengths_m": [4], "unit": "m"})],
)
def test_json_is_migrated_in_memory_from_any_version(tmp_path, version, contents):
    path = tmp_path / "note.json"
    make_format(version).write_json(path, contents)
    original = path.read_bytes()
    assert make_format(3).read_json(path, dict) == {"lengths_m": [4], "unit": "m"}
    assert [file.read_bytes() for file in tmp_path.glob("*note*")] == [original]


@pytest.mark.parametrize(("version", "expected"), [(1, b"x-two-three"), (2, b"x-three"), (3, b"x")])
def test_a_packed_body_is_migrated_in_memory_from_any_version(tmp_path, version, expected):
    path = tmp_path / "a.note"
    path.write_bytes(original := make_format(version).add_header(b"x"))
    assert make_format(3, PACKED_MIGRATIONS).read_body(path) == expected
    assert [file.read_bytes() for file in tmp_path.glob("*note*")] == [original]


@pytest.mark.parametrize("contents", [{}, [], None])
def test_old_data_that_a_migration_rejects_is_reported_as_damage(tmp_path, contents):
    make_format(1).write_json(tmp_path / "note.json", contents)
    with pytest.raises(InputError, match=r"note\.json: the note is damaged"):
        make_format(3).read_json(tmp_path / "note.json", dict)


def test_overwriting_an_older_version_keeps_each_original_once(tmp_path):
    path, originals = tmp_path / "note.json", []
    for length_m in (1, 1, 2):
        path.unlink(missing_ok=True)
        make_format(1).write_json(path, {"m": [length_m]})
        originals.append(path.read_bytes())
        make_format(3).write_json(path, "first")
        make_format(3).write_json(path, "second")
    assert make_format(3).read_json(path, str) == "second"
    backups = {file.name: file.read_bytes() for file in tmp_path.glob("*note*") if file != path}
    assert backups == {"note.v1.json": originals[0], "note.v1-2.json": originals[2]}


def test_overwriting_an_older_packed_file_keeps_the_original(tmp_path):
    path = tmp_path / "a.note"
    path.write_bytes(original := make_format(2).add_header(b"old"))
    make_format(3).write_bytes(path, make_format(3).add_header(b"new"))
    assert (tmp_path / "a.v2.note").read_bytes() == original
    assert make_format(3).read_body(path) == b"new"


def test_a_format_needs_one_migration_for_each_old_version():
    with pytest.raises(ValueError, match="needs 2 migrations"):
        FileFormat("note", 3, 200, (list,))
