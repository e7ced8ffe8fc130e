const FIRST_RETRY_MS = 1500;
const LAST_RETRY_MS = 6000;

// Talks to Python with one request in flight. A request holds the whole state, so a lost one is
// simply made again.
class Link {
  #pending = null;
  #wanted = false;
  #patience = FIRST_RETRY_MS;
  #timer;

  constructor(key, root, { request, onReply, onSilence }) {
    Object.assign(this, { root, request, onReply, onSilence });
    this.socket = (globalThis.fakecoinSockets ??= {})[key] ??= {};
    this.socket.receive = (reply) => this.#receive(reply);
  }

  sync() {
    this.#wanted = true;
    if (!this.#pending) this.#send();
  }

  #send() {
    if (!this.root.isConnected || !this.socket.wire?.isConnected) return;
    this.#wanted = false;
    this.#pending = { ...this.request(), id: Math.random().toString(36).slice(2) };
    inOwnRerun(() => this.#pending && this.socket.send(this.#pending));
    this.#timer = setTimeout(() => this.#retry(), this.#patience);
  }

  #retry() {
    this.#patience = Math.min(2 * this.#patience, LAST_RETRY_MS);
    this.#pending = null;
    this.onSilence();
    this.sync();
  }

  #receive(reply) {
    const request = this.#pending;
    if (request && request.id === reply.id) {
      clearTimeout(this.#timer);
      this.#patience = FIRST_RETRY_MS;
      this.onReply(reply, request);
      this.#pending = null;
    }
    if (this.#wanted && !this.#pending) this.#send();
  }
}
