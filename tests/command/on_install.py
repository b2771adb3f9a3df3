"""The three ways to install, each into a scratch folder; `make test-install` runs this."""

import hashlib
import os
import re
import shutil
import tempfile
from pathlib import Path

from examples import PAGES
from support import BUILD, ROOT
from tour import TourTest

MAKE = f"make -s -j{os.cpu_count()} CFLAGS=-O0"
# These pages use every kind of installed file. One way to install tries the examples of all.
FEW_PAGES = [page for page in PAGES if page.stem in ("tabtrace", "tabtrace-nightly")]
COMMIT = "git init -q && git add -A && git -c user.name=test -c user.email= commit -qm all"


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


class InstallTest(TourTest):
    def setUp(self):
        """Commits a copy of the sources as they are now, in `origin`."""
        super().setUp()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name).resolve()
        self.sources = self.scratch / "sources"
        ignored = shutil.ignore_patterns(".git", "build", BUILD.name)
        shutil.copytree(ROOT, self.sources / "origin", ignore=ignored)
        self.in_sources(f"cd origin && {COMMIT}")

    def in_sources(self, line):
        env = {"SOURCES": str(self.sources), "SCRATCH": str(self.scratch)}
        return self.succeeds(f'umask 077 && cd "$SOURCES" && {line}', env=env)

    def check_installed(self, prefix, page_suffix="", zsh_folder="site-functions", tour=FEW_PAGES):
        """With the sources gone, all is there for everyone, and works from another folder."""
        shutil.rmtree(self.sources)
        pages = {f"share/man/man{page.suffix[1:]}/{page.name}{page_suffix}" for page in PAGES}
        programs = {f"bin/{page.stem}" for page in PAGES if page.suffix == ".1"}
        data = [path for path in (ROOT / "pipelines").rglob("*.*") if path.is_file()]
        data = [path for path in data if path.parent.name not in ("completions", "packaging")]
        shared = {f"share/tabtrace/{path.relative_to(ROOT / 'pipelines')}" for path in data}
        names = ["tabtrace", *(Path(program).name for program in programs)]
        shared |= {f"share/bash-completion/completions/{name}" for name in names}
        shared.add(f"share/zsh/{zsh_folder}/_tabtrace")
        self.assertEqual(files_in(prefix), pages | programs | shared)
        for path in prefix.rglob("*"):
            mode = 0o755 if path.is_dir() or path.parent.name == "bin" else 0o644
            self.assertEqual(path.stat().st_mode & 0o777, mode, path)
        versions = {self.succeeds([prefix / p, "--version"]).stdout.split()[-1] for p in programs}
        self.assertEqual(len(versions), 1, versions)
        self.check_examples(prefix, tour)

    def test_from_the_tarball(self):
        self.in_sources("make -s -C origin dist && tar -xzf origin/build/tabtrace-*.tar.gz")
        self.in_sources(f'rm -rf origin && cd tabtrace-* && {MAKE} install PREFIX="$SCRATCH/opt"')
        self.check_installed(self.scratch / "opt", tour=PAGES)

    def test_from_a_clone_through_a_staging_folder(self):
        self.in_sources('git clone -q "file://$SOURCES/origin" "my clone"')
        self.in_sources(f'cd "my clone" && {MAKE} install DESTDIR="$SCRATCH/it\'s staged"')
        (self.scratch / "it's staged" / "usr" / "local").rename(self.scratch / "local")
        self.check_installed(self.scratch / "local")

    def test_from_the_debian_package(self):
        self.program("dpkg-shlibdeps")
        self.in_sources(f'cd origin && {MAKE} deb && mv build/tabtrace_*.deb "$SCRATCH/t.deb"')
        package, root = self.scratch / "t.deb", self.scratch / "root"
        depends = self.succeeds(["dpkg-deb", "--field", package, "Depends"]).stdout
        for name in ("libc6", "libcsv", "libprotobuf-c", "libxml2", "libzstd", "zlib", "gnuplot"):
            self.assertIn(name, depends)
        # The scratch root has no packages, so it is this machine that must meet the dependencies.
        self.succeeds(["dpkg-checkbuilddeps", "-I", "-d", depends, "-c", "", os.devnull])
        (root / "var" / "lib" / "dpkg").mkdir(parents=True)
        dpkg = ["dpkg", f"--root={root}", f"--log={root}/log", "--force-depends,not-root,bad-path"]
        # A minimal system may be set to leave out the manual.
        self.succeeds([*dpkg, "--path-include=*", "--install", package])
        self.check_installed(root / "usr", ".gz", "vendor-completions")
        self.succeeds([*dpkg, "--purge", "tabtrace"])
        self.assertEqual(files_in(root / "usr"), set())

    def test_the_formula_names_the_tarball_and_all_that_the_build_needs(self):
        self.in_sources("make -s -C origin formula")
        formula = (self.sources / "origin/build/tabtrace.rb").read_text()
        [tarball] = self.sources.glob("origin/build/*.tar.gz")
        digest = hashlib.sha256(tarball.read_bytes()).hexdigest()
        self.assertIn(f'url "file://{tarball}"\n  sha256 "{digest}"', formula)
        packages = (ROOT / "tests/tools/install-packages").read_text()
        needed = set(re.findall(r"(?m)^(?:build|demo) .* (\w\S*)$", packages))
        self.assertEqual(set(re.findall(r'depends_on "(.*?)"', formula)), needed)

    def test_uninstall_leaves_only_the_users_own_files(self):
        own = {"bin/other", "share/man/man1/other.1", "share/tabtrace/configs/mine.pbtxt"}
        for name in own:
            self.write(f"stage/opt/{name}", "mine")
        make = ["make", "-s", "-C", ROOT, f"BUILD={BUILD}", f"DESTDIR={self.folder}/stage"]
        self.succeeds([*make, "PREFIX=/opt", "install"])
        self.assertGreater(files_in(self.folder / "stage/opt"), own)
        self.succeeds([*make, "PREFIX=/opt", "uninstall"])
        self.assertEqual(files_in(self.folder / "stage/opt"), own)
        self.assertFalse((self.folder / "stage/opt/share/tabtrace/instruments").exists())
