// The player's games in the store, oldest first, each in the shape of game.history.Played.
class PlayedGames {
  #text;

  constructor(name, maxKept) {
    Object.assign(this, { name, maxKept });
  }

  // Says whether the store held something new. The stamp tells Python so too.
  load() {
    const text = store.read(this.name);
    if (text === this.#text) return false;
    this.#text = text;
    this.games = store.readJson(this.name) ?? [];
    this.stamp = Math.random().toString(36).slice(2);
    return true;
  }

  decided(number) {
    return this.games.some((game) => game.number === number && game.lasted !== null);
  }

  // A result is fixed: no practice that follows it, and no later leaving, rewrites it.
  add(played) {
    this.load();
    const known = this.games.find(({ number }) => number === played.number);
    if (this.decided(played.number) && (played.lasted === null || played.origin !== known.origin)) return;
    if (known?.flips === played.flips) played.code ||= known.code;
    this.#keep([...this.games.filter((game) => game !== known), played]);
  }

  // The flips of a link come before all games, so that typing them again is known for a repeat.
  addSeen({ flips, length, opponent }) {
    this.load();
    if (this.games.some((game) => game.flips === flips)) return;
    const number = Math.min(0, this.games[0]?.number ?? 0) - 1;
    this.#keep([...this.games, { number, flips, length, opponent, origin: "replay", lasted: null }]);
  }

  forget() {
    this.#keep([]);
  }

  // Old games lose their flips and keep their scores.
  #keep(games) {
    const kept = games.sort((one, other) => one.number - other.number).slice(-this.maxKept.games);
    let room = this.maxKept.flips;
    for (let at = kept.length - 1; at >= 0; at--) {
      room -= kept[at].flips.length;
      if (room < 0) kept[at] = { ...kept[at], flips: "", code: "" };
    }
    store.write(this.name, kept.length ? JSON.stringify(kept) : "");
    this.load();
  }
}

// Draws report.game_history.ShownHistory, with the record of one level.
function drawHistory(panel, { habits, games }, record, onOpen) {
  const column = (title, ...content) => element("div", "", element("h3", "", title), ...content);
  const columns = [];
  if (record) {
    const figures = record.figures.map(([value, label]) => element("div", "", element("b", "", value), label));
    const tallest = Math.max(record.length ?? 1, ...record.bars.map(([lasted]) => lasted));
    const bars = record.bars.map(([lasted, caught]) => {
      const bar = Object.assign(element("i", caught && record.length ? "lost" : ""), { title: lasted });
      bar.style.height = `${(100 * lasted) / tallest}%`;
      return bar;
    });
    columns.push(column(record.title, element("div", "figures", ...figures), element("div", "trend", ...bars), element("p", "quiet", record.trend)));
  }
  if (habits.length) {
    const lines = habits.map(([habit, mend]) => element("p", "habit", element("b", "", habit), " ", mend));
    columns.push(column("Your habits, over your latest games", ...lines));
  }
  if (games.length) {
    const rows = games.map(([summary, code]) => {
      const button = Object.assign(element("button", "", summary), { disabled: !code, onclick: () => onOpen(code) });
      return element("li", "", button);
    });
    columns.push(column("Your latest games", element("ul", "rounds", ...rows)));
  }
  panel.replaceChildren(...columns);
}
