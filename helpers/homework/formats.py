"""What a paper and the marker agree on. Papers are kept, so a change needs a new version."""

import hashlib
import re

VERSION = 1
#: The field that names a paper, in a notebook's metadata, a recorded answer and a page's file.
STAMP = "likelihood_lab_paper"
#: The type of the output in which a notebook records answers.
RECORDED = "application/vnd.likelihood-lab.answers+json"
#: A paper's code can be found even in a file that is damaged.
CODE = re.compile(rb"paper-[0-9a-f]{24}")


def digest(source: str) -> str:
    """A cell's fingerprint, which comments and empty lines do not change.

    >>> digest("x = 1  # one\\n") == digest("x = 1") != digest("x = 2")
    True
    """
    lines = filter(None, (line.partition("#")[0].rstrip() for line in source.splitlines()))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]
