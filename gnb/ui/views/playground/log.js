/** The input events that the server has not acknowledged. events.py is the other half. */

/**
 * @typedef {{type: string} & Record<string, unknown>} InputEvent
 * @typedef {import("../../../live/static/mount.js").Live} Live
 */

export class EventLog {
  #client = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** The index of the first of `#events`. */ #start = 0;
  /** @type {InputEvent[]} */ #events = [];
  /** @type {unknown} The drawing before `#events`. */ #snapshot;
  #live;

  /** @param {Live} live */
  constructor(live) {
    this.#live = live;
  }

  get hasPendingEvents() {
    return this.#events.length > 0;
  }

  /** Append `events`, and return the changes for `live.setValue`.
   * @param {InputEvent[]} events */
  appendEvents(...events) {
    this.#events = [...this.#events, ...events];
    const [client, start, snapshot] = [this.#client, this.#start, this.#snapshot];
    return { log: { client, start, snapshot, events: this.#events } };
  }

  /** Send a complete action, such as a click on a button.
   * @param {InputEvent} event */
  submitEvent(event) {
    this.#live.setValue(this.appendEvents(event));
    this.#live.commitValueSoon();
  }

  /** Drop the events that `frame` includes. Return false if it lacks earlier ones.
   * @param {{eventCounts: Record<string, number>, snapshot: unknown}} frame */
  acknowledgeEvents({ eventCounts, snapshot }) {
    const count = eventCounts[this.#client] ?? 0;
    if (count < this.#start) {
      // A new session has not seen the earlier events. It gets their result instead.
      this.#live.setValue(this.appendEvents());
      this.#live.commitValueSoon();
      return false;
    }
    this.#events = this.#events.slice(count - this.#start);
    this.#start = count;
    this.#snapshot = snapshot;
    return true;
  }
}
