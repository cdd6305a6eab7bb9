"""The command's arguments. One that is left out is None, which means the app's default."""

import argparse
import math
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, override

import gnb
from gnb.cli.terminal import print_error
from gnb.i18n import SOURCE_LANGUAGE, list_languages

VARIANT_NAMES = (
    "automatic", "gaussian", "kernel", "multinomial", "complement", "bernoulli", "categorical",
    "tfidf",
)  # fmt: skip
_MAX_SEED = 2**32 - 1
_EXAMPLES = {
    "evaluate": [
        "gnb evaluate Iris",
        "gnb evaluate loans.csv --target repaid --tuned --json",
        "gnb evaluate loans.csv --test 0   # train on all rows, and leave one out",
    ],
    "train": [
        "gnb train loans.csv -o model.json",
        "gnb train loans.csv -o model.json --positive no --miss-cost 10 --false-alarm-cost 1",
        'gnb train adult.data -o model.json --rename "column 1" age --recall 0.9',
    ],
    "predict": [
        "gnb predict model.json new.csv -o scored.csv --reasons 3",
        "gnb predict model.json new.xlsx -o scored.xlsx",
    ],
    "report": [
        "gnb report loans.csv -o report.html",
        "gnb report loans.csv -o report.html --tuned --include-rows",
    ],
}


class _Parser(argparse.ArgumentParser):
    @override
    def error(self, message: str) -> NoReturn:
        print_error(f"{message} (see {self.prog} --help)")
        sys.exit(2)


def _make_number_parser[T: (int, float)](
    number_type: type[T], low: float, high: float
) -> Callable[[str], T]:
    def parse_number(text: str) -> T:
        try:
            if low <= (value := number_type(text)) <= high:
                return value
        except ValueError:
            pass
        kind = "an integer" if number_type is int else "a number"
        raise argparse.ArgumentTypeError(
            f"must be {kind} from {low:.10g} to {high:.10g}, got {text!r}"
        )

    return parse_number


def _parse_proportion(text: str) -> float:
    """Accept 0.3, 30 and 30%."""
    value = _make_number_parser(float, 0, 100)(text.removesuffix("%"))
    return value / 100 if value > 1 or text.endswith("%") else value


def _parse_priors(text: str) -> str | tuple[float, ...]:
    if text.casefold() == "equal":
        return "equal"
    weights = [_make_number_parser(float, 0, 1e9)(part) for part in text.split(",")]
    if not any(weights):
        raise argparse.ArgumentTypeError("must not all be 0")
    return tuple(weight / sum(weights) for weight in weights)


def _parse_separator(text: str) -> str:
    return "\t" if text in ("tab", r"\t") else text


