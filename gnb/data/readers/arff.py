"""Weka's ARFF, dense or sparse, parsed by liac-arff."""

import re

lazy import arff

from gnb.data import limits
from gnb.data.raw_table import Declaration, RawTable, build_string_columns
from gnb.errors import DataError
from gnb.formatting import quote_text
from gnb.i18n import Message

ARFF_SIGNATURE = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?<![^\s,}])%.*|[{}]|[^\s,{}]+""")
_DECLARATIONS = {
    "{": Declaration.CATEGORY,
    "string": Declaration.STRING,
    "date": Declaration.DATE,
    **dict.fromkeys(["numeric", "real", "integer"], Declaration.NUMBER),
}


def parse_arff(text: str) -> RawTable:
    """Parse `text`, after rewriting the Weka syntax that liac-arff lacks.

    That is: trailing comments, instance weights, dates, and whitespace as a separator.
    """
    source_lines = re.split(r"\r\n?|\n", text)
    lines = ["@relation table"]
    declarations: dict[int, Declaration] = {}
    has_weights = False
    for line in source_lines:
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith("%")]
        keyword = tokens[0].lower() if tokens else ""
        if keyword == "@attribute" and len(tokens) > 2 and tokens[2].lower() in _DECLARATIONS:
            declarations[len(declarations)] = _DECLARATIONS[tokens[2].lower()]
            # Numbers are requested as strings, so that each cell stays as it was written.
            arff_type = f"{{{','.join(tokens[3:-1])}}}" if tokens[2] == "{" else "string"
            lines.append(f"@attribute {tokens[1]} {arff_type}")
            continue
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            tokens, has_weights = tokens[:-3], True
        if keyword == "{":
            entries = map(" ".join, zip(tokens[1:-1:2], tokens[2::2], strict=False))
            lines.append(f"{{{','.join(entries)}}}")
        elif keyword.startswith("@") and lines[-1].startswith(("@", "%")):
            lines.append("%" if keyword == "@relation" else " ".join(tokens))
        else:
            lines.append(",".join(tokens) or "%")
    limits.validate_shape(len(lines) - len(declarations), len(declarations))
    try:
        parsed = arff.loads("\n".join(lines))
    except (arff.ArffException, ValueError, IndexError, NameError) as error:
        line_number = max(1, getattr(error, "line", 0) - 1)
        raise DataError(
            Message(
                "invalid_arff",
                "Line {line_number:,} of the ARFF file is not a supported attribute, or not a row "
                "of the declared values below @data: {line}. Correct it.",
                line_number=line_number,
                line=quote_text(source_lines[line_number - 1]),
            )
        ) from error
    names = [name for name, _ in parsed["attributes"]]
    table = RawTable(
        build_string_columns(parsed["data"]), names, declarations=declarations, decimal="."
    )
    if has_weights:
        table.messages.append(Message("weights_ignored", "The weights of the rows are not used."))
    return table
