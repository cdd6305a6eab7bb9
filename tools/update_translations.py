"""Update every catalog in gnb/locale from the source, and list what is untranslated.

Usage: python -m tools.update_translations [CODE ...]

Each CODE, such as "de", starts a new catalog. The exit status is 1 if a translation is missing.
"""

import argparse
import ast
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, pofile
from babel.messages import Message as CatalogEntry
from jinja2.ext import babel_extract

from gnb.i18n import CATALOG_DIRECTORY, NAME_CONTEXT, NOUN_CONTEXT

PACKAGE_DIRECTORY = CATALOG_DIRECTORY.parent
# Per function, the positional arguments that hold the message id and its plural.
_ID_ARGUMENTS = {
    "_": slice(0, 1),
    "gettext": slice(0, 1),
    "N_": slice(0, 1),
    "mark_name": slice(0, 1),
    "ngettext": slice(0, 2),
    "translate_noun": slice(0, 2),
    "Message": slice(1, 2),
    "PluralMessage": slice(1, 3),
}
_CONTEXTS = {"mark_name": NAME_CONTEXT, "translate_noun": NOUN_CONTEXT}
_COMMENT_PREFIX = "# Translators: "


class SourceText(NamedTuple):
    """`ids` holds the message id, and its plural if it has one."""

    ids: tuple[str, ...]
    context: str | None = None
    comment: str | None = None


def extract_python(source: str) -> Iterator[SourceText]:
    """Yield the literal message ids of `source`. An f-string in their position is a ValueError."""
    lines = ["", "", *source.splitlines()]
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        name = ast.unparse(call.func).rpartition(".")[2]
        arguments = call.args[_ID_ARGUMENTS.get(name, slice(0))]
        if any(isinstance(each, ast.JoinedStr | ast.BinOp) for each in arguments):
            raise ValueError(f"A message id must be a literal, got {ast.unparse(call)}.")
        ids = tuple(str(each.value) for each in arguments if isinstance(each, ast.Constant))
        if ids and len(ids) == len(arguments):
            comment = lines[call.lineno].partition(_COMMENT_PREFIX)[2]
            yield SourceText(ids, _CONTEXTS.get(name), comment or None)


def extract_template(source: str) -> Iterator[SourceText]:
    """Yield the message ids of the Jinja2 template `source`."""
    file, keywords = io.BytesIO(source.encode()), ("_", "gettext", "ngettext")
    for _line, name, arguments, _comments in babel_extract(file, keywords, (), {"silent": "no"}):
        ids = (arguments if isinstance(arguments, tuple) else (arguments,))[_ID_ARGUMENTS[name]]
        if all(ids):
            yield SourceText(tuple(map(str, ids)))


def extract_catalog(directory: Path = PACKAGE_DIRECTORY) -> Catalog:
    """Return the untranslated entries of all Python files and templates under `directory`."""
    extractors, template = {".py": extract_python, ".html": extract_template}, Catalog()
    for path in sorted(path for path in directory.rglob("*") if path.suffix in extractors):
        for ids, context, comment in extractors[path.suffix](path.read_text(encoding="utf-8")):
            message_id, comments = ids if len(ids) > 1 else ids[0], [comment] if comment else []
            template.add(message_id, auto_comments=comments, context=context)
    return template


def read_catalog(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file, abort_invalid=True)


def update_catalog(path: Path, template: Catalog) -> Catalog:
    """Give the catalog at `path` exactly the entries of `template`, keeping its translations."""
    if path.exists():
        catalog = read_catalog(path)
    else:
        catalog = Catalog(path.stem, header_comment="", project="gnb-explorer", fuzzy=False)
    catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalog:
        # Babel takes a percentage for a printf field. All fields are those of `str.format`.
        entry.flags -= {"python-format", "python-brace-format"}
    with path.open("wb") as file:
        pofile.write_po(file, catalog, width=0, no_location=True, ignore_obsolete=True)
    return catalog


def list_forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """Return an entry's id or translation as a list of its singular and plural forms."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def find_untranslated(catalog: Catalog) -> list[CatalogEntry]:
    return [each for each in catalog if each.id and (each.fuzzy or "" in list_forms(each.string))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("codes", nargs="*", metavar="CODE")
    paths = {CATALOG_DIRECTORY / f"{code}.po" for code in parser.parse_args().codes}
    template, missing_count = extract_catalog(), 0
    for path in sorted({*paths, *CATALOG_DIRECTORY.glob("*.po")}):
        untranslated = find_untranslated(update_catalog(path, template))
        for entry in untranslated:
            print(f"{path.name}: {list_forms(entry.id)[0]}")
        print(f"{path.name}: {len(untranslated)} of {len(template)} entries are untranslated.")
        missing_count += len(untranslated)
    return 1 if missing_count else 0


if __name__ == "__main__":
    sys.exit(main())
