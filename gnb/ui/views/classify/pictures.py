"""The row as a picture: a pad for an image, and a drawing of an iris flower."""

from collections.abc import Hashable
from pathlib import Path

from gnb.feature_types import FeatureType
from gnb.i18n import _
from gnb.inspection.local import LocalExplanation
from gnb.inspection.rows import Row
from gnb.live.messages import Frame
from gnb.plot.theme import get_class_color
from gnb.ui.results import get_or_compute
from gnb.ui.views.classify.live_row import LiveRow, build_tint_legend, compute_tint
from gnb.ui.views.classify.row_context import RowContext

_STATIC_DIRECTORY = Path(__file__).with_name("static")
_MAX_SPECIES = 4


def render_pad(row: LiveRow) -> bool:
    """Show a pad to draw on if the rows are images, and return whether they are."""
    experiment = row.context.experiment
    if not experiment.dataset.image_shape:
        return False
    dataset = experiment.dataset
    pixels = list(dataset.feature_types)

    def build_frame(explanation: LocalExplanation) -> Frame:
        if (reference := row.select_reference_class(explanation)) is None:
            return {"tints": [], "legend": []}
        terms = explanation.compute_feature_log_odds(reference).tolist()
        log_odds = dict(zip(explanation.features, terms, strict=True))
        return {
            "tints": [compute_tint(log_odds.get(pixel, 0.0)) for pixel in pixels],
            "legend": build_tint_legend(row.context, explanation.predicted_class, reference),
        }

    props = {
        "pixels": pixels,
        "shape": dataset.image_shape,
        "maxLevel": get_or_compute(experiment, "max_pixel", dataset.features.to_numpy().max),
        "texts": {
            "pad": _("Drawing pad. The arrow keys move, and the space bar inks or erases a pixel."),
            "draw": _("Draw"),
            "erase": _("Erase"),
            "clear": _("Blank page"),
            "hint": _("Draw from top to bottom. A larger mark is stronger evidence."),
        },
    }
    row.render_view(_STATIC_DIRECTORY / "pad.js", "row-pad", build_frame, props)
    return True


def find_flower_features(context: RowContext) -> list[Hashable] | None:
    """Return the sepal's length and width and then the petal's, however they are spelled."""
    features = []
    numbers = [name for name, each in context.feature_types.items() if each is FeatureType.NUMBER]
    for part in ("sepal", "petal"):
        for size in ("len", "wid"):
            matches = [
                name for name in numbers if part in (text := str(name).lower()) and size in text
            ]
            if len(matches) != 1:
                return None
            features += matches
    return features


def render_flowers(row: LiveRow) -> None:
    """Draw the row beside a typical flower of each class, if it has the measurements of an iris."""
    context = row.context
    features = find_flower_features(context)
    if features is None or len(context.class_names) > _MAX_SPECIES:
        return

    def get_sizes(values: Row) -> list[float]:
        return [max(float(values.get(feature) or 0), 0.0) for feature in features]

    typical = [get_sizes(context.compute_typical_row(i)) for i in range(len(context.class_names))]
    min_radius = 1.15 * max(map(max, typical)) or 1.0

    def build_frame(explanation: LocalExplanation) -> Frame:
        sizes = get_sizes(explanation.row)
        color = get_class_color(explanation.predicted_class)
        return {"sizes": sizes, "color": color, "radius": max(min_radius, *sizes)}

    props = {
        "label": _("This flower"),
        "caption": _("Sepals (pale) and petals to scale, beside typical flowers."),
        "species": [
            {"label": name, "sizes": sizes, "color": get_class_color(index)}
            for index, (name, sizes) in enumerate(zip(context.class_names, typical, strict=True))
        ],
    }
    row.render_view(_STATIC_DIRECTORY / "flowers.js", "row-flowers", build_frame, props)