def _format_examples(examples: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  {example}" for example in examples)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="gnb",
        description="Evaluate, train and apply naive Bayes models. gnb-explorer starts the app.",
        epilog=_format_examples([examples[0] for examples in _EXAMPLES.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"gnb {gnb.__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, output: str | None) -> argparse.ArgumentParser:
        inputs = "MODEL FILE" if name == "predict" else "FILE"
        command = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            usage=f"gnb {name} {inputs}{' -o PATH' if output else ''} [options]",
            epilog=_format_examples(_EXAMPLES[name]),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        if name == "predict":
            command.add_argument("model", type=Path, metavar="MODEL", help="a model file")
            command.add_argument("file", type=Path, metavar="FILE", help="the rows to classify")
        else:
            file_help = "a table, or the name of a built-in data set"
            command.add_argument("file", type=Path, metavar="FILE", help=file_help)
            _add_column_arguments(command)
            _add_model_arguments(command)
            _add_rule_arguments(command)
        _add_reading_arguments(command)
        command.add_argument(
            "--lang", choices=list_languages(), default=SOURCE_LANGUAGE,
            help=f"the language of the output (default: {SOURCE_LANGUAGE})",
        )  # fmt: skip
        if output:
            output_help = f"{output}, or - for standard output"
            command.add_argument(
                "-o", "--output", type=Path, required=True, metavar="PATH", help=output_help
            )
        return command

    evaluate = add_command("evaluate", "score a model on held-out rows", None)
    evaluate.add_argument("--json", action="store_true", help="print the result as JSON")
    train = add_command(
        "train", "score a model, then fit it on all rows and save it", "the model file"
    )
    train.add_argument(
        "--no-refit", action="store_true", help="save the model of the training rows alone"
    )
    predict = add_command("predict", "classify every row of a file", "a CSV or xlsx file")
    predict.add_argument(
        "--reasons", type=_make_number_parser(int, 0, 20), default=0, metavar="N",
        help="add each row's N strongest reasons (default: 0)",
    )  # fmt: skip
    report = add_command("report", "write an HTML report that opens offline", "the HTML file")
    report.add_argument("--include-rows", action="store_true", help="list the misclassified rows")
    return parser


def _add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file (detected by default)").add_argument
    add("--encoding", help="such as utf-8 or gb18030")
    add("--sheet", help="the name of a workbook's sheet")
    add("--header", action=argparse.BooleanOptionalAction, help="whether the first row has names")
    add("--separator", type=_parse_separator, help='such as ";" or tab')
    add("--decimal", choices=[".", ","], metavar="MARK", help='"." or ","')
    add("--missing", action="append", dest="missing_values", metavar="VALUE",
        help="a code for missing values; repeatable")  # fmt: skip


def _add_column_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("columns, by their names in the file (detected by default)")
    add, add_exclusive = group.add_argument, group.add_mutually_exclusive_group().add_argument
    add("--target", metavar="COLUMN", help="the class column")
    add_exclusive("--group", metavar="COLUMN", help="keep its rows on one side of every split")
    add_exclusive("--time", metavar="COLUMN", help="test on the latest rows")
    add_exclusive("--no-groups", action="store_true", help="split at random, whatever is detected")
    for flag, metavar, text in (
        ("--role", ("COLUMN", "ROLE"), "number, category, text or ignore; repeatable"),
        ("--rename", ("COLUMN", "NAME"), "rename a column; repeatable"),
        ("--rename-class", ("CLASS", "NAME"), "rename a class; repeatable"),
    ):
        add(flag, nargs=2, action="append", default=[], metavar=metavar, help=text)


def _add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("split and model").add_argument
    smoothing = _make_number_parser(float, 0, 1e6)
    add("--test", "--test-share", dest="test_share", type=_parse_proportion, metavar="SHARE",
        help="the share of rows to hold out, as 30 or 0.3 (default); 0 leaves one out")  # fmt: skip
    add("--seed", type=_make_number_parser(int, 0, _MAX_SEED), help="of the split (default: 42)")
    add("--stratify", action=argparse.BooleanOptionalAction,
        help="keep the class proportions in the split (default: yes)")  # fmt: skip
    add("--tuned", action="store_true", help="choose likelihoods, smoothing and weights")
    add("--variant", type=str.casefold, choices=VARIANT_NAMES, metavar="NAME",
        help=f"{', '.join(VARIANT_NAMES)} (default: the first)")  # fmt: skip
    add("--priors", type=_parse_priors,
        help="equal, or one weight per sorted class, as 1,3 (default: from the data)")  # fmt: skip
    add("--var-smoothing", type=smoothing, metavar="X", help="variance smoothing (default: 0)")
    add("--alpha", type=smoothing, metavar="X", help="count smoothing (default: 1)")
    add("--off", action="append", default=[], metavar="FEATURE",
        help="switch a feature off; repeatable")  # fmt: skip


def _add_rule_arguments(parser: argparse.ArgumentParser) -> None:
    title = "decision rule, by one criterion (default: the highest probability)"
    add, cost = (
        parser.add_argument_group(title).add_argument,
        _make_number_parser(float, 1e-9, 1e12),
    )
    add("--positive", metavar="CLASS", help="the class to find (default: the rarest)")
    add("--miss-cost", type=cost, metavar="COST", help="of a false negative (default: 1)")
    add("--false-alarm-cost", type=cost, metavar="COST", help="of a false positive (default: 1)")
    add("--recall", type=_parse_proportion, metavar="SHARE", help="the recall to reach")
    add("--precision", type=_parse_proportion, metavar="SHARE", help="the precision to reach")
    add("--threshold", type=_parse_threshold, dest="log_odds_threshold", metavar="P",
        help="a fixed probability, as 0.2 or 20%%")  # fmt: skip
    add("--log-odds-threshold", type=_make_number_parser(float, -1e12, 1e12), metavar="X",
        help="the same, in natural-log odds")  # fmt: skip
    add("--class-cost", nargs=2, action="append", default=[], metavar=("CLASS", "COST"),
        help="of misclassifying a row of CLASS (default: 1); repeatable")  # fmt: skip


def _parse_threshold(text: str) -> float:
    if not 0 < (probability := _parse_proportion(text)) < 1:
        raise argparse.ArgumentTypeError(f"must lie between 0 and 1, got {text!r}")
    return math.log(probability) - math.log1p(-probability)
