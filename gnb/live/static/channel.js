/**
 * A value that several views share: the server's value, with the visitor's edits overriding it.
 * An edit stays until a run acknowledges its commit, so a late run cannot undo newer input.
 */

import { connection } from "./connection.js";

const COMMIT_DELAY_MILLISECONDS = 300;

/**
 * @typedef {Record<string, unknown>} Value
 * @typedef {import("./mount.js").MountedView} MountedView
 * @typedef {{value: unknown, revision: number, isTransient: boolean}} Edit
 */

/** @type {Map<string, Channel>} */
const channels = new Map();
// One counter for the page, so that a channel which is created again continues the sequence.
let latestRevision = 0;

export class Channel {
  /** @type {Value} */ value = {};
  /** The revision of the latest edit. */ revision = 0;
  /** @type {Value} */ #serverValue = {};
  /** @type {Map<string, Edit>} */ #edits = new Map();
  /** @type {Set<MountedView>} */ #views = new Set();
  /** @type {{view: MountedView, revision: number} | undefined} */ #pendingCommit;
  #token = "";
  #inputTime = 0;
  #commitTimer = 0;

  /** @param {string} name */
  static getOrCreate(name) {
    const channel = channels.get(name) ?? new Channel(name);
    channels.set(name, channel);
    return channel;
  }

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** Take what a script run sent to `view`.
   * @param {MountedView} view @param {import("./mount.js").ViewData} data */
  receiveRun(view, { value, committedRevision, result, server }) {
    this.#views.add(view);
    this.#serverValue = value;
    for (const [key, edit] of this.#edits) {
      if (edit.revision <= committedRevision && !edit.isTransient) this.#edits.delete(key);
    }
    if ((this.#pendingCommit?.revision ?? 0) <= committedRevision) this.#pendingCommit = undefined;
    // A new session never saw the commits that were sent to the previous one.
    if (this.#pendingCommit && server.token !== this.#token) this.#sendCommit(view);
    this.#token = server.token;
    this.#updateValue();
    if (result && !this.#edits.size) view.showResult(result, this.revision);
    connection.addClient(this, server);
    this.#requestFrames();
  }

  /** @param {MountedView} view */
  removeView(view) {
    this.flushCommit();
    this.#views.delete(view);
    this.updateErrors();
    const [otherView] = this.#views;
    if (!otherView) {
      channels.delete(this.name);
      connection.removeClient(this);
    } else if (this.#pendingCommit?.view === view) {
      this.#sendCommit(otherView);
    }
  }

  /** @param {Value} changes @param {boolean} isTransient */
  setValue(changes, isTransient) {
    this.revision = ++latestRevision;
    this.#inputTime = window.event?.timeStamp ?? performance.now();
    for (const [key, value] of Object.entries(changes)) {
      this.#edits.set(key, { value, revision: this.revision, isTransient });
    }
    this.#requestFrames();
    this.#updateValue();
  }

  commitValue() {
    clearTimeout(this.#commitTimer);
    this.#commitTimer = 0;
    const [view] = this.#views;
    const sentRevision = this.#pendingCommit?.revision ?? 0;
    const hasUnsentEdit = [...this.#edits.values()].some(
      (edit) => !edit.isTransient && edit.revision > sentRevision,
    );
    if (view && hasUnsentEdit) this.#sendCommit(view);
  }

  commitValueSoon() {
    clearTimeout(this.#commitTimer);
    this.#commitTimer = setTimeout(() => this.commitValue(), COMMIT_DELAY_MILLISECONDS);
  }

  flushCommit() {
    if (this.#commitTimer) this.commitValue();
  }

  /** @returns {import("./connection.js").Request | undefined} */
  createRequest() {
    const views = [...this.#views].filter((view) => view.isOutdated);
    if (!views.length) return undefined;
    const runCounts = views.map((view) => view.runCount);
    const [revision, inputTime] = [this.revision, this.#inputTime];
    return {
      views: views.map((view) => view.key),
      changes: this.#getChanges(true),
      onReply: (results) => {
        views.forEach((view, index) => {
          // A run since the request may have replaced the handler that computed this result.
          const isValid = this.#views.has(view) && view.runCount === runCounts[index];
          if (isValid && results[view.key]) view.showResult(results[view.key], revision);
        });
        const detail = { channel: this.name, inputTime };
        document.dispatchEvent(new CustomEvent("live-frame", { detail }));
      },
    };
  }

  updateErrors() {
    for (const view of this.#views) view.updateError([...this.#views]);
  }

  onConnectionChange() {
    this.#requestFrames();
  }

  #requestFrames() {
    connection.scheduleRequest(this);
    for (const view of this.#views) view.updateState();
  }

  /** @param {boolean} includesTransient */
  #getChanges(includesTransient) {
    const edits = [...this.#edits].filter(([, edit]) => includesTransient || !edit.isTransient);
    return Object.fromEntries(edits.map(([key, edit]) => [key, edit.value]));
  }

  #updateValue() {
    this.value = { ...this.#serverValue, ...this.#getChanges(true) };
    for (const view of this.#views) view.showValue(this.value);
  }

  /** @param {MountedView} view */
  #sendCommit(view) {
    const revision = ++latestRevision;
    this.#pendingCommit = { view, revision };
    view.sendCommit({ revision, changes: this.#getChanges(false) });
  }
}

// A delayed commit goes out before the visitor can use another control or leave the page.
for (const type of ["pointerdown", "focusout"]) {
  document.addEventListener(type, () => channels.forEach((each) => each.flushCommit()), true);
}
