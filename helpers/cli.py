"""The `likelihood-lab` command.

Each subcommand is one function, and one entry in `_parser`. It imports its own machinery, so that
no command waits for another's.
"""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helpers.course import CourseError
from helpers.course.files import IN_CHECKOUT, NOTEBOOKS, chapters, edition, write_whole
from helpers.language import ENGLISH, languages, speaking, tr
from helpers.refusal import Refusal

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
        parser.error(tr("unrecognized arguments: {words}", words=" ".join(rest)))
    options.rest = rest
    # SIGTERM stops a command as Ctrl+C does, so that no kernel or half-written file is left.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with speaking(getattr(options, "language", None) or ENGLISH):
            options.run(options)
    except (CourseError, Refusal, OSError) as error:
        print(f"likelihood-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(tr("Stopped. No file is half written."), file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, usual)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="likelihood-lab",
        description=tr("A course on likelihood and least squares. With no command, it opens."),
    )
    commands = parser.add_subparsers(title=tr("commands"), required=True)

    command = commands.add_parser(
        "open",
        help=tr("open the course in JupyterLab"),
        usage=tr("likelihood-lab open [DIR] [JupyterLab's own flags]"),
        description=tr(
            "Copy into DIR the chapters that it lacks, and open the start page. Nothing is "
            "overwritten. DIR is {default} by default, or notebooks/ in a checkout. Flags "
            "such as --port 9000 and --no-browser go to JupyterLab.",
            default=_DEFAULT_FOLDER,
        ),
        allow_abbrev=False,
    )
    command.set_defaults(run=_open)

    command = commands.add_parser(
        "refresh",
        help=tr("run notebooks again and save them, ready to commit"),
        description=tr(
            "Run each notebook, with warnings as errors, and save its outputs without "
            "widgets or timings. A notebook in which a cell fails is left as it was."
        ),
    )
    about = tr("default: all in the checkout")
    command.add_argument("notebooks", nargs="*", type=Path, metavar="NOTEBOOK", help=about)
    command.set_defaults(run=_refresh)

    command = commands.add_parser(
        "book",
        help=tr("build the course as static pages, whose sliders need no kernel"),
        description=tr(
            "Run every chapter and write it into DIR as a page that needs no network. "
            "Only files that an earlier build wrote there are replaced."
        ),
    )
    command.add_argument("folder", type=Path, metavar="DIR")
    about = tr("build the chapters in this folder, such as copies whose slides you have changed")
    command.add_argument("--notebooks", type=Path, metavar="FOLDER", help=about)
    command.set_defaults(run=_book)

    command = commands.add_parser(
        "assign",
        help=tr("write each student a paper with their own numbers"),
        description=tr(
            "Write a notebook and a page for each student into DIR/papers, and your key into DIR. "
            "Run it again to add late students: no paper changes."
        ),
    )
    command.add_argument("roster", type=Path, metavar="ROSTER", help=tr("a CSV file or a workbook"))
    command.add_argument("folder", type=Path, metavar="DIR")
    many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    about = tr("pick problems from these chapters; default: chapters 1 to 5")
    command.add_argument("--chapters", metavar="KEY", help=about, **many)
    about = tr("how many problems to pick; default: 6")
    command.add_argument("--count", type=int, metavar="N", help=about)
    about = tr("set these problems, which `likelihood-lab problems` lists")
    command.add_argument("--problems", metavar="NAME", help=about, **many)
    about = tr("the points of every problem, or of each in turn")
    command.add_argument("--points", type=float, metavar="P", help=about, **many)
    command.add_argument("--title", help=tr("default: the name of DIR"))
    command.add_argument("--id-column", metavar="HEADING", help=tr("the roster's column of ids"))
    command.set_defaults(run=_assign)

    command = commands.add_parser("problems", help=tr("list the problems that a paper can have"))
    command.add_argument("chapters", nargs="*", metavar="KEY", help=tr("default: all chapters"))
    command.set_defaults(run=_problems)

    command = commands.add_parser(
        "mark",
        help=tr("mark the papers that were handed in"),
        description=tr(
            "Write marks.csv, summary.html and each student's feedback into DIR. Nothing that a "
            "student wrote is run. Marks that you have changed in marks.csv are kept."
        ),
    )
    command.add_argument("folder", type=Path, metavar="DIR", help=tr("the folder with the key"))
    about = tr("folders or zips")
    command.add_argument("submissions", nargs="+", type=Path, metavar="SUBMISSIONS", help=about)
    command.set_defaults(run=_mark)

    command = commands.add_parser(
        "translate",
        help=tr("bring a translation up to date with the English, or start a new one"),
        description=tr(
            "Update a language's catalogs, write and run the notebooks that have changed, and "
            "list each translation that is missing, out of date or faulty."
        ),
    )
    command.add_argument("code", metavar="LANGUAGE", help=tr("a code such as zh or pt_BR"))
    command.set_defaults(run=_translate)

    for name in "open", "book", "assign", "problems":
        about = tr("the edition; default: English")
        commands.choices[name].add_argument("--language", choices=languages(), help=about)
    return parser


