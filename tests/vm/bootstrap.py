"""Debian trees that mmdebstrap makes from the host's archives, with no change to the host."""

import hashlib
import re
import shutil

import pytest

from kernel import ENVIRONMENT, cached, call


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool, path=ENVIRONMENT["PATH"])]:
        pytest.skip(f"this test needs {', '.join(missing)}")


def debian_sources():
    """Only Debian's own: another vendor's archive may lack the architecture, or be out of reach."""
    lines = call("apt-get", "indextargets", "--format", "deb $(REPO_URI) $(RELEASE) main",
                 "Identifier: Packages", "Origin: Debian", "Component: main").splitlines()
    if not lines:
        pytest.skip("apt knows none of Debian's archives; try apt-get update")
    return sorted(set(lines))


def bootstrap(name, packages, options, finish):
    """A folder of the cache. finish(folder, archive) fills it from the tar archive of the tree."""
    need("apt-get", "mmdebstrap")
    sources = debian_sources()
    arguments = [*options, f"--include={','.join(sorted(set(packages)))}"]

    def build(folder):
        archive = folder / "tree.tar"
        network = re.findall(r"^Acquire::https?::.*", call("apt-config", "dump"), re.MULTILINE)
        call("mmdebstrap", *arguments, *(f"--aptopt={line}" for line in network),
             "", archive, *sources)
        finish(folder, archive)
        archive.unlink()

    key = hashlib.sha256(repr([sources, arguments]).encode()).hexdigest()[:12]
    return cached(f"{name}-{key}", build)
