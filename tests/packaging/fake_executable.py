"""A fake Python, `py`, pip or uv for the launcher tests. It installs and downloads nothing."""

import json
import os
import signal
import sys
from pathlib import Path


def write_executable(path, kind="python", **properties):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"#!{sys._base_executable} -IS\n"
        f"import sys; sys.path.append({str(Path(__file__).parent)!r})\n"
        f"import fake_executable; fake_executable.run_{kind}(sys.argv[1:], **{properties!r})\n"
    )
    path.chmod(0o755)
    return path


def record_event(name, *details):
    with Path(os.environ["FAKE_LOG"]).open("a") as log:
        print(json.dumps([name, *details]), file=log)


def get_suffix():
    return os.environ["FAKE_SUFFIX"]


def run_python(arguments, version, base=None, free_threaded=False, has_ensurepip=True):
    base = base or str(Path(sys.argv[0]).resolve())
    if not Path(base).exists():
        sys.exit(f"No Python at {base}")
    match arguments:
        case ["-I", "-c", source]:
            import sysconfig

            record_event("probe")
            sys.modules["ensurepip"] = sys if has_ensurepip else None
            sysconfig.get_config_var = {"Py_GIL_DISABLED": int(free_threaded)}.get
            sys.version_info = tuple(map(int, version.split(".")))
            sys._base_executable = base
            exec(source)
        case ["-m", "venv", directory]:
            record_event("venv", base)
            create_venv(Path(directory), Path(base), version, get_suffix())
        case ["-m", "pip", "install", *_, requirement]:
            install_requirement(requirement)
        case _:
            record_event("run", version, arguments)
            sys.exit(int(os.environ.get("FAKE_EXIT_CODE", "0")))


def create_venv(directory, base, version, suffix):
    bin_directory = directory / ("Scripts" if suffix else "bin")
    write_executable(bin_directory / f"pip{suffix}", "pip", venv=str(directory))
    if suffix:
        write_executable(bin_directory / "python.exe", version=version, base=str(base))
    else:
        (bin_directory / "python").symlink_to(base)
    (directory / "pyvenv.cfg").write_text(f"home = {base.parent}\n")


def install_requirement(requirement):
    record_event("install", requirement)
    bin_directory = Path(sys.argv[0]).parent
    match os.environ.get("FAKE_PIP_FAILURE"):
        case "error":
            sys.exit("pip: no connection")
        case "kill":
            os.kill(os.getppid(), signal.SIGKILL)  # the launcher under test
            sys.exit(1)
    if requirement == "uv":
        write_executable(bin_directory / f"uv{get_suffix()}", "uv")
    if requirement == ".[dev]":
        for name in ("ruff", "mypy", "lint-imports", "pytest"):
            write_executable(bin_directory / name, "tool")


def run_pip(arguments, venv):
    sys.exit(not Path(venv).exists())


def run_tool(arguments):
    record_event("tool", Path(sys.argv[0]).name)


def run_py(arguments, interpreters):
    interpreter = interpreters[arguments[0]]
    os.execv(interpreter, [interpreter, *arguments[1:]])


def run_shim(arguments, version, interpreter):
    if os.environ.get("PYENV_VERSION") != version:
        sys.exit("pyenv: command not found")
    os.execv(interpreter, [interpreter, *arguments])


def run_uv(arguments, fails=False):
    if fails or "FAKE_UV_FAILURE" in os.environ:
        sys.exit("uv: no download")
    interpreter = Path(os.environ["FAKE_LOG"]).parent / "managed" / f"python{get_suffix()}"
    match arguments:
        case ["python", "install", *_, version]:
            write_executable(interpreter, version=version)
        case ["python", "find", *_]:
            print(interpreter.resolve(strict=True))
