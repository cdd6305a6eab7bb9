"""Texts to a document-term matrix, with the tokens of `tokenize_text` but far fewer calls to it."""

from functools import cache
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from gnb.model.aliases import Matrix
from gnb.model.likelihoods.token_counts import DocumentTermMatrix
from gnb.model.likelihoods.vocabulary import Vocabulary
from gnb.model.validation import validate_dense
from gnb.tokenization import tokenize_text

# Fewer texts than this are tokenized in less time than the vectorized path takes to start.
_MIN_VECTORIZED_TEXTS = 16


def count_tokens(X: Matrix) -> DocumentTermMatrix:
    """Count the tokens in the one column of `X`. The vocabulary is sorted."""
    validate_dense(X)
    column = X.iloc[:, 0] if isinstance(X, pd.DataFrame) else X[:, 0]
    texts = _to_arrow_strings(column) if len(column) >= _MIN_VECTORIZED_TEXTS else None
    if texts is None:
        counts, tokens = _index_strings(*_tokenize_each(_to_strings(column)))
    elif pc.all(pc.string_is_ascii(texts)).as_py():
        counts, tokens = _index_strings(*_tokenize_ascii(texts))
    else:
        counts, tokens = _count_unicode_tokens(texts)
    counts.sum_duplicates()
    return DocumentTermMatrix(counts, np.diff(counts.indptr), Vocabulary(tokens.to_pylist()))


def _count_unicode_tokens(texts: pa.LargeStringArray) -> tuple[sparse.csr_array, pa.Array]:
    """No token spans whitespace, so each distinct word between whitespace is tokenized once."""
    word_counts, words = _index_strings(*_split_whitespace(texts))
    is_ascii = pc.string_is_ascii(words).to_numpy(zero_copy_only=False)
    ascii_tokens, ascii_lengths = _tokenize_ascii(words.filter(is_ascii))
    other_tokens, other_lengths = _tokenize_each(words.filter(~is_ascii).to_pylist())
    token_counts, tokens = _index_strings(
        pa.concat_arrays([ascii_tokens, other_tokens]), np.append(ascii_lengths, other_lengths)
    )
    return word_counts @ token_counts[np.argsort(~is_ascii, kind="stable").argsort()], tokens


def _index_strings(strings: pa.Array, lengths: np.ndarray) -> tuple[sparse.csr_array, pa.Array]:
    """Return the sorted distinct strings, and a 1 for each occurrence in rows of `lengths`."""
    encoded = strings.dictionary_encode()
    order = pc.sort_indices(encoded.dictionary)
    distinct = encoded.dictionary.take(order)
    ranks = np.empty(len(order), dtype=np.int32)
    ranks[order.to_numpy()] = np.arange(len(order))
    indices, indptr = ranks[encoded.indices.to_numpy()], np.append(0, lengths.cumsum())
    # Arrow gives an empty string for leading or trailing whitespace.
    if len(distinct) and not distinct[0].as_py():
        indptr -= np.flatnonzero(indices == 0).searchsorted(indptr)
        indices, distinct = indices[indices > 0] - 1, distinct[1:]
    indptr = indptr.astype(np.int32 if len(indices) < 2**31 else np.int64)
    arrays = (np.ones(len(indices)), indices, indptr)
    return sparse.csr_array(arrays, (len(lengths), len(distinct))), distinct


def _to_strings(column: pd.Series | np.ndarray) -> list[str]:
    pairs = zip(column.tolist(), pd.isna(column).tolist(), strict=True)
    return ["" if is_missing else str(value) for value, is_missing in pairs]


def _to_arrow_strings(column: pd.Series | np.ndarray) -> pa.LargeStringArray | None:
    is_string = isinstance(column.dtype, pd.StringDtype)
    try:
        texts = pa.array(column if is_string else _to_strings(column), pa.large_string())
    except UnicodeEncodeError:  # Arrow cannot hold a lone surrogate.
        return None
    return (texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts).fill_null("")


def _tokenize_each(texts: list[str]) -> tuple[pa.Array, np.ndarray]:
    tokens = list(map(tokenize_text, texts))
    lengths = np.fromiter(map(len, tokens), dtype=np.intp, count=len(tokens))
    return pa.array(list(chain.from_iterable(tokens)), pa.large_string()), lengths


@cache
def _derive_ascii_rules() -> tuple[bytes, list[str]]:
    """Derive from `tokenize_text` a translation table, and the symbols that are tokens alone.

    The table lowers letters and maps separators to a space.
    """
    table, symbols = bytearray(b" " * 256), []
    for code_point in range(128):
        match tokenize_text(f"a{chr(code_point)}a"):
            case [word]:
                table[code_point] = ord(word[1])
            case [_, symbol, _]:
                table[code_point] = code_point
                symbols.append(symbol)
    return bytes(table), symbols


def _tokenize_ascii(texts: pa.LargeStringArray) -> tuple[pa.Array, np.ndarray]:
    if not len(texts):
        return _tokenize_each([])
    table, symbols = _derive_ascii_rules()
    _, offset_buffer, data_buffer = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    data = data_buffer[int(offsets[0]) : int(offsets[-1])].to_pybytes().translate(table)
    buffers = [None, pa.py_buffer(offsets - offsets[0]), pa.py_buffer(data)]
    texts = pa.Array.from_buffers(pa.large_string(), len(texts), buffers)
    for symbol in symbols:
        if symbol.encode() in data:
            texts = pc.replace_substring(texts, symbol, f" {symbol} ")
    return _split_whitespace(texts)


def _split_whitespace(texts: pa.LargeStringArray) -> tuple[pa.Array, np.ndarray]:
    """Return the words of all texts, and their number per text."""
    words = pc.ascii_split_whitespace(texts)
    return words.flatten(), np.diff(words.offsets.to_numpy())
