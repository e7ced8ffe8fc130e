const FIRST_RETRY_MS = 1500;
const LAST_RETRY_MS = 6000;
const REOPEN_MS = 15_000;

// Talks to Python with one request in flight. A request holds the whole state, so a lost one is
// simply made again, and a reply to any of the attempts will do: on a slow server, each may come
// after the next has left. It goes by the pad's own socket while that is open, and else by the wire.
class Link {
  #attempts = new Map();
  #wanted = 0; // Counts the calls of sync().
  #answered = 0; // How many of those the last reply covers.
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
    this.#wanted++;
    if (!this.#attempts.size) this.#send();
  }

  closeSocket() {
    this.#socket?.close();
    this.#socket = null;
  }

  #send() {
    if (!this.root.isConnected || !this.wire.node?.isConnected) return this.#attempts.clear();
    if (this.socketAddress && !this.#socket && performance.now() >= this.#reopenAt) this.#openSocket();
    const request = { ...this.request(), id: Math.random().toString(36).slice(2) };
    this.#attempts.set(request.id, { request, covers: this.#wanted, sentAt: performance.now() });
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(request));
    else inOwnRerun(() => this.#attempts.has(request.id) && this.wire.send(request));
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
    this.onSilence();
    this.#send();
  }

  #receive(reply) {
    const attempt = this.#attempts.get(reply.id);
    if (attempt) {
      clearTimeout(this.#timer);
      const waited = performance.now() - attempt.sentAt;
      this.#patience = Math.min(Math.max(2 * waited, FIRST_RETRY_MS), LAST_RETRY_MS);
      this.#answered = attempt.covers;
      this.onReply(reply, attempt.request);
      this.#attempts.clear();
    }
    if (this.#wanted > this.#answered && !this.#attempts.size) this.#send();
  }
}
