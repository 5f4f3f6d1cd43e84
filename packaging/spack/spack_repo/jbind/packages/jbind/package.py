import pathlib
import shlex

from spack_repo.builtin.build_systems.makefile import MakefilePackage

from spack.package import Executable, depends_on, license, variant, version


class Jbind(MakefilePackage):
    """Gives each rank of a job the CPUs, GPUs, NIC and memory that belong together."""

    # The source is the checkout that holds this recipe.
    git = pathlib.Path(__file__).resolve().parents[6].as_uri()

    license("MIT AND Apache-2.0")

    version("main", branch="main")

    variant("slurm", default=False, description="Build the plugin for Slurm")
    variant("flux", default=False, description="Build the plugin for Flux")

    depends_on("c", type="build")
    depends_on("maven@3.8:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("unzip", type="build")
    depends_on("java@17:", type=("build", "run"))
    depends_on("hwloc@2")
    depends_on("slurm", when="+slurm")
    depends_on("flux-core", when="+flux")

    # `make check` starts whole clusters, which is no test of an installation.
    build_time_test_callbacks = []

    def setup_build_environment(self, env):
        env.set("JAVA_HOME", self.spec["java"].home)

    def setup_run_environment(self, env):
        env.prepend_path("PYTHONPATH", self.prefix.share.jbind.python)

    @property
    def java_wrapper(self):
        return pathlib.Path(self.prefix, "libexec/jbind/java")

    @property
    def build_targets(self):
        # Left alone, make would build a plugin for whatever headers the machine has.
        words = [f"JAVA={self.java_wrapper}"]
        if self.spec.satisfies("+slurm"):
            words += ["HAVE_SLURM=yes", f"SLURM_CFLAGS=-I{self.spec['slurm'].prefix.include}"]
        else:
            words += ["HAVE_SLURM="]
        return words + ["HAVE_FLUX=yes" if self.spec.satisfies("+flux") else "HAVE_FLUX="]

    @property
    def install_targets(self):
        return ["install", f"PREFIX={self.prefix}", *self.build_targets]

    def edit(self, spec, prefix):
        # Under dev-build, the tree may hold a build for another Java or scheduler.
        Executable("make")("-C", self.stage.source_path, "clean")

        # Java loads libhwloc as it runs, with an empty environment, so it has to be told where.
        java = spec["java"].home.bin.java
        hwloc = "-Djna.library.path=" + spec["hwloc"].libs.directories[0]
        self.java_wrapper.parent.mkdir(parents=True, exist_ok=True)
        self.java_wrapper.write_text(
            f'#!/bin/sh\nexec {shlex.quote(java)} {shlex.quote(hwloc)} "$@"\n'
        )
        self.java_wrapper.chmod(0o755)
