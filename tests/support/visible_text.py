"""Every text that a page sends to the browser for display, and the English that is left in it."""

import io
import json
import re

import pyarrow as pa

from tests.support.app import get_live_views

_TEXT_FIELDS = {"label", "body", "help", "placeholder", "options", "alt", "content", "title"}
# Keys whose values are identifiers, styles or geometry, in live views and Plotly figures.
_HIDDEN_KEY = re.compile(
    r"(?i).*(color|mode|anchor|ref|side|position|align|axis|format|range|key|sizing|symbol|dash"
    r"|type|shape|path|source|layer|fill|orientation|info|revision|group|icon|curves|scale"
    r"|constrain|toward|easing|click|hoveron|bounds|standoff|matches|overlaying|family|overflow|meta)"
    r"|id|feature|tool|ticks|categories|automargin|visible|edit|kind|zsmooth"
)
# Names of programs, formats and people, symbols and units, which no language translates.
_UNTRANSLATED = re.compile(
    r"\$[^$]+\$?|\b[0-9a-f]{16,}\b|`[^`]*`|<[^>]*>|%\{[^}]*\}|:material/\w+:|:\w+\[|&#?\w+;|pixel_\d_\d"
    r"|scikit-learn|GaussianNB|Python|Excel|Parquet|xlsx?|ods|gnb|Wilson|Brier|Cramér's|Fisher"
    r"|English|Enter|Shift|Ctrl|Esc|exp|log|utf|csv"
)


def _list_strings(value, key=""):
    match value:
        case str() if not _HIDDEN_KEY.fullmatch(key):
            yield value
        case list():
            for item in value:
                yield from _list_strings(item, key)
        case dict() if not value.keys() & {"bdata"}:
            # A form field's name is its key in the channel. Its label is what is shown.
            hidden = {"name"} if "label" in value else set()
            for name in value.keys() - hidden:
                yield from _list_strings(value[name], name)


def _list_table_texts(proto):
    table = pa.ipc.open_stream(io.BytesIO(proto.arrow_data.data)).read_pandas()
    config = json.loads(getattr(proto, "columns", "") or "{}")
    yield from (each.get(name, "") for each in config.values() for name in ("label", "help"))
    if not getattr(proto, "hide_header", False):
        yield from (str(name) for name in table.columns if "label" not in config.get(name, {}))
    if not getattr(proto, "editing_mode", None):
        cells = [*table.index, *table.to_numpy(dtype=object).ravel()]
        yield from (cell for cell in cells if isinstance(cell, str))


def _list_field_texts(message, name=""):
    if isinstance(message, str):
        yield from [message] * (name in _TEXT_FIELDS)
    elif hasattr(message, "ListFields"):
        for field, value in message.ListFields():
            for item in value if field.is_repeated else [value]:
                yield from _list_field_texts(item, field.name)


def list_visible_texts(app):
    texts = []
    for node in [*app.main, *app.sidebar]:
        if node.type in ("dataframe", "table"):
            texts += _list_table_texts(node.proto)
        elif node.type == "selectbox" and "utf-8" in node.options:
            texts.append(node.label)
        elif node.type not in ("html", "code", "latex", "bidi_component"):
            texts += _list_field_texts(node.proto)
    for view in get_live_views(app).values():
        texts += _list_strings([view["props"], view["result"], view["value"].get("sliders")])
    return sorted(filter(None, texts))


def find_english(texts, data_words=()):
    """Return the `texts` that hold a Latin word other than an acronym or one of `data_words`."""

    def has_english(text):
        words = re.findall(r"[A-Za-z][a-z]{2,}", _UNTRANSLATED.sub(" ", text))
        return not set(words) <= set(data_words)

    return sorted(set(filter(has_english, texts)))
