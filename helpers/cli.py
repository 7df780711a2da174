"""The `likelihood-lab` command.

Each subcommand is one function, and one entry in `_parser`. It imports its own machinery, so that
no command waits for another's.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from helpers.course import CourseError
from helpers.course.files import IN_CHECKOUT, NOTEBOOKS, chapters

_DEFAULT_FOLDER = "~/likelihood-lab-notebooks"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows cannot spell every folder's name.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "open")
    parser = _parser()
    options, rest = parser.parse_known_args(words)
    if rest and options.run is not _open:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.rest = rest
    try:
        options.run(options)
    except (CourseError, OSError) as error:
        print(f"likelihood-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="likelihood-lab",
        description="A course on likelihood and least squares. With no command, it opens.",
    )
    commands = parser.add_subparsers(title="commands", required=True)

    command = commands.add_parser(
        "open",
        help="open the course in JupyterLab",
        usage="%(prog)s [DIR] [JupyterLab's own flags]",
        description="Copy into DIR the chapters that it lacks, and open the start page. Nothing is "
        f"overwritten. DIR is {_DEFAULT_FOLDER} by default, or notebooks/ in a checkout. Flags "
        "such as --port 9000 and --no-browser go to JupyterLab.",
        allow_abbrev=False,
    )
    command.set_defaults(run=_open)

    command = commands.add_parser(
        "refresh",
        help="re-execute notebooks and normalise them, ready to commit",
        description="Run each notebook, with warnings as errors, and save its outputs without "
        "widgets or timings. A notebook in which a cell fails is left as it was.",
    )
    command.add_argument(
        "notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help="default: all in the checkout"
    )
    command.set_defaults(run=_refresh)

    command = commands.add_parser(
        "book",
        help="build the course as static pages, whose sliders need no kernel",
        description="Run every chapter and write it into DIR as a page that needs no network. "
        "Only files that an earlier build wrote there are replaced.",
    )
    command.add_argument("folder", type=Path, metavar="DIR")
    command.set_defaults(run=_book)

    return parser


def _open(options: argparse.Namespace) -> None:
    from helpers.course.copies import copy_chapters
    from helpers.course.lab import launch, split_arguments

    folders, flags = split_arguments(options.rest)
    if len(folders) > 1:
        raise CourseError(f"Give one folder, in quotes if its name has spaces, not {folders}.")
    default = NOTEBOOKS if IN_CHECKOUT else _DEFAULT_FOLDER
    folder = Path(folders[0] if folders else default).expanduser().resolve()
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Give a folder to keep the notebooks in.")
    outdated = [] if folder == NOTEBOOKS else copy_chapters(folder)
    print(f"Your notebooks are in {folder}")
    for name in outdated:
        print(
            f"{name} has a newer version. Your copy is untouched. To get the new one beside it, "
            "rename your copy and run this command again."
        )
    launch(folder, flags)


def _refresh(options: argparse.Namespace) -> None:
    from helpers.course.refresh import refresh

    if not options.notebooks and not IN_CHECKOUT:
        raise CourseError("Outside a checkout, name the notebooks to refresh.")
    failed = []
    for path in options.notebooks or chapters():
        try:
            print(f"{path.name}: {'updated' if refresh(path) else 'unchanged'}")
        except (CourseError, OSError) as error:
            print(error, file=sys.stderr)
            failed.append(path.name)
    if failed:
        raise CourseError(f"Could not refresh {', '.join(failed)}. Each is left as it was.")


def _book(options: argparse.Namespace) -> None:
    from helpers.book.build import CONTENTS, build

    folder = options.folder.expanduser().resolve()
    build(folder, chapters())
    print(f"The book begins at {(folder / CONTENTS).as_uri()}")
