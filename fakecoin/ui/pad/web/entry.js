const SIDE_NAMES = { H: "heads", T: "tails" };
const SAVE_AGAIN_MS = 3000;

// The pad without feedback. The entry lives in localStorage and is read afresh for every key, so
// a second tab adds to it and never overwrites it.
class EntryPad {
  #timer = null;

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root) });
    this.name = `fakecoin.entry.${settings.key}`;
    if (settings.saved !== null && !this.load().unsent) this.store(settings.saved, false);
    this.link = new Link(settings.key, root, {
      request: () => ({ flips: this.load().flips }),
      onReply: (reply, request) => this.acknowledge(reply, request),
      onSilence: () => setText(this.parts.message, "No connection. Carry on: your flips are kept on this device."),
    });
    for (const name of ["H", "T", "X", "toss", "undo"]) onPress(this.parts[name], () => this.press(name));
    listenForKeys(root, (key) => {
      const name = this.keyMap[key];
      return name && (() => this.press(name));
    });
    // A locked phone stops timers.
    listen(root, "visibilitychange", () => {
      this.draw();
      if (this.load().unsent) this.link.sync();
    });
    if (settings.saved === null || this.load().unsent) this.link.sync();
  }

  configure(settings) {
    this.settings = settings;
    const { dealt, keys } = settings;
    const chosen = keys && Object.fromEntries(Object.entries(keys).map(([name, key]) => [key.toLowerCase(), name]));
    this.keyMap = dealt ? { " ": "toss" } : { ...(chosen ?? USUAL_KEYS), backspace: "undo" };
    for (const name of ["H", "T", "X", "toss", "undo"]) {
      this.parts[name].hidden = !Object.values(this.keyMap).includes(name);
    }
    for (const name of "HTX") {
      const key = keys?.[name] ?? name;
      setText(this.parts[name].querySelector("kbd"), key === " " ? "Space" : key.toUpperCase());
    }
    this.draw();
  }

  load() {
    return JSON.parse(localStorage.getItem(this.name)) ?? { flips: "", unsent: false };
  }

  store(flips, unsent) {
    localStorage.setItem(this.name, JSON.stringify({ flips, unsent }));
  }

  isFull(flips) {
    return flips.length >= (this.settings.length ?? this.settings.maxKeys);
  }

  press(name) {
    const { flips } = this.load();
    if (this.isFull(flips) && (this.settings.length || name !== "undo")) return;
    const added = name === "toss" ? this.settings.dealt[flips.length] : name;
    const next = name === "undo" ? flips.slice(0, -1) : flips + added;
    this.store(next, true);
    bounce(this.parts[name]);
    this.draw();
    if (this.isFull(next)) this.link.sync();
    else this.sendAfter(this.settings.sendEvery);
  }

  sendAfter(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (this.load().unsent) this.link.sync();
    }, delay);
  }

  acknowledge(reply, request) {
    setText(this.parts.message, reply.error ?? "");
    if (reply.error) return this.sendAfter(SAVE_AGAIN_MS);
    if (this.load().flips === request.flips) this.store(request.flips, false);
    this.root.dataset.saved = reply.saved;
    this.draw();
  }

  draw() {
    const { length, trialLength, firstTrial, start, dealt, saved } = this.settings;
    const { flips, unsent } = this.load();
    const valid = flips.replaceAll("X", "");
    const closedTrials = length ? 0 : Math.floor(valid.length / trialLength);
    const shown = valid.slice(closedTrials * trialLength);
    const failed = flips.length - valid.length;

    const hints = [];
    if (start && !this.isFull(flips)) hints.push(`Start the next toss ${SIDE_NAMES[valid.at(-1) ?? start]} up`);
    if (dealt && valid) hints.push(`It landed ${SIDE_NAMES[valid.at(-1)]}`);
    if (failed) hints.push(`${failed} failed`);
    const progress = `${shown.length} of ${length ?? trialLength}`;
    setText(this.parts.progress, length ? progress : `Trial ${firstTrial + closedTrials}: ${progress}`);
    setText(this.parts.hint, hints.join(" · "));
    setText(this.parts.saving, flips ? (unsent ? "Saving…" : "Saved") : "");
    drawTape(this.parts.tape, shown, length ?? trialLength);
    for (const name of ["H", "T", "X", "toss"]) this.parts[name].disabled = this.isFull(flips);
    this.parts.undo.disabled = !flips || (length !== null && this.isFull(flips));
    this.root.dataset.flips = flips;
    this.root.dataset.saved ??= saved?.length ?? 0;
  }
}

export default function ({ data: [settings], parentElement }) {
  viewOf(parentElement, EntryPad, settings).configure(settings);
}
