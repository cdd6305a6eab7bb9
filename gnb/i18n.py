"""Whole sentences with named parameters, formatted in the active language when they are shown."""

import io
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import override

lazy from babel import Locale
lazy from babel.messages import mofile, pofile

SOURCE_LANGUAGE = "en"
# One gettext catalog per language, named by its code, such as zh.po.
CATALOG_DIRECTORY = Path(__file__).parent / "locale"
# A context variable, because the app's visitors share one process.
_LANGUAGE = ContextVar("language", default=SOURCE_LANGUAGE)
_NAMES = ContextVar("names", default=frozenset[str]())
# Message contexts, which keep these apart from labels with the same English spelling.
NAME_CONTEXT, NOUN_CONTEXT = "name in built-in data", "noun after a number"


@cache
def list_languages() -> tuple[str, ...]:
    """Return the codes of the source language and of every catalog."""
    return (SOURCE_LANGUAGE, *sorted(path.stem for path in CATALOG_DIRECTORY.glob("*.po")))


def match_language(tags: Iterable[str]) -> str | None:
    """Return the first available language among `tags`, such as "zh-CN", or None."""
    codes = (tag.strip().lower().replace("_", "-").split("-")[0] for tag in tags)
    return next((code for code in codes if code in list_languages()), None)


def get_language() -> str:
    return _LANGUAGE.get()


def get_language_tag() -> str:
    """Return the active language as the value of an HTML `lang` attribute."""
    return "en-GB" if get_language() == SOURCE_LANGUAGE else get_language()


@cache
def get_language_name(code: str) -> str:
    """Return what the language `code` calls itself.

    >>> get_language_name("zh")
    '中文'
    """
    return Locale.parse(code).get_language_name() or code


def use_language(code: str) -> AbstractContextManager[object]:
    """Return a context manager within which text is formatted in the language `code`."""
    if code not in list_languages():
        raise ValueError(f"code must be one of {list_languages()}, got {code!r}.")
    return _LANGUAGE.set(code)


def use_names(names: frozenset[str]) -> AbstractContextManager[object]:
    """Return a context manager within which `translate_name` translates exactly `names`."""
    return _NAMES.set(names)


def bind_language[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Return `function`, set to run with the language and names that are active now."""
    code, names = get_language(), _NAMES.get()

    def call_function(*arguments: P.args, **keywords: P.kwargs) -> T:
        with use_language(code), use_names(names):
            return function(*arguments, **keywords)

    return call_function


@cache
def _load_translations(code: str) -> NullTranslations:
    """Compile the catalog in memory, so that no binary file has to be built or kept current."""
    if code == SOURCE_LANGUAGE:
        return NullTranslations()
    compiled = io.BytesIO()
    with (CATALOG_DIRECTORY / f"{code}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)


def gettext(template: str, /, **parameters: object) -> str:
    """Translate `template` and fill its `str.format` fields from `parameters`."""
    translated = _load_translations(get_language()).gettext(template) if template else ""
    return translated.format(**parameters) if parameters else translated


def ngettext(singular: str, plural: str, count: int, /, **parameters: object) -> str:
    """Translate the form that suits `count`, which the template can use as `{count}`."""
    translated = _load_translations(get_language()).ngettext(singular, plural, int(count))
    return translated.format(count=count, **parameters)


def mark_translatable(template: str) -> str:
    """Mark a constant for extraction. Pass it to `gettext` when it is shown."""
    return template


def translate_noun(singular: str, plural: str, count: int, /) -> str:
    """Translate a noun that follows the number `count`, with its measure word if it needs one."""
    return _load_translations(get_language()).npgettext(NOUN_CONTEXT, singular, plural, int(count))


def mark_name(name: str) -> str:
    """Mark a name in a built-in data set for extraction. `translate_name` shows it."""
    return name


def has_translated_names() -> bool:
    return get_language() != SOURCE_LANGUAGE and bool(_NAMES.get())


def translate_name(name: object) -> str:
    """Return the display name of a data set, feature or class. Users' own names stay as they are.

    >>> with use_language("zh"), use_names(frozenset({"setosa"})):
    ...     translate_name("setosa"), translate_name("virginica")
    ('山鸢尾', 'virginica')
    """
    if (text := str(name)) not in _NAMES.get():
        return text
    return _load_translations(get_language()).pgettext(NAME_CONTEXT, text)


_ = gettext
N_ = mark_translatable


class Message:
    """A note or an error as data. `str(message)` gives the sentence.

    Parameters
    ----------
    code : str
        Stable snake_case identifier, for programs and tests.
    template : str
        One or more whole sentences with `str.format` fields.
    **parameters
        Values of the fields.

    Examples
    --------
    >>> message = Message("unknown_sheet", "There is no sheet {name!r}.", name="2026")
    >>> message.code, str(message)
    ('unknown_sheet', "There is no sheet '2026'.")
    """

    def __init__(self, code: str, template: str, /, **parameters: object) -> None:
        self.code = code
        self.template = template
        self.parameters = parameters

    def __str__(self) -> str:
        return gettext(self.template, **self.parameters)

    def __repr__(self) -> str:
        return f"<Message {self.code}: {self}>"


class PluralMessage(Message):
    """A `Message` whose template depends on `count`."""

    def __init__(
        self, code: str, singular: str, plural: str, count: int, /, **parameters: object
    ) -> None:
        super().__init__(code, singular, **parameters)
        self.plural_template = plural
        self.count = count

    @override
    def __str__(self) -> str:
        return ngettext(self.template, self.plural_template, self.count, **self.parameters)
