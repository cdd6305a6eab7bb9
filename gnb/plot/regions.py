"""Decision regions as a heatmap, in the color of the class and as deep as the confidence."""

from typing import NamedTuple

import numpy as np

from gnb.plot.theme import Spec, get_class_color, to_rgba


class RegionShading(NamedTuple):
    """`opacities` are those at a confidence of 50% or less, and of 100%."""

    n_colors: int
    n_shades: int
    opacities: tuple[float, float]

    def make_heatmap(self, predicted_class: np.ndarray, confidence: np.ndarray) -> Spec:
        """Encode each point in one byte: a band of the color scale, and a shade within it."""
        n_colors, n_shades, opacities = self
        shade = np.rint((2 * confidence - 1).clip(0, 1) * (n_shades - 1))
        max_value = n_colors * n_shades - 1
        color_scale = [
            [(band * n_shades + step) / max_value, to_rgba(get_class_color(band), opacity)]
            for band in range(n_colors)
            for step, opacity in zip((0, n_shades - 1), opacities, strict=True)
        ]
        return {
            "type": "heatmap",
            "z": (predicted_class % n_colors * n_shades + shade).astype(np.uint8),
            "zmin": 0,
            "zmax": max_value,
            "colorscale": color_scale,
            "showscale": False,
        }
