"""What became of a classified file."""

from gnb.batch_prediction import BatchPrediction
from gnb.descriptions.scores import describe_interval, format_markdown_percentage
from gnb.formatting import format_list, join_sentences
from gnb.i18n import _, ngettext
from gnb.markdown import format_class, format_name, format_names


def describe_predictions(prediction: BatchPrediction, is_saved: bool) -> str:
    parts = [
        _("{count:,} as {name}", count=count, name=format_class(name))
        for name, count in prediction.count_predictions().items()
    ]
    n_rows, counts = len(prediction.y_pred), format_list(parts, 4)
    if is_saved:
        sentence = ngettext(
            "The saved model classified **{count:,}** row: {counts}.",
            "The saved model classified **{count:,}** rows: {counts}.",
            n_rows,
            counts=counts,
        )
    else:
        sentence = ngettext(
            "The current model classified **{count:,}** row: {counts}.",
            "The current model classified **{count:,}** rows: {counts}.",
            n_rows,
            counts=counts,
        )
    if n_unusual := int(prediction.is_unusual.sum()):
        remark = ngettext(
            "Of these, {count:,} resembles no class.",
            "Of these, {count:,} resemble no class.",
            n_unusual,
        )
        sentence = join_sentences([sentence, remark])
    if n_overruled := prediction.n_overruled:
        remark = ngettext(
            "In {count:,} row a rule, not the highest probability, decided.",
            "In {count:,} rows a rule, not the highest probability, decided.",
            n_overruled,
        )
        sentence = join_sentences([sentence, remark])
    return sentence


def describe_missing_columns(columns: list[str]) -> str:
    return _("Missing from the file, so left out: {columns}.", columns=format_names(columns, 10))


def describe_file_score(prediction: BatchPrediction) -> str | None:
    """Compare the predictions with the file's own classes, if it has any."""
    if (summary := prediction.summary) is None:
        return None
    sentences = [
        _(
            "Against the classes in “{column}”, **{correct:,} of {total:,}** are right "
            "({accuracy}).",
            column=format_name(prediction.table.label_column),
            correct=summary.n_correct,
            total=summary.n_samples,
            accuracy=format_markdown_percentage(summary.accuracy),
        ),
        describe_interval(summary, list(map(str, prediction.classes))),
    ]
    if n_unscored := len(prediction.y_pred) - summary.n_samples:
        sentences.append(
            ngettext(
                "{count:,} row is not scored, since its class is missing or new to the model.",
                "{count:,} rows are not scored, since their class is missing or new to the model.",
                n_unscored,
            )
        )
    sentences.append(_("This is a held-out score only if the model never trained on these rows."))
    return join_sentences(sentences)


def describe_truncated_cells(count: int, max_length: int) -> str:
    return ngettext(
        "{count:,} cell is longer than Excel's limit of {limit:,} characters, and is cut in the "
        "Excel file. The CSV file has it whole.",
        "{count:,} cells are longer than Excel's limit of {limit:,} characters, and are cut in the "
        "Excel file. The CSV file has them whole.",
        count,
        limit=max_length,
    )
