"""Whether a model is as sure as it should be."""

from gnb.evaluation.calibration import Calibration, CalibrationOutcome
from gnb.formatting import format_percentage, format_probability
from gnb.i18n import N_, _, ngettext
from gnb.markdown import escape_markdown

_CALIBRATION_HEADLINES = {
    CalibrationOutcome.OVERCONFIDENT: N_("The model is **overconfident**."),
    CalibrationOutcome.UNDERCONFIDENT: N_("The model is **underconfident**."),
    CalibrationOutcome.CALIBRATED: N_("The model is **about as sure as it should be**."),
    CalibrationOutcome.INCONCLUSIVE: N_(
        "These rows are **too few to judge** the model's confidence."
    ),
}


def describe_calibration(calibration: Calibration) -> str:
    evidence = ngettext(
        "It makes {count:,} error, where its probabilities predict {expected:,.1f}.",
        "It makes {count:,} errors, where its probabilities predict {expected:,.1f}.",
        calibration.n_errors,
        expected=calibration.n_expected_errors,
    )
    return f"{_(_CALIBRATION_HEADLINES[calibration.outcome])} {evidence}"


def describe_largest_bin(calibration: Calibration) -> str:
    largest = calibration.largest_bin
    return _(
        "Where it gives {start:.0%} to {end:.0%} ({confidence} on average), it is right in "
        "**{accuracy}** of {count:,.0f} rows.",
        start=largest["start"],
        end=largest["end"],
        confidence=escape_markdown(format_probability(largest["mean_confidence"])),
        accuracy=escape_markdown(format_percentage(largest["accuracy"])),
        count=largest["n_samples"],
    )
