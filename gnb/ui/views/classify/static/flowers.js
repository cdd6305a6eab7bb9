/** Iris flowers from above, all on one scale. */

import { createElement, createSvgElement, setAttributes } from "../../../../live/static/dom.js";
import "./common.js";

// One unit long and one unit wide, with its base at the origin.
const LEAF_PATH = "M0,0C.1,.2 .5,.4 .5,.66C.5,.86 .2,.97 0,1C-.2,.97 -.5,.86 -.5,.66C-.5,.4 -.1,.2 0,0Z";
const PARTS = [
  { name: "sepal", angles: [0, 120, 240] },
  { name: "petal", angles: [60, 180, 300] },
];

/** @typedef {{sizes: number[], color: string}} Flower Sepal length and width, then the petal's. */

/** @param {HTMLElement} parent @param {string} label */
function createFlower(parent, label) {
  const leaves = PARTS.map(({ name, angles }) =>
    angles.map(() => createSvgElement("path", { d: LEAF_PATH, class: `row-${name}` })),
  );
  const svg = createSvgElement("svg", { role: "img", "aria-label": label }, ...leaves.flat());
  parent.append(createElement("div", {}, svg, createElement("div", { title: label }, label)));
  /** @param {Flower} flower @param {number} radius */
  return ({ sizes, color }, radius) => {
    setAttributes(svg, { viewBox: `${-radius} ${-radius} ${2 * radius} ${2 * radius}`, color });
    PARTS.forEach(({ angles }, part) => {
      const [length, width] = sizes.slice(2 * part);
      angles.forEach((angle, index) => {
        leaves[part][index].setAttribute("transform", `rotate(${angle}) scale(${width} ${length})`);
      });
    });
  };
}

/**
 * @param {HTMLElement} root @param {import("./common.js").Live} _live
 * @param {{label: string, caption: string, species: (Flower & {label: string})[]}} props
 * @returns {import("./common.js").View<Flower & {radius: number}>}
 */
export default function createFlowers(root, _live, { label, caption, species }) {
  const area = createElement("div", { class: "row-flowers live-output" });
  root.append(area, createElement("div", { class: "live-caption" }, caption));
  const drawRow = createFlower(area, label);
  const drawSpecies = species.map((each) => createFlower(area, each.label));
  let shownRadius = 0;
  return {
    showFrame(frame) {
      drawRow(frame, frame.radius);
      if (frame.radius === shownRadius) return;
      shownRadius = frame.radius;
      drawSpecies.forEach((drawFlower, index) => drawFlower(species[index], frame.radius));
    },
  };
}
