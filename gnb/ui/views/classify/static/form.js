/** One field per feature: a number, a category or a text. */

import { createElement } from "../../../../live/static/dom.js";
import { createTintLegend } from "./common.js";
import { createNumberField } from "./number_field.js";

// A longer list is searched by typing.
const MAX_SELECT_OPTIONS = 50;

/**
 * @typedef {import("./common.js").Live} Live
 *
 * @typedef {object} FieldInfo
 * @property {string} name The key in the channel's value.
 * @property {string} label
 * @property {"number" | "category" | "text"} type
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {number} sliderStep
 * @property {(string | number | boolean)[]} categories
 * @property {string} clearText
 *
 * @typedef {{fields: FieldInfo[], curveBox: [number, number], missingText: string}} Props
 */

/**
 * @template [Frame=never]
 * @typedef {object} Field
 * @property {(entry: unknown) => void} showEntry
 * @property {(frame: Frame) => void} [showFrame]
 */

/** @param {HTMLElement} element @param {Live} live @param {FieldInfo} info @param {Props} props
 * @returns {Field} */
function createSelectField(element, live, { name, label, categories }, { missingText }) {
  /** @type {unknown[]} */
  const entries = [null, ...categories];
  const select = createElement("select", { class: "row-box", "aria-label": label });
  select.append(...entries.map((entry) => new Option(`${entry ?? missingText}`)));
  select.addEventListener("change", () => {
    live.setValue({ [name]: entries[select.selectedIndex] });
    live.commitValueSoon();
  });
  element.append(select);
  return {
    showEntry(entry) {
      // A row from a link or a file can have a category that training never saw.
      if (!entries.includes(entry)) {
        entries.push(entry);
        select.append(new Option(`${entry}`));
      }
      select.selectedIndex = entries.indexOf(entry);
    },
  };
}

/** @param {HTMLElement} element @param {Live} live @param {FieldInfo} info @param {Props} props
 * @returns {Field} */
function createSearchField(element, live, { name, label, categories }, { missingText }) {
  const list = createElement("datalist", { id: `row-categories-${encodeURIComponent(name)}` });
  list.append(...categories.map((category) => new Option(`${category}`)));
  const attributes = { "aria-label": label, list: list.id, placeholder: missingText };
  const box = createElement("input", { class: "row-box", ...attributes });
  box.addEventListener("input", () => {
    const category = categories.find((each) => `${each}` === box.value);
    live.setValue({ [name]: category ?? box.value });
    live.commitValueSoon();
  });
  element.append(box, list);
  return { showEntry: (entry) => showBoxText(box, entry) };
}

/** Setting the same text again would move the caret and end a composition.
 * @param {HTMLInputElement | HTMLTextAreaElement} box @param {unknown} entry */
function showBoxText(box, entry) {
  if (box.value !== `${entry ?? ""}`) box.value = `${entry ?? ""}`;
}

/**
 * The tints lie behind a transparent text area, in a copy of its text.
 *
 * @param {HTMLElement} element @param {Live} live @param {FieldInfo} info @param {Props} props
 * @returns {Field<{spans: [string, number][], legend: import("./common.js").Legend}>}
 */
function createTextField(element, live, { name, label }, { missingText }) {
  const attributes = { "aria-label": label, placeholder: missingText, spellcheck: "false" };
  const box = createElement("textarea", attributes);
  const backdrop = createElement("div", { class: "live-output", "aria-hidden": "true" });
  const legend = createTintLegend(element);
  box.addEventListener("input", () => {
    live.setValue({ [name]: box.value });
    live.commitValueSoon();
  });
  box.addEventListener("scroll", () => (backdrop.scrollTop = box.scrollTop));
  element.append(createElement("div", { class: "row-text-box" }, backdrop, box), legend.element);

  /** @param {[string, number]} span */
  function createSpan([text, tint]) {
    if (!tint) return text;
    const mark = createElement("mark", { class: tint > 0 ? "row-positive" : "row-negative" }, text);
    mark.style.setProperty("--row-tint", `${Math.abs(tint)}`);
    return mark;
  }

  return {
    showEntry: (entry) => showBoxText(box, entry),
    showFrame(frame) {
      legend.showLegend(frame.legend);
      const tintedLength = frame.spans.reduce((length, [text]) => length + text.length, 0);
      // A final line break takes up a line in a text area, but not in a div.
      backdrop.replaceChildren(...frame.spans.map(createSpan), box.value.slice(tintedLength), "\n");
      backdrop.scrollTop = box.scrollTop;
    },
  };
}

/** @param {FieldInfo} info */
function selectFieldFactory({ type, categories }) {
  if (type === "number") return createNumberField;
  if (type === "text") return createTextField;
  return categories.length > MAX_SELECT_OPTIONS ? createSearchField : createSelectField;
}

/**
 * @param {HTMLElement} root @param {Live} live @param {Props} props
 * @returns {import("./common.js").View<{fields: never[]}>}
 */
export default function createForm(root, live, props) {
  root.classList.add("row-form");
  const fields = props.fields.map((info) => {
    const label = createElement("div", { class: "row-name", title: info.label }, info.label);
    const element = root.appendChild(createElement("div", { class: `row-${info.type}` }, label));
    return selectFieldFactory(info)(element, live, info, props);
  });
  /** @type {unknown[]} */
  const shownEntries = [];
  return {
    showValue(value) {
      props.fields.forEach(({ name }, index) => {
        const entry = value[name] ?? null;
        if (entry !== shownEntries[index]) fields[index].showEntry(entry);
        shownEntries[index] = entry;
      });
    },
    showFrame: (frame) => fields.forEach((field, index) => field.showFrame?.(frame.fields[index])),
  };
}
