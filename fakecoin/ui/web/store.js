const STORE_PREFIX = "fakecoin.";

// The only place where a visitor's data lives: texts by name, shared by all tabs, and the files
// that those texts mention. What the browser refuses to keep lasts until the tab is closed.
class Store {
  #unkept = new Map();

  constructor() {
    this.write("probe", "1");
    this.write("probe", "");
  }

  get lasts() {
    return this.#unkept.size === 0;
  }

  // "" is nothing, here and in write().
  read(name) {
    try {
      return this.#unkept.get(name) ?? localStorage.getItem(STORE_PREFIX + name) ?? "";
    } catch {
      return "";
    }
  }

  readJson(name) {
    try {
      return JSON.parse(this.read(name));
    } catch {
      return null;
    }
  }

  // The texts whose names start in one of these ways.
  readAll(starts) {
    const names = [...this.#unkept.keys()];
    try {
      const ours = Object.keys(localStorage).filter((name) => name.startsWith(STORE_PREFIX));
      names.push(...ours.map((name) => name.slice(STORE_PREFIX.length)));
    } catch {}
    const wanted = names.filter((name) => starts.some((start) => name.startsWith(start)));
    return Object.fromEntries(wanted.sort().map((name) => [name, this.read(name)]));
  }

  write(name, text) {
    try {
      if (text) localStorage.setItem(STORE_PREFIX + name, text);
      else localStorage.removeItem(STORE_PREFIX + name);
      this.#unkept.delete(name);
    } catch {
      this.#unkept.set(name, text);
    }
  }

  // Calls back when another tab has written, while `root` is on the page.
  follow(root, onChange) {
    listen(root, window, "storage", onChange);
  }

  // Files go by their digests, in IndexedDB, since localStorage holds only 5 MB.
  readFile(digest) {
    return this.#withFiles((files) => files.get(digest));
  }

  writeFile(digest, packed) {
    return this.#withFiles((files) => files.put(packed, digest));
  }

  async dropUnmentionedFiles() {
    const digests = (await this.#withFiles((files) => files.getAllKeys())) ?? [];
    const mentions = digests.length ? JSON.stringify(this.readAll([""])) : "";
    for (const digest of digests.filter((digest) => !mentions.includes(digest))) {
      await this.#withFiles((files) => files.delete(digest));
    }
  }

  // The request's result once it is committed, or null if the browser refuses.
  #withFiles(request) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open("fakecoin");
      opening.onerror = reject;
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("files", "readwrite");
        const asked = request(transaction.objectStore("files"));
        transaction.oncomplete = () => resolve(asked.result ?? null);
        transaction.onabort = reject;
        opening.result.close();
      };
    }).catch(() => null);
  }
}

const store = (globalThis.fakecoinStore ??= new Store());