def _open(options: argparse.Namespace) -> None:
    from helpers.course.copies import copy_chapters
    from helpers.course.lab import hiding_helpers, launch, named_folders

    folders = named_folders(options.rest)
    if len(folders) > 1:
        raise CourseError(
            tr("Give one folder, in quotes if its name has spaces, not {names}.", names=folders)
        )
    default = NOTEBOOKS if IN_CHECKOUT else _DEFAULT_FOLDER
    folder = Path(folders[0] if folders else default).expanduser().resolve()
    if folder.is_file():
        raise CourseError(tr("{path} is a file, not a folder.", path=folder))
    if own := hiding_helpers(folder):
        message = tr(
            "Your own {path} hides the course's package, which is also called helpers, so no "
            "chapter would run. Rename yours, for example to my_helpers, and try again.",
            path=own if own.parent == folder else own.parent,
        )
        raise CourseError(message)
    outdated = [] if folder == NOTEBOOKS else copy_chapters(folder)
    print(tr("Your notebooks are in {path}", path=folder))
    for name in outdated:
        message = tr(
            "{name} has a newer version. Your copy is untouched. To get the new one beside it, "
            "rename your copy and run this command again.",
            name=name,
        )
        print(message)
    launch(folder, options.rest)


def _assign(options: argparse.Namespace) -> None:
    from helpers.homework.assigning import assign

    names = ["chapters", "problems", "count", "points", "title", "id_column", "language"]
    choices = {name: getattr(options, name) for name in names}
    folder = options.folder.expanduser().resolve()
    print(*assign(options.roster.expanduser(), folder, **choices), sep="\n")


def _problems(options: argparse.Namespace) -> None:
    from helpers.homework.assigning import list_problems

    print(*list_problems(options.chapters), sep="\n")


def _mark(options: argparse.Namespace) -> None:
    from helpers.homework.marking import mark

    paths = (path.expanduser() for path in (options.folder, *options.submissions))
    print(*mark(*paths).lines, sep="\n")


def _refresh(options: argparse.Namespace) -> None:
    from helpers.course.lists import stale_lists
    from helpers.editions.writing import update_catalogs, write_edition

    if not options.notebooks and not IN_CHECKOUT:
        raise CourseError(tr("Outside a checkout, name the notebooks to refresh."))
    if not options.notebooks:
        for code in languages()[1:]:
            write_edition(code, update_catalogs(code))
        for page, text in stale_lists().items():
            write_whole(page, text.encode("utf-8"))
    _run(options.notebooks or [path for code in languages() for path in chapters(edition(code))])


def _translate(options: argparse.Namespace) -> None:
    from helpers.editions.faults import report
    from helpers.editions.writing import update_catalogs, write_edition

    if not IN_CHECKOUT or options.code == ENGLISH:
        raise CourseError(tr("Translate in a checkout, into a language other than English."))
    catalogs = update_catalogs(options.code)
    _run(write_edition(options.code, catalogs))
    if lines := report(catalogs):
        raise CourseError("\n".join(lines))


def _run(notebooks: Sequence[Path]) -> None:
    from helpers.course.refresh import refresh

    failed = []
    for path in notebooks:
        try:
            said = tr("{name}: updated") if refresh(path) else tr("{name}: unchanged")
            print(said.format(name=path.name))
        except (CourseError, OSError) as error:
            print(error, file=sys.stderr)
            failed.append(path.name)
    if failed:
        names = ", ".join(failed)
        raise CourseError(tr("Could not refresh {names}. Each is left as it was.", names=names))


def _book(options: argparse.Namespace) -> None:
    from helpers.book.build import build, check_none_lost
    from helpers.course.contents import contents

    folder = options.folder.expanduser().resolve()
    paths = [chapter.path for chapter in contents().values()]
    if options.notebooks:
        own = options.notebooks.expanduser().resolve()
        paths = [own / path.name for path in paths if (own / path.name).is_file()]
        if not paths:
            message = tr("{folder} holds no chapter under its original file name.", folder=own)
            raise CourseError(message)
        check_none_lost(folder, paths)
    first = build(folder, paths)
    print(tr("The book begins at {address}", address=first.as_uri()))
