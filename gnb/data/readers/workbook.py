"""Workbooks: xlsx, xls and ods."""

import io
import re
import zipfile
from copy import copy
from datetime import timedelta
from xml.etree import ElementTree

import pandas as pd
lazy from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gnb.data import limits
from gnb.data.cells import format_stored_number
from gnb.data.raw_table import RawTable, build_string_columns
from gnb.errors import DataError
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message

_CELL_ADDRESS = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d{1,12})["'][^>]*(?<!/)>""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# A sheet with more cells than this is not a cover, so later sheets are not loaded.
_MAX_COVER_CELLS = 200


def parse_workbook(data: bytes, sheet: str | int | None) -> RawTable:
    """Parse the sheet with this name or index, or the first one that is not a cover."""
    names: list[str] = []
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if _is_encrypted(data, archive):
            raise PasswordError
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = [each.name for each in sheets]
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        candidates = (visible or names) if sheet is None else [_get_sheet_name(sheet, names)]
        table = _parse_main_sheet(workbook, archive, candidates)
    except DataError as error:
        attach_sheets(error, names)
        raise
    except PasswordError as error:
        raise DataError(
            Message("password_protected", "The workbook has a password. Save a copy without one.")
        ) from error
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A panic in the Rust parser is not an Exception.
        raise DataError(
            Message(
                "corrupt_file",
                "The file is damaged, is not a workbook, or has over {limit:,} cells. "
                "Save the table again as xlsx or CSV.",
                limit=limits.MAX_CELLS,
            )
        ) from error
    table.sheets = names
    if sheet is None and len(names) > 1:
        table.messages.append(
            Message(
                "sheet_chosen",
                "The sheet {sheet} was read. The workbook also has {others}.",
                sheet=quote_text(table.sheet),
                others=QuotedList([name for name in names if name != table.sheet]),
            )
        )
    return table


def attach_sheets(error: DataError, names: list[str]) -> None:
    """Add the sheet names to the error's parameters, so that the caller can offer another."""
    if names and isinstance(error.message, Message):
        error.message = message = copy(error.message)
        message.parameters = {**message.parameters, "sheets": QuotedList(names, 10)}


def _is_encrypted(data: bytes, archive: zipfile.ZipFile | None) -> bool:
    if archive is None:
        return "EncryptedPackage".encode("utf-16-le") in data
    manifest = "META-INF/manifest.xml"
    return manifest in archive.namelist() and b"encryption-data" in archive.read(manifest)


def _get_sheet_name(sheet: str | int, names: list[str]) -> str:
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    if sheet not in names:
        raise DataError(
            Message(
                "unknown_sheet",
                "There is no sheet {sheet}. Choose from {sheets}.",
                sheet=quote_text(sheet),
                sheets=QuotedList(names, 10),
            )
        )
    return str(sheet)


def _parse_main_sheet(
    workbook: CalamineWorkbook, archive: zipfile.ZipFile | None, names: list[str]
) -> RawTable:
    is_ods = archive is not None and "content.xml" in archive.namelist()
    best, best_size, errors = None, 0, {}
    for name in names:
        try:
            if archive is not None and not is_ods:
                _validate_xlsx_extent(archive, name)
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
            limits.validate_shape(sheet.height, sheet.width)
        except DataError as error:
            errors[name] = error
            continue
        if sheet.height * sheet.width > 3 * best_size:
            best, best_size = sheet, sheet.height * sheet.width
        if best_size > _MAX_COVER_CELLS:
            break
    if best is None:
        raise next(iter(errors.values()), None) or DataError(
            Message(
                "empty_sheet",
                "The sheet {sheet} is empty. Choose another sheet, or save it with its rows.",
                sheet=quote_text(names[0]),
            )
        )
    if archive is not None and is_ods:
        merges = _list_ods_merges(archive.read("content.xml"), best.name)
    else:
        merges = [(column, top, bottom) for (top, column), (bottom, _) in best.merged_cell_ranges]
    table = _convert_sheet(best, merges)
    if errors:
        table.messages.append(
            Message(
                "sheets_too_large",
                "These sheets are over the size limits and cannot be read: {skipped}.",
                skipped=QuotedList(list(errors)),
            )
        )
    return table


def _convert_sheet(sheet: CalamineSheet, merges: list[tuple[int, int, int]]) -> RawTable:
    rows = [
        [cell.value if isinstance(cell, CellError) else cell for cell in row]
        for row in sheet.to_python(preserve_errors=True, empty_as_none=True)
    ]
    top, left = sheet.start or (0, 0)
    table = RawTable(
        build_string_columns([[_format_cell(cell) for cell in row] for row in rows]),
        build_stored_values=lambda: pd.DataFrame(rows, dtype=object),
        merged_ranges=[(x - left, first - top, last - top) for x, first, last in merges],
        sheet=sheet.name,
    )
    if any(isinstance(cell, timedelta) for row in rows for cell in row):
        table.messages.append(Message("durations", "Durations were read as numbers of seconds."))
    return table


def _format_cell(cell: object) -> str | None:
    match cell:
        case None:
            return None
        case bool():
            return str(cell).upper()
        case float():
            return format_stored_number(cell)
        case timedelta():
            return format_stored_number(cell.total_seconds())
    return str(cell)


def _list_ods_merges(content: bytes, sheet_name: str) -> list[tuple[int, int, int]]:
    """Return (column, first row, last row) of each merged cell, which calamine omits for ods."""
    if b"number-rows-spanned" not in content:
        return []
    sheets = ElementTree.fromstring(content).iter(f"{_ODS}table")
    sheet = next(each for each in sheets if each.get(f"{_ODS}name") == sheet_name)
    merges, row_index = [], 0
    for row in sheet.iter(f"{_ODS}table-row"):
        column_index = 0
        for cell in row:
            if (span := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                merges.append((column_index, row_index, row_index + span - 1))
            column_index += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        row_index += int(row.get(f"{_ODS}number-rows-repeated", 1))
    return merges


def _validate_xlsx_extent(archive: zipfile.ZipFile, sheet_name: str) -> None:
    """Reject a distant cell before calamine allocates all cells up to it."""
    if "xl/workbook.xml" not in archive.namelist():
        return
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == sheet_name)
    relation_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in relations if each.get("Id") == relation_id)
    path = next(name for name in archive.namelist() if name.endswith(target.lstrip("/")))
    row_count = column_count = 0
    with archive.open(path) as member:
        overlap = b""
        while block := member.read(2**22):
            if addresses := _CELL_ADDRESS.findall(overlap + block):
                letters, numbers = map(set, zip(*addresses, strict=True))
                row_count = max(row_count, *map(int, numbers))
                column_count = max(column_count, *map(_parse_column_letters, letters))
                limits.validate_shape(row_count, column_count)
            overlap = block[-200:]


def _parse_column_letters(letters: bytes) -> int:
    return sum((letter - 64) * 26**index for index, letter in enumerate(letters.upper()[:-8:-1]))
