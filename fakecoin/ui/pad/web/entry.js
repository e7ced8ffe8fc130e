const SIDE_NAMES = { H: "heads", T: "tails" };
const BUTTONS = ["H", "T", "X", "toss", "undo"];
const SAVE_AGAIN_MS = 3000;

// The pad without feedback. The entry is read afresh from the store for every key, so a second tab
// adds to it and never overwrites it.
class EntryPad {
  #timer = null;
  #saved = { flips: "", edits: 0 };

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root) });
    this.link = new Link(settings.key, root, {
      request: () => this.entry,
      onReply: (reply, request) => this.acknowledge(reply, request),
      onSilence: () => setText(this.parts.message, "No connection. Carry on: your flips are kept on this device."),
    });
    listenForPresses(BUTTONS.map((name) => [this.parts[name], () => this.press(name)]));
    listenForKeys(root, (key) => this.keyMap.has(key) && (() => this.press(this.keyMap.get(key))));
    store.follow(root, ({ key }) => key?.endsWith(settings.name) && this.changed());
    // A locked phone stops timers.
    listen(root, document, "visibilitychange", () => {
      this.draw();
      if (this.unsent) this.link.sync();
    });
    root.dataset.saved = settings.known.length;
    this.unsent = this.flips !== settings.known;
    if (this.unsent) this.link.sync();
  }

  configure(settings) {
    this.settings = settings;
    const { dealt, keys } = settings;
    const chosen = keys ? Object.entries(keys).map(([name, key]) => [key.toLowerCase(), name]) : USUAL_KEYS;
    this.keyMap = new Map(dealt ? [[" ", "toss"]] : [...chosen, ["backspace", "undo"]]);
    for (const name of BUTTONS) this.parts[name].hidden = ![...this.keyMap.values()].includes(name);
    for (const name of "HTX") {
      const key = keys?.[name] ?? name;
      setText(this.parts[name].querySelector("kbd"), key === " " ? "Space" : key.toUpperCase());
    }
    this.draw();
  }

  // The copy with most edits is the latest. It is the store's, unless that was cleared or a crash
  // lost its last writes.
  get entry() {
    const { name, known, knownEdits } = this.settings;
    const { flips = known, edits = 0 } = store.readJson(name) ?? {};
    const copies = [{ flips, edits }, { flips: known, edits: knownEdits }, this.#saved];
    return copies.reduce((latest, copy) => (copy.edits > latest.edits ? copy : latest));
  }

  get flips() {
    return this.entry.flips;
  }

  isFull(flips) {
    return flips.length >= (this.settings.length ?? this.settings.maxKeys);
  }

  press(name) {
    const { flips, edits } = this.entry;
    if (name !== "undo" && this.isFull(flips)) return;
    const added = name === "toss" ? this.settings.dealt[flips.length] : name;
    const entry = { flips: name === "undo" ? flips.slice(0, -1) : flips + added, edits: edits + 1 };
    store.write(this.settings.name, JSON.stringify(entry));
    flash(this.parts[name]);
    this.changed();
  }

  changed() {
    this.unsent = true;
    this.draw();
    if (this.isFull(this.flips)) this.link.sync();
    else this.sendAfter(this.settings.sendEvery);
  }

  sendAfter(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      if (this.unsent) this.link.sync();
    }, delay);
  }

  acknowledge(reply, request) {
    setText(this.parts.message, reply.error ?? "");
    if (reply.error) return this.sendAfter(SAVE_AGAIN_MS);
    if (this.settings.savesToServer) this.#saved = { flips: request.flips, edits: request.edits };
    // A request that was held up may have undone another tab's later one.
    this.unsent = this.flips !== request.flips || this.entry.edits !== request.edits;
    if (this.unsent) this.sendAfter(this.settings.sendEvery);
    this.root.dataset.saved = reply.saved;
    this.draw();
  }

  get saving() {
    if (this.settings.savesToServer) return this.unsent ? "Saving…" : "Saved";
    return store.lasts ? "Saved in this browser" : "Not saved: download it";
  }

  draw() {
    const { length, trialLength, firstTrial, start, dealt } = this.settings;
    const { flips } = this;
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
    setText(this.parts.saving, flips ? this.saving : "");
    drawTape(this.parts.tape, shown, length ?? trialLength);
    for (const name of ["H", "T", "X", "toss"]) this.parts[name].disabled = this.isFull(flips);
    this.parts.undo.disabled = !flips;
    this.root.dataset.flips = flips;
  }
}

export default function ({ data: [settings], parentElement }) {
  viewOf(parentElement, EntryPad, settings).configure(settings);
  // The page that takes the pad's place must see its last keys.
  return () => dispatchEvent(new Event("fakecoin-pad-closed"));
}
