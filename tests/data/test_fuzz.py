"""A mutated file gives a valid table or a DataError. Run longer with --rounds."""

import gzip
import io
import random

import numpy as np
import pytest

from gnb.data import DataError, read_aligned_table, read_table

FRAGMENTS = [
    *",;\t|\"'\n\r\0\\#%{}?-. é表\ufeff٣²",
    *("\n\n", ",,,", "NA", "1e999", "-1e308", "1,5", "007", "9" * 30, "-999", "Total", "class"),
    *("id", "sep=;\n", "2024-01-02", "$(", '="1"', "@data\n", "  ", "# ", "nan"),
]
ARFF = "@relation r\n@attribute a real\n@attribute b real\n"
ARFF += "@attribute c string\n@attribute k {cat,dog}\n@data\n"


def mutate_bytes(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 2, 5, 20])):
        # The start of a file decides the most, so it is mutated the most.
        index = int(len(content) * rng.random() ** rng.choice([1, 4]))
        fragment = rng.choice(FRAGMENTS).encode()
        match rng.randrange(10):
            case 0:
                del content[index:]
            case 1:
                content[index : index + 1] = rng.randbytes(1)
            case 2:
                content = content.replace(rng.choice(FRAGMENTS[:8]).encode(), fragment)
            case _:
                content[index : index + rng.choice([0, 1, len(fragment), 12])] = fragment
    return bytes(content)


def is_readable(content, rng):
    """Return whether `content` gives a data set, after asserting that the result is valid."""
    options = rng.choice([{}, {}, {}, {"header": True}, {"header": False}, {"decimal": ","}])
    try:
        table = read_table(content, **options)
        assert list(table.frame) == list(table.roles) and len(table.frame) > 0 and all(table.notes)
        roles = {name: rng.choice(["category", "text", "ignore"]) for name in table.roles}
        data = table.to_dataset(*rng.choice([(), (), (rng.choice(list(roles)), roles)]))
        assert len(data.features) == len(data) and len(data.class_names) > 1 and all(data.notes)
        assert not data.labels.isna().any()
        assert not np.isinf(data.features.select_dtypes("number").to_numpy(float)).any()
        aligned = read_aligned_table(content, data.feature_types, {}, table.conventions, **options)
        assert len(aligned.cells) == len(aligned.features) > 0 and all(map(str, aligned.messages))
    except DataError as error:
        assert error.code and str(error).endswith(".")
        return False
    return True


@pytest.mark.parametrize(
    "file_format",
    ["csv", "european", "spaces", "tiny", "long", "arff", "json", "gzip", "parquet", "xlsx", "ods"],
)
def test_mutated_files(file_format, reference_frame, lines, reference_rows, make_xlsx, rounds):
    text = "\n".join(lines).encode()
    reference_frame.to_excel(ods := io.BytesIO(), engine="odf")
    original = {
        "csv": text,
        "european": reference_frame.to_csv(sep=";", decimal=",").encode(),
        "spaces": reference_frame.to_string().encode(),
        "tiny": b"x,class\n1,a\n2,b\n",
        "long": "\n".join(lines + lines[1:] * 25).encode(),
        "arff": (ARFF + "\n".join(lines[1:])).encode(),
        "json": reference_frame.to_json(orient="records").encode(),
        "gzip": gzip.compress(text, mtime=0),
        "parquet": reference_frame.to_parquet(),
        "xlsx": make_xlsx(Data=reference_rows),
        "ods": ods.getvalue(),
    }[file_format]
    assert len(read_table(original).to_dataset()) > 1
    rng = random.Random(file_format)
    outcomes = [is_readable(mutate_bytes(original, rng), rng) for _ in range(30 * rounds)]
    assert not all(outcomes), "No mutation reached an error path."


def test_random_inputs(rounds):
    rng = random.Random(0)
    fragments = [*FRAGMENTS, *"ab12" * 4, *",,\n" * 8]
    texts = ("".join(rng.choices(fragments, k=rng.randrange(60))) for _ in range(200 * rounds))
    assert {is_readable(text.encode(), rng) for text in texts} == {True, False}
