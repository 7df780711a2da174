"""What a kernel runs as it starts, in place of the user's own IPython settings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

# Set before each cell: the kernel's own start-up warns, and imports add filters of their own.
STRICT = """
get_ipython().events.register(
    "pre_run_cell", lambda info: __import__("warnings").simplefilter("error")
)
"""


@contextmanager
def own_profile(startup: str) -> Iterator[dict[str, str]]:
    """Yield the environment variables under which a kernel runs `startup` as it starts."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as ipython_dir:
        folder = Path(ipython_dir, "profile_default", "startup")
        folder.mkdir(parents=True)
        (folder / "course.py").write_text(startup, encoding="utf-8")
        yield {"IPYTHONDIR": ipython_dir}


@contextmanager
def strict_kernels() -> Iterator[None]:
    """Make kernels started in this block raise warnings, as those of `refresh` do."""
    with own_profile(STRICT) as profile, patch.dict(os.environ, profile):
        yield
