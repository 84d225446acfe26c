"""`meson install` under a scratch prefix, and whether man pages and completion have kept up."""

import re
import shutil

import pytest

from kernel import call
from signs import BUILD, RED, RELEASE, ROOT, Sign, solid

PROGRAMS = ["lumad", "lumactl", "lumafx"]


def help_of(program):
    if program == "lumactl":
        return "".join(call(RELEASE / program, "help", topic) for topic in ("commands", "options"))
    return call(RELEASE / program, "--help")


def options_of(program):
    return set(re.findall(r"--([a-z][a-z-]*)", help_of(program)))


def commands_of(program):
    return set(re.findall(r"^  ([a-z][a-z-]*)", help_of(program), re.MULTILINE))


def in_sources(files, pattern):
    found = {name for path in ROOT.glob(files) for name in re.findall(pattern, path.read_text())}
    assert found, f"{pattern} no longer matches in {files}"
    return found


def in_bold(page, prefix=""):
    return in_sources(f"docs/man/{page}.?.scd", rf"\*{prefix}([a-z][a-z-]*)\*(?!\()")


def ini_keys():
    """From the tables, since --help leaves out the keys that are no options."""
    return in_sources("src/config/*.c", r'\{"([a-z-]+)", &key_')


def test_the_ini_page_names_exactly_the_keys():
    assert in_bold("lumad.ini") == ini_keys()


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_and_its_page_agree(program):
    options, named = options_of(program), in_bold(program, "--")
    assert options - ini_keys() <= named <= options
    if commands := commands_of(program):
        assert commands == in_bold(program) - {program}


@pytest.mark.parametrize("program", ["lumad", "lumafx", "lumad-mqtt", "lumad-web"])
def test_help_fits_a_consoles_width(program):
    # The ini file's path depends on the prefix.
    lines = [line for line in call(BUILD / program, "--help").splitlines() if "/etc/" not in line]
    assert len(lines) > 10 and [line for line in lines if len(line) > 80] == []


def test_the_web_server_and_its_page_agree():
    options = re.findall(r"--([a-z-]+)", call(BUILD / "lumad-web", "--help"))
    assert in_bold("lumad-web", "--") == set(options)


def test_the_protocol_page_names_every_command_option_and_event():
    commands = in_sources("include/command/table.def", r'COMMAND\(\w+, "([a-z-]+)"')
    events = in_sources("src/*/*.c", r'(?:event_create\(|\[SHOW_\w+\] = )"([a-z-]+)"')
    assert commands | events == in_bold("lumad-protocol")
    options = in_sources("src/command/table.c", r'\{"([a-z-]+)", TAKES_')
    assert options - options_of("lumactl") == in_bold("lumad-protocol", "--")


def complete(program, *words):
    """What bash offers for the last word. An empty answer means file names."""
    script = """
        . "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        "$(complete -p "${1##*/}" | awk '{ print $(NF - 1) }')" "$1" "${@: -1}" "${@: -2:1}"
        echo "${COMPREPLY[@]}" """
    return set(call("bash", "-c", script, ROOT / "conf/completion.bash", RELEASE / program,
                    *words).split())


@pytest.mark.parametrize("program", PROGRAMS)
def test_completion_offers_every_command_and_option(program):
    assert complete(program, "--") == {f"--{option}" for option in options_of(program)}
    assert complete(program, "") == commands_of(program)


@pytest.mark.parametrize("line, offer", [
    ("lumactl --json re", "reveal resume release reload restrict"),
    ("lumactl --socket s to", "toggle-pause"),
    ("lumactl --socket ", ""),
    ("lumactl power o", "on off"),
    ("lumactl help cl", "clear"),
    ("lumactl text Fire --al", "--alert --along"),
    ("lumactl text Fire --alert ", ""),
    ("lumactl show ", ""),
    ("lumactl next --transition hea", "heart hearts"),
    ("lumad --fit c", "contain cover center"),
    ("lumad --backend = h", "headless"),
    ("lumafx -c ", ""),
    ("lumafx mask --depth ", "8 16 24"),
])
def test_completion_of_values(line, offer):
    assert complete(*line.split(" ")) == set(offer.split())


@pytest.mark.package
def test_install_from_a_clone(tmp_path):
    clone, prefix, stage = tmp_path / "a clone", tmp_path / "prefix", tmp_path / "stage"
    call("git", "clone", ROOT.as_uri(), clone)
    call("meson", "setup", "build", f"--prefix={prefix}", "-Dtests=disabled", cwd=clone)

    def listing(folder):
        return {str(path.relative_to(folder)) for path in folder.rglob("*")}

    call("env", f"DESTDIR={stage}", "meson", "install", "-C", "build", cwd=clone)
    assert not prefix.exists()
    call("meson", "install", "-C", "build", cwd=clone)
    staged = stage / prefix.relative_to("/")
    assert listing(staged) == listing(prefix) >= {
        "etc/lumad/lumad.ini", "lib/sysusers.d/lumad.conf", "share/man/man5/lumad.ini.5",
        "share/bash-completion/completions/lumactl", "share/doc/lumad/install.md"}
    shutil.rmtree(staged)
    assert not [path for path in stage.rglob("*") if not path.is_dir()]
    assert f"ExecStart={prefix}/bin/lumad\n" in (
        prefix / "lib/systemd/system/lumad.service").read_text()

    ini = prefix / "etc/lumad/lumad.ini"
    edited = f"[playlist main]\nslide = {solid(tmp_path / 'red.png', RED)}\n"
    ini.write_text(edited)
    (clone / "conf/lumad.ini").touch()
    call("meson", "install", "-C", "build", cwd=clone)
    assert ini.read_text() == edited
    assert call("git", "status", "--porcelain", cwd=clone) == ""

    shutil.rmtree(clone)
    sign = Sign(tmp_path, build=prefix / "bin")
    try:
        sign.wait_scene("red.png")
        assert sign.color() == RED
        assert sign.ctl("status").returncode == 0
    finally:
        sign.stop()
    call(prefix / "bin/lumafx", "mask", "--transition", "clock", "--size", "64x36",
         "-o", "mask.png", cwd=tmp_path)
