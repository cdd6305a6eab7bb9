/** Keeps one view module mounted in one Streamlit component, across script runs. */

import { Channel } from "./channel.js";
import { connection } from "./connection.js";
import { createElement, loadStyleSheet, showText } from "./dom.js";

// An answer that lags behind the input for this long is dimmed.
const BUSY_DELAY_MILLISECONDS = 400;

/**
 * @typedef {import("./channel.js").Value} Value
 * @typedef {import("./connection.js").Result} Result
 *
 * @typedef {object} Component
 * @property {{json: string}} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue Also reruns the script.
 *
 * @typedef {object} ViewData What `render_live_view` sends at every run.
 * @property {string} key
 * @property {string} module
 * @property {unknown} props
 * @property {Result | null} result
 * @property {string} channel
 * @property {Value} value
 * @property {number} committedRevision
 * @property {import("./chart.js").ChartSettings} chartSettings
 * @property {import("./connection.js").ServerSettings} server
 *
 * @typedef {object} Live What a view module can do.
 * @property {Value} value The current value. Do not mutate it.
 * @property {(changes: Value, options?: {isTransient?: boolean}) => void} setValue
 * @property {() => void} commitValue Report the edits to `on_commit` now.
 * @property {() => void} commitValueSoon Report them after a pause, for keys and typing.
 * @property {import("./chart.js").ChartSettings} chartSettings
 * @property {AbortSignal} signal Aborted when the view is removed.
 */

/**
 * @template [Frame=unknown]
 * @typedef {object} View What a view module's default export returns.
 * @property {(value: Value) => void} [showValue] Called at every edit and every run.
 * @property {(frame: Frame) => void} [showFrame] Called with each result of `compute_frame`.
 */

/** @typedef {(root: HTMLElement, live: Live, props: unknown) => View} ViewFactory */

/** @type {WeakMap<HTMLElement, MountedView>} */
const mountedViews = new WeakMap();
const styleSheet = loadStyleSheet(new URL("live.css", import.meta.url));

export class MountedView {
  /** @type {string | undefined} */ error;
  runCount = 0;
  #shownRevision = -1;
  #busyTimer = 0;
  #controller = new AbortController();
  #errorBox = createElement("div", { class: "live-error", role: "alert", hidden: "" });

  /** @param {Component} component @param {ViewData} data @param {ViewFactory} createView */
  constructor(component, data, createView) {
    this.component = component;
    this.data = data;
    this.key = data.key;
    this.channel = Channel.getOrCreate(data.channel);
    const content = createElement("div");
    this.root = createElement("div", { class: "live-view", "data-live-key": data.key });
    this.root.append(this.#errorBox, content);
    component.parentElement.append(this.root);
    const { channel } = this;
    const getData = () => this.data;
    const live = {
      get value() {
        return channel.value;
      },
      get chartSettings() {
        return getData().chartSettings;
      },
      setValue: (/** @type {Value} */ changes, { isTransient = false } = {}) =>
        channel.setValue(changes, isTransient),
      commitValue: () => channel.commitValue(),
      commitValueSoon: () => channel.commitValueSoon(),
      signal: this.#controller.signal,
    };
    if (!Object.keys(channel.value).length) channel.value = data.value;
    this.view = createView(content, live, data.props);
  }

  get isOutdated() {
    return this.data.result !== null && this.#shownRevision !== this.channel.revision;
  }

  /** @param {Component} component @param {ViewData} data */
  receiveRun(component, data) {
    this.component = component;
    this.data = data;
    this.runCount += 1;
    this.#shownRevision = -1;
    this.channel.receiveRun(this, data);
  }

  /** @param {Value} value */
  showValue(value) {
    this.view.showValue?.(value);
  }

  /** @param {Result} result @param {number} revision */
  showResult({ frame, error }, revision) {
    this.#shownRevision = revision;
    if (error !== this.error) {
      this.error = error;
      showText(this.#errorBox, error ?? "");
      this.channel.updateErrors();
    }
    if (error === undefined) this.view.showFrame?.(frame);
    clearTimeout(this.#busyTimer);
    this.#busyTimer = 0;
    this.updateState();
  }

  /** Of the views with the same error, the first on the page shows it.
   * @param {MountedView[]} views */
  updateError(views) {
    const isRepeated = views.some(
      ({ error, root }) =>
        error === this.error &&
        root.compareDocumentPosition(this.root) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    this.#errorBox.toggleAttribute("hidden", this.error === undefined || isRepeated);
  }

  updateState() {
    if (this.isOutdated && connection.isLost) return this.#setState("offline");
    if (this.isOutdated && this.root.dataset.liveState === "offline") return;
    if (!this.#busyTimer) this.#setState(this.error === undefined ? "ready" : "error");
    if (this.isOutdated) {
      this.#busyTimer ||= setTimeout(() => this.#markBusy(), BUSY_DELAY_MILLISECONDS);
    }
  }

  #markBusy() {
    if (this.root.dataset.liveState === "ready") this.#setState("busy");
  }

  /** @param {"ready" | "busy" | "offline" | "error"} state */
  #setState(state) {
    if (this.root.dataset.liveState !== state) this.root.dataset.liveState = state;
  }

  /** @param {{revision: number, changes: Value}} commit */
  sendCommit(commit) {
    this.component.setStateValue("commit", commit);
  }

  destroyView() {
    clearTimeout(this.#busyTimer);
    this.#controller.abort();
    this.channel.removeView(this);
    this.root.remove();
  }
}

/** @param {ViewData} data */
function getIdentity({ module, channel, props }) {
  return JSON.stringify([module, channel, props]);
}

/**
 * Streamlit calls this at every change of the data or the theme, and the result on removal.
 *
 * @param {Component} component @param {ViewData} data
 */
export async function mountView(component, data) {
  const moduleUrl = new URL(`../../${data.module}`, import.meta.url);
  const [module] = await Promise.all([import(moduleUrl.href), styleSheet]);
  const parent = component.parentElement;
  function cleanUp() {
    // Streamlit also cleans up a call that a later one has overtaken.
    if (parent.isConnected) return;
    mountedViews.get(parent)?.destroyView();
    mountedViews.delete(parent);
  }
  if (Reflect.get(parent, "latestLiveCall") !== component) return cleanUp;
  const previous = mountedViews.get(parent);
  const isReusable = previous && getIdentity(previous.data) === getIdentity(data);
  const view = isReusable ? previous : new MountedView(component, data, module.default);
  mountedViews.set(parent, view);
  view.receiveRun(component, data);
  // After the new view has joined, so that the channel keeps its edits.
  if (!isReusable) previous?.destroyView();
  return cleanUp;
}
