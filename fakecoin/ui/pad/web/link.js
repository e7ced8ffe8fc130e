const FIRST_RETRY_MS = 1500;
const LAST_RETRY_MS = 6000;
const REOPEN_MS = 15_000;

// Talks to Python with one request in flight. A request holds the whole state, so a lost one is
// simply made again. It goes by the pad's own socket while that is open, and else by the wire.
class Link {
  #pending = null;
  #wanted = false;
  #patience = FIRST_RETRY_MS;
  #timer;
  #socket = null;
  #reopenAt = 0;

  constructor(key, root, { request, onReply, onSilence, socketAddress }) {
    Object.assign(this, { root, request, onReply, onSilence, socketAddress });
    this.wire = (globalThis.fakecoinWires ??= {})[key] ??= {};
    this.wire.receive = (reply) => this.#receive(reply);
  }

  sync() {
    this.#wanted = true;
    if (!this.#pending) this.#send();
  }

  closeSocket() {
    this.#socket?.close();
    this.#socket = null;
  }

  #send() {
    if (!this.root.isConnected || !this.wire.node?.isConnected) return;
    if (this.socketAddress && !this.#socket && performance.now() >= this.#reopenAt) this.#openSocket();
    this.#wanted = false;
    this.#pending = { ...this.request(), id: Math.random().toString(36).slice(2) };
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(this.#pending));
    else inOwnRerun(() => this.#pending && this.wire.send(this.#pending));
    this.#timer = setTimeout(() => this.#retry(), this.#patience);
  }

  // The other side is ui/game/socket.py. A host that refuses it is asked only now and then.
  #openSocket() {
    const socket = new WebSocket(new URL(this.socketAddress, location).href.replace("http", "ws"));
    this.#socket = socket;
    this.#reopenAt = performance.now() + REOPEN_MS;
    socket.onopen = () => {
      this.#reopenAt = 0;
      this.sync();
    };
    socket.onmessage = async ({ data }) => {
      this.#receive(await new Response(data.stream().pipeThrough(new DecompressionStream("deflate"))).json());
    };
    socket.onclose = () => this.#socket === socket && this.closeSocket();
  }

  #retry() {
    // A socket can die without a word, as when a phone changes its network.
    if (this.#patience === LAST_RETRY_MS) this.closeSocket();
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
