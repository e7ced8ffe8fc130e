const OTHER_TAB_DELAY_MS = 300;
const DIALOG_PATIENCE_MS = 8000;
const ARROWS = { arrowleft: "←", arrowright: "→" };

// These outlive the component, which Streamlit builds anew for another page or after a broken run.
const startsByPage = (globalThis.fakecoinStarts ??= {});
const orders = (globalThis.fakecoinOrders ??= { taken: new Set(), done: null, queue: Promise.resolve() });

// Shows Python the part of the store that the page reads, and carries out its orders.
// The other side is ui/store.py.
class Mirror {
  starts = [];
  shown = "{}";
  behind = false;

  constructor(root) {
    listen(root, window, "click", (event) => this.joinClick(event));
    const fallBehind = () => {
      this.behind = true;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => root.isConnected && this.catchUp(), OTHER_TAB_DELAY_MS);
    };
    store.follow(root, fallBehind);
    listen(root, window, "fakecoin-pad-closed", () => this.showChanges());
    listen(root, document, "visibilitychange", () => this.catchUp());
  }

  receive({ data: [page, asked, given], setStateValue, setTriggerValue }) {
    Object.assign(this, { setStateValue, setTriggerValue });
    const starts = (startsByPage[page] = [...new Set([...asked, ...(startsByPage[page] ?? [])])]);
    const fresh = given.filter(({ id }) => !orders.taken.has(id));
    const asksMore = starts.some((start) => !this.starts.includes(start));
    this.starts = starts;
    for (const order of fresh) {
      orders.taken.add(order.id);
      orders.queue = orders.queue.then(() => this.carryOut(order)).catch(console.error);
    }
    if (fresh.some(({ write }) => write)) orders.queue.then(() => store.dropUnmentionedFiles());
    // Showing reruns the page, which is pointless on the way to another.
    if ((asksMore || fresh.length) && !fresh.some(({ open }) => open)) orders.queue.then(() => inOwnRerun(() => this.show()));
  }

  async carryOut({ id, write, persist, files, fetch, download, open }) {
    for (const [name, text] of Object.entries(write ?? {})) store.write(name, text);
    if (persist) navigator.storage?.persist?.();
    if (download) saveFile(download.name, Uint8Array.from(atob(download.content), (c) => c.charCodeAt(0)), download.type);
    for (const [digest, packed] of Object.entries(files ?? {})) await store.writeFile(digest, packed);
    if (fetch) {
      const found = await Promise.all(fetch.map(async (digest) => [digest, await store.readFile(digest)]));
      this.fetched = { ...this.fetched, ...Object.fromEntries(found) };
    }
    orders.done = id;
    if (open) goTo(open);
  }

  show() {
    const { starts } = this;
    const texts = store.readAll(starts);
    Object.assign(this, { shown: JSON.stringify(texts), behind: false });
    this.setStateValue("view", { starts, texts, lasts: store.lasts, done: orders.done });
    if (this.fetched) this.setTriggerValue("files", this.fetched);
    this.fetched = null;
  }

  get changed() {
    return JSON.stringify(store.readAll(this.starts)) !== this.shown;
  }

  showChanges() {
    inOwnRerun(() => this.changed && this.show());
  }

  // The store travels in the same message as a click, so a button never acts on an older one.
  joinClick(event) {
    const button = event.target.closest?.(".stButton button");
    if (!button) return;
    if (!rerun.due) return inOwnRerun(() => this.changed && this.show());
    event.stopPropagation();
    setTimeout(() => button.click());
  }

  // A rerun would close a dialog, and is wasted on a tab that nobody sees.
  catchUp() {
    if (!this.behind || document.hidden || dialogIsOpen()) return;
    this.behind = false;
    this.showChanges();
  }
}

// Streamlit's own shortcuts act behind dialogs, and miss other alphabets and the number pad.
function takeOverShortcuts(root) {
  listenForKeys(root, (name) => {
    const labels = [...document.querySelectorAll(".stButton button:enabled kbd")];
    const label = labels.findLast((label) => label.textContent.toLowerCase() === (ARROWS[name] ?? name));
    return label && (() => label.closest("button").click());
  });
}

function watchTheKeyboardsOwner(root) {
  listen(root, window, "pointerdown", () => Object.assign(input, { tabbing: false }));
  listen(root, window, "click", (event) => {
    if (event.target.closest?.("[class*=st-key-dialog-] button")) input.dialogDueUntil = performance.now() + DIALOG_PATIENCE_MS;
  });
  listenOutsideFields(root, "keydown", (event) => {
    if (event.key === "Tab") input.tabbing = true;
    // A name typed into a dialog without a click goes into its first field.
    if (/^\p{L}$/u.test(event.key) && !event.ctrlKey && !event.metaKey) {
      const field = document.querySelector("[role=dialog] .stTextInput input");
      field?.focus();
      field?.select();
    }
  });
}

function isConnected() {
  return document.querySelector(".stApp").dataset.testConnectionState === "CONNECTED";
}

function watchDialogs(root, mirror) {
  const observer = new MutationObserver(() => {
    if (!root.isConnected) return observer.disconnect();
    for (const dialog of document.querySelectorAll(".stDialog")) {
      if (dialog.querySelector("[data-st-user-dialog]")) input.dialogDueUntil = 0;
      // "Connection error" would cover a pad, which needs no connection and says so itself.
      else if (!isConnected() && document.querySelector("[class*=st-key-view-]")) dialog.querySelector("[aria-label=Close]")?.click();
    }
    mirror.catchUp();
  });
  observer.observe(document.body, { childList: true, subtree: true });
}

// A room's secret leaves every address bar at once. Python decides whether it is kept.
function takeSecretLink() {
  for (const { location, history } of ownFrames()) {
    if (!location.hash.startsWith("#key=")) continue;
    const query = new URLSearchParams(location.search);
    store.write(`rooms.offered.${query.get("teach") ?? query.get("room")}`, location.hash);
    history.replaceState(history.state, "", location.pathname + location.search);
    // Streamlit passes this on to a host of another site.
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
}

function start(root) {
  const mirror = new Mirror(root);
  takeOverShortcuts(root);
  watchTheKeyboardsOwner(root);
  watchDialogs(root, mirror);
  takeSecretLink();
  for (const frame of ownFrames()) {
    listen(root, frame, "hashchange", () => {
      takeSecretLink();
      mirror.showChanges();
    });
  }
  return mirror;
}

export default function (component) {
  (component.parentElement.mirror ??= start(component.parentElement)).receive(component);
}
