"""The data set and the settings that the arguments describe."""

from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple, cast

from gnb.batch_prediction import ReadKeywords
from gnb.data import BUILTIN_NAMES, Dataset, load_builtin, read_table
from gnb.errors import SettingsError
from gnb.experiment import Settings, SplitSettings, Variant, find_unsuited_features
from gnb.export.script import format_builtin_loader, format_file_loader
from gnb.formatting import QuotedList, quote_text
from gnb.i18n import Message
from gnb.model import DecisionGoal


class LoadedData(NamedTuple):
    """`messages` are the notes on how the file was read."""

    dataset: Dataset
    loader_code: str
    messages: Sequence[Message] = ()


def _get_given(arguments: Namespace, *names: str) -> dict[str, object]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def get_read_options(arguments: Namespace) -> ReadKeywords:
    return cast(ReadKeywords, _get_given(arguments, *ReadKeywords.__annotations__))


def load_data(arguments: Namespace) -> LoadedData:
    path, read_options = arguments.file, get_read_options(arguments)
    mappings = {
        "roles": arguments.role,
        "column_names": arguments.rename,
        "class_names": arguments.rename_class,
    }
    options = _get_given(arguments, "target", "group", "time")
    options |= {name: dict(pairs) for name, pairs in mappings.items() if pairs}
    builtin = next((x for x in BUILTIN_NAMES if x.casefold() == str(path).casefold()), None)
    if builtin is None or path.is_file():
        table = read_table(path, **read_options)
        dataset = table.to_dataset(**options)  # type: ignore[arg-type]
        messages = table.list_messages(dataset)
        return LoadedData(dataset, format_file_loader(path.name, read_options, options), messages)
    if options or read_options:
        raise SettingsError(
            Message(
                "builtin_has_no_options",
                "{name} is built in, so the options for reading and for columns do not apply.",
                name=builtin,
            )
        )
    return LoadedData(load_builtin(builtin), format_builtin_loader(builtin))


def build_settings(arguments: Namespace, dataset: Dataset) -> Settings:
    split = _get_given(arguments, "test_share", "seed", "stratify")
    if isinstance(arguments.priors, tuple) and len(arguments.priors) != len(dataset.class_names):
        raise SettingsError(
            Message(
                "prior_count",
                "--priors needs one weight for each of {classes}, got {count}.",
                classes=QuotedList(dataset.class_names, 10),
                count=len(arguments.priors),
            )
        )
    settings = Settings(
        SplitSettings(**split, use_groups=not arguments.no_groups),  # type: ignore[arg-type]
        Variant[(arguments.variant or Variant.AUTOMATIC.name).upper()],
        arguments.tuned,
        **_get_given(arguments, "priors", "var_smoothing", "alpha"),  # type: ignore[arg-type]
        excluded_features=_resolve_features(arguments.off, dataset),
        decision_goal=_build_goal(arguments, dataset),
    )
    features = settings.select_features(dataset)
    try:
        find_unsuited_features(dataset, features, settings.variant)
    except SettingsError as error:
        raise SettingsError(
            Message(
                "unsuited_variant",
                "--variant {name} does not suit this data. {cause}",
                name=arguments.variant,
                cause=error.message,
            )
        ) from None
    return settings


def _resolve_features(names: list[str], dataset: Dataset) -> tuple[str, ...]:
    """Accept a renamed feature under either of its names."""
    new_names = dataset.conventions.column_names if dataset.conventions else {}
    features = [x if x in dataset.feature_types else new_names.get(x, x) for x in names]
    if unknown := [name for name in features if name not in dataset.feature_types]:
        raise SettingsError(
            Message(
                "unknown_feature",
                "There is no feature {name}. Choose from {features}.",
                name=quote_text(unknown[0]),
                features=QuotedList(list(dataset.feature_types), 10),
            )
        )
    return tuple(dict.fromkeys(features))


def _build_goal(arguments: Namespace, dataset: Dataset) -> DecisionGoal | None:
    new_names = dataset.conventions.class_names if dataset.conventions else {}

    def resolve_class(name: str) -> str:
        return name if name in dataset.class_names else new_names.get(name, name)

    given = _get_given(
        arguments, "miss_cost", "false_alarm_cost", "recall", "precision", "log_odds_threshold"
    )
    if arguments.positive is not None:
        given["positive"] = resolve_class(arguments.positive)
    if arguments.class_cost:
        try:
            given["class_costs"] = {resolve_class(x): float(y) for x, y in arguments.class_cost}
        except ValueError:
            raise SettingsError(
                Message("invalid_class_cost", "--class-cost takes a class and then a number.")
            ) from None
    return DecisionGoal(**given) if given else None  # type: ignore[arg-type]
