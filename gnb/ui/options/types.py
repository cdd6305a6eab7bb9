"""Typed choices that a visitor makes, and their spelling in a URL."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from gnb.data import Dataset
from gnb.ui.pages import Page


@dataclass(frozen=True)
class Option[T]:
    """A choice that holds for any data. `parse` raises ValueError for an invalid spelling.

    It is in the link on every page, or only on `page`.
    """

    name: str
    default: T
    parse: Callable[[str], T]
    format: Callable[[T], str] = str
    page: Page | None = None


@dataclass(frozen=True)
class DataOption[T]:
    """A choice that belongs to one data set. It is in the link only for built-in data.

    `parse` and `format` work on the list of a repeated parameter's values.
    """

    name: str
    default: T
    parse: Callable[[list[str], Dataset], T]
    format: Callable[[T, Dataset], list[str]]
    page: Page | None = None


type AnyOption[T] = Option[T] | DataOption[T]


def match_choice[T: str](text: str, choices: Iterable[T]) -> T:
    """Return the choice spelled `text`, ignoring case and punctuation if none matches exactly."""

    def normalize_spelling(spelling: str) -> str:
        return "".join(filter(str.isalnum, spelling.casefold()))

    similar = [
        choice for choice in choices if normalize_spelling(choice) == normalize_spelling(text)
    ]
    exact = [choice for choice in similar if choice == text]
    if len(exact or similar) != 1:
        raise ValueError(f"{text!r} is not one of the choices.")
    return (exact or similar)[0]


def make_choice_option[T: str](
    name: str,
    choices: Collection[T],
    page: Page | None = None,
    aliases: Mapping[str, T] = frozendict(),
) -> Option[T]:
    """The default is the first of `choices`. `aliases` are further spellings that links may use."""

    def parse_choice(text: str) -> T:
        return aliases[text] if text in aliases else match_choice(text, choices)

    return Option(name, next(iter(choices)), parse_choice, page=page)


def parse_number[T: (int, float)](text: str, number_type: type[T], low: float, high: float) -> T:
    value = number_type(text)
    if not low <= value <= high or math.isinf(value):
        raise ValueError(f"{text!r} is not a finite number from {low} to {high}.")
    return value


def format_number(value: float) -> str:
    return repr(value).removesuffix(".0")


def make_number_option[T: (int, float)](
    name: str, default: T, low: float, high: float, page: Page | None = None
) -> Option[T]:
    return Option(
        name,
        default,
        lambda text: parse_number(text, type(default), low, high),
        format_number,
        page,
    )


def parse_flag(text: str) -> bool:
    return match_choice(text, ["true", "false"]) == "true"


def format_flag(value: bool) -> str:
    return str(value).lower()


def make_flag_option(name: str, default: bool, page: Page | None = None) -> Option[bool]:
    return Option(name, default, parse_flag, format_flag, page)


type ChoiceGetter = Callable[[Dataset], Collection[str]]


def make_name_option(name: str, get_choices: ChoiceGetter, page: Page) -> DataOption[str | None]:
    """One feature or class. None leaves the choice to the view."""
    return DataOption[str | None](
        name,
        None,
        lambda texts, dataset: match_choice(texts[-1], get_choices(dataset)),
        lambda value, _: [str(value)],
        page,
    )


def make_names_option(
    name: str, get_choices: ChoiceGetter, page: Page | None = None
) -> DataOption[tuple[str, ...]]:
    """Any number of features or classes."""

    def parse_names(texts: list[str], dataset: Dataset) -> tuple[str, ...]:
        choices = get_choices(dataset)
        return tuple(dict.fromkeys(match_choice(text, choices) for text in texts if text))

    return DataOption(name, (), parse_names, lambda values, _: list(values), page)
