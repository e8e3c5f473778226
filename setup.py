"""Compiles each .pyx file into a module of its own. All other settings are in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path("src")
CORE = SOURCE / "fastsearch" / "_core"

# Free-threaded Python has no stable ABI, so it gets a wheel of its own.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

# Set here because a `# cython:` header does not reach the inline bodies in a .pxd file.
DIRECTIVES = {
    "auto_pickle": False,
    "autotestdict": False,
    "boundscheck": False,
    "cdivision": True,
    "freethreading_compatible": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}

# A fused multiply-add rounds differently, and would order ties unlike the reference engine.
GNU_FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-Wno-unused-function"]
# Packing a node's fields into vector registers lengthens the loops' critical paths.
GNU_FLAGS += ["-fno-tree-slp-vectorize"]
MSVC_FLAGS = ["/O2", "/fp:precise"]

# Unlike CFLAGS, these come last and so prevail.
LAST_FLAGS = os.environ.get("FASTSEARCH_CFLAGS", "").split()


class BuildExtensions(build_ext):
    def build_extensions(self) -> None:
        flags = MSVC_FLAGS if self.compiler.compiler_type == "msvc" else GNU_FLAGS
        for extension in self.extensions:
            extension.extra_compile_args = flags + LAST_FLAGS
        self.parallel = self.parallel or os.cpu_count()
        super().build_extensions()


def extension_for(path: Path) -> Extension:
    return Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [path.as_posix()],
        include_dirs=[CORE.as_posix()],
        depends=[header.as_posix() for header in CORE.glob("*.h")],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
        py_limited_api=STABLE_ABI,
    )


setup(
    ext_modules=cythonize(
        [extension_for(path) for path in sorted(SOURCE.rglob("*.pyx"))],
        build_dir="build/cython",
        include_path=[SOURCE.as_posix()],
        compiler_directives=DIRECTIVES,
        # Only a forked child can translate without running this file again.
        nthreads=os.cpu_count() if sys.platform == "linux" and sys.version_info < (3, 14) else 0,
    ),
    cmdclass={"build_ext": BuildExtensions},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
)
