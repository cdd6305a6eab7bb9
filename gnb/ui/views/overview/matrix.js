/** The confusion matrix, in which a tap or the arrow keys select a cell. */

import { trackChartPointer } from "../../../live/static/chart_input.js";
import createPanel from "../../../live/static/panel.js";

/** @type {Record<string, number[]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {HTMLElement} root @param {import("../../../live/static/mount.js").Live} live
 * @param {{name: string, classCount: number, keyboardHelp: string}} props
 */
export default function createMatrix(root, live, { name, classCount, keyboardHelp }) {
  /** @param {number[]} coordinates */
  function selectCell(coordinates) {
    const cell = coordinates.map((each) => Math.min(Math.max(Math.round(each), 0), classCount - 1));
    if (`${cell}` !== `${live.value.cell}`) live.setValue({ cell });
  }

  /** @param {KeyboardEvent} event */
  function handleKey(event) {
    const cell = /** @type {number[] | null} */ (live.value.cell);
    if (event.key in STEPS) {
      selectCell(cell?.map((index, axis) => index + STEPS[event.key][axis]) ?? [0, 0]);
    } else if (event.key === "Enter" || event.key === " " || (event.key === "Escape" && cell)) {
      live.setValue({ cell: cell ? null : [0, 0] });
    } else {
      return;
    }
    event.preventDefault();
    live.commitValueSoon();
  }

  return createPanel(root, live, { name }, (chart) => {
    chart.tabIndex = 0;
    chart.setAttribute("aria-description", keyboardHelp);
    chart.addEventListener("keydown", handleKey);
    trackChartPointer(live, chart, ({ x, y }) => selectCell([y, x]));
  });
}
