/** The page's one websocket. It has one request in flight, and reconnects by itself. */

import { createElement } from "./dom.js";

const MIN_RETRY_MILLISECONDS = 250;
const MAX_RETRY_MILLISECONDS = 2000;
// The server sends a heartbeat every two seconds while it computes.
const SILENCE_TIMEOUT_MILLISECONDS = 8000;

/**
 * @typedef {object} ServerSettings
 * @property {string} prefix
 * @property {string} token
 * @property {number} maxMessageBytes
 * @property {string} offlineText
 * @property {string} oversizeText
 *
 * @typedef {{frame?: unknown, error?: string}} Result
 *
 * @typedef {object} Request
 * @property {string[]} views
 * @property {Record<string, unknown>} changes
 * @property {(results: Record<string, Result>) => void} onReply
 *
 * @typedef {object} Client
 * @property {() => Request | undefined} createRequest Called when it is the client's turn.
 * @property {() => void} onConnectionChange
 */

class Connection {
  isLost = false;
  /** @type {Set<Client>} */ #clients = new Set();
  /** @type {Set<Client>} */ #waitingClients = new Set();
  /** @type {ServerSettings | undefined} */ #server;
  /** @type {WebSocket | undefined} */ #socket;
  /** @type {Request | undefined} */ #request;
  #timer = 0;
  #retryMilliseconds = MIN_RETRY_MILLISECONDS;
  #notice = createElement("div", { class: "live-connection-notice", role: "alert" });

  /** @param {Client} client @param {ServerSettings} server */
  addClient(client, server) {
    const isNewSession = server.token !== this.#server?.token;
    this.#server = server;
    this.#clients.add(client);
    if (isNewSession) this.#open();
    this.#updateNotice();
  }

  /** @param {Client} client */
  removeClient(client) {
    this.#clients.delete(client);
    this.#waitingClients.delete(client);
    this.#updateNotice();
  }

  /** A client waits at most once, and builds its request late, so the latest value wins.
   * @param {Client} client */
  scheduleRequest(client) {
    this.#waitingClients.add(client);
    this.#sendNextRequest();
  }

  #open() {
    this.#close();
    const url = new URL(`${this.#server?.prefix}/socket`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    url.searchParams.set("token", this.#server?.token ?? "");
    this.#socket = Object.assign(new WebSocket(url), {
      onopen: () => {
        clearTimeout(this.#timer);
        this.#retryMilliseconds = MIN_RETRY_MILLISECONDS;
        this.#setLost(false);
      },
      onmessage: (/** @type {MessageEvent} */ event) => this.#receive(JSON.parse(event.data)),
      onclose: () => this.#retryLater(),
    });
    this.#restartSilenceTimer();
  }

  #close() {
    clearTimeout(this.#timer);
    if (this.#socket) {
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    }
    this.#socket = this.#request = undefined;
  }

  #retryLater() {
    this.#close();
    this.#timer = setTimeout(() => this.#open(), this.#retryMilliseconds);
    this.#retryMilliseconds = Math.min(2 * this.#retryMilliseconds, MAX_RETRY_MILLISECONDS);
    this.#setLost(true);
  }

  #restartSilenceTimer() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retryLater(), SILENCE_TIMEOUT_MILLISECONDS);
  }

  /** @param {boolean} isLost */
  #setLost(isLost) {
    this.isLost = isLost;
    this.#updateNotice();
    for (const client of this.#clients) client.onConnectionChange();
  }

  #updateNotice() {
    if (!this.isLost || !this.#clients.size) {
      this.#notice.remove();
    } else if (!this.#notice.isConnected) {
      this.#notice.textContent = this.#server?.offlineText ?? "";
      document.body.append(this.#notice);
    }
  }

  #sendNextRequest() {
    for (const client of this.#waitingClients) {
      if (this.#request || !this.#server || this.#socket?.readyState !== WebSocket.OPEN) return;
      this.#waitingClients.delete(client);
      const request = client.createRequest();
      if (!request) continue;
      const text = JSON.stringify({ views: request.views, changes: request.changes });
      if (new TextEncoder().encode(text).length > this.#server.maxMessageBytes) {
        const result = { error: this.#server.oversizeText };
        request.onReply(Object.fromEntries(request.views.map((key) => [key, result])));
        continue;
      }
      this.#request = request;
      this.#socket.send(text);
      this.#restartSilenceTimer();
    }
  }

  /** @param {{results?: Record<string, Result>}} message */
  #receive({ results }) {
    if (!results) return this.#restartSilenceTimer();
    clearTimeout(this.#timer);
    const request = this.#request;
    this.#request = undefined;
    // The server computes the next frame while this one is drawn.
    this.#sendNextRequest();
    request?.onReply(results);
  }
}

export const connection = new Connection();
