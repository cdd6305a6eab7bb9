"""Size limits of a table."""

from gnb.errors import DataError
from gnb.i18n import Message

MAX_BYTES = 500_000_000
MAX_CELLS = 100_000_000
MAX_COLUMNS = 5_000
MAX_CLASSES = 200


def validate_byte_count(byte_count: int) -> None:
    """Raise DataError if a file, or its decompressed content, exceeds `MAX_BYTES`."""
    if byte_count > MAX_BYTES:
        raise DataError(
            Message(
                "too_many_bytes",
                "The file, or its unpacked content, is over the limit of {limit:,.0f} MB. Save "
                'fewer rows, or use partial_fit: see "Training in batches" in docs/library.md.',
                limit=MAX_BYTES / 1e6,
            )
        )


def validate_shape(row_count: int, column_count: int, *, spare_columns: int = 1) -> None:
    """Raise DataError past a limit. A trailing separator makes the one spare column."""
    if column_count > MAX_COLUMNS + spare_columns:
        raise DataError(
            Message(
                "too_many_columns",
                "The table has {column_count:,} columns, and the limit is {limit:,}. "
                "Save fewer columns.",
                column_count=column_count,
                limit=MAX_COLUMNS,
            )
        )
    if (row_count - 1) * column_count > MAX_CELLS:
        raise DataError(
            Message(
                "too_many_cells",
                "The table is over the limit of {limit:,} cells: it has {column_count:,} columns "
                "and at least {row_count:,} rows. Save fewer rows, or use partial_fit: see "
                '"Training in batches" in docs/library.md.',
                limit=MAX_CELLS,
                column_count=column_count,
                row_count=row_count - 1,
            )
        )
