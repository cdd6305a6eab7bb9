"""Changes to a lesson's table, and their spelling in a link."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from gnb.data import Role

type CellIndex = tuple[int, int]


@dataclass(frozen=True)
class TableEdits:
    """Rows and columns are indices of the unedited table. A row index past its end adds a row.

    `question_row` selects one of several rows whose class is "?".
    """

    cells: Mapping[CellIndex, str] = frozendict()
    deleted_rows: frozenset[int] = frozenset()
    roles: Mapping[int, Role] = frozendict()
    target_index: int | None = None
    question_row: int | None = None

    def set_cells(self, cells: Mapping[CellIndex, str]) -> TableEdits:
        return replace(self, cells=frozendict({**self.cells, **cells}))

    def set_role(self, column_index: int, role: Role) -> TableEdits:
        return replace(self, roles=frozendict({**self.roles, column_index: role}))

    def delete_rows(self, rows: Collection[int]) -> TableEdits:
        cells = frozendict({key: cell for key, cell in self.cells.items() if key[0] not in rows})
        return replace(self, cells=cells, deleted_rows=self.deleted_rows.union(rows))

    def map_cells(self, convert: Callable[[str], str]) -> TableEdits:
        return self.set_cells({key: convert(cell) for key, cell in self.cells.items()})


def format_edits(edits: TableEdits) -> str:
    """Return compact JSON that `parse_edits` reads.

    Examples
    --------
    >>> format_edits(TableEdits().set_cells({(2, 0): "5.5"}).set_role(1, Role.CATEGORY))
    '[["cell",2,0,"5.5"],["role",1,"category"]]'
    """
    operations = [
        *(("cell", *key, cell) for key, cell in edits.cells.items()),
        *(("delete", row) for row in sorted(edits.deleted_rows)),
        *(("role", *item) for item in edits.roles.items()),
        *([] if edits.target_index is None else [("class", edits.target_index)]),
        *([] if edits.question_row is None else [("question", edits.question_row)]),
    ]
    return json.dumps(operations, ensure_ascii=False, separators=(",", ":"))


def parse_edits(text: str) -> TableEdits:
    """Return the edits that `format_edits` wrote as `text`, or raise ValueError."""
    try:
        operations = json.loads(text)
    except RecursionError:
        operations = None
    if not isinstance(operations, list):
        raise ValueError(f"text must be a JSON list of operations, got {text!r}.")
    edits = TableEdits()
    for operation in operations:
        match operation:
            case ["cell", int(row), int(column), str(cell)] if 0 <= row < 2**31 and column >= 0:
                # JSON can spell a lone surrogate, for which `encode` raises a ValueError.
                edits = edits.set_cells({(row, column): cell.encode().decode()})
            case ["delete", int(row)]:
                edits = edits.delete_rows([row])
            case ["role", int(column), str(role)]:
                edits = edits.set_role(column, Role(role))
            case ["class", int(column)]:
                edits = replace(edits, target_index=column)
            case ["question", int(row)]:
                edits = replace(edits, question_row=row)
            case _:
                raise ValueError(f"Unknown table operation {operation!r}.")
    return edits
