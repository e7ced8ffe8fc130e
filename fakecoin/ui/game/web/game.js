const STORAGE_NAME = "fakecoin.game.1";
const KEYS_PER_REQUEST = 2;
const IDLE_MS = 400;
const PLAYBACK_MS = 2200;
const MAX_ROUNDS = 30;
const ORIGIN_BADGES = { typed: "", practice: "Practice", coin: "Practice: a real coin", replay: "Replay" };

// Holds the game, in the shape of game.round.Game, and paints the frames that Python sends for it.
class GamePad {
  frames = new Frames();
  errand = null; // A paste or a coin that Python is asked to add.
  answer = null; // The reply for the game exactly as it stands.
  playhead = Infinity;

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root) });
    const fresh = { game: settings.newGame, replaced: null, rounds: [], showInside: false, openedId: null };
    this.kept = { ...fresh, ...JSON.parse(sessionStorage.getItem(STORAGE_NAME)) };
    this.link = new Link("game", root, {
      request: () => ({ game: this.game, have: this.frames.list.length, inside: this.kept.showInside, ...this.errand }),
      onReply: (reply, request) => this.receive(reply, request),
      onSilence: () => this.say("Waiting for the server. Carry on: no flip is lost."),
    });
    this.bindControls();
    this.drawControls();
    this.change({});
  }

  get game() {
    return this.kept.game;
  }

  get finished() {
    const { flips, length, stopped } = this.game;
    return flips !== "" && (stopped || flips.length >= (length ?? this.settings.maxFlips));
  }

  bindControls() {
    const { parts, settings } = this;
    for (const side of "HT") onPress(parts[side], () => this.flip(side));
    listenForKeys(this.root, (key) => {
      if (Object.hasOwn(USUAL_KEYS, key)) return () => this.flip(USUAL_KEYS[key]);
      if (key === "backspace") return () => this.undo();
      if (key === "enter" && this.finished) return () => this.restart();
    });
    listen(this.root, "paste", (event) => this.paste(event.clipboardData.getData("text")));
    parts.undo.onclick = () => this.undo();
    parts.again.onclick = parts.restart.onclick = () => this.restart();
    parts.finish.onclick = () => this.change({ stopped: true });
    parts.coin.onclick = () => this.ask({ coin: true });
    parts.download.onclick = () => downloadFlips(this.game.flips);
    parts.share.onclick = () => {
      this.sharing = true;
      this.link.sync();
    };
    parts.paste.onclick = () => {
      parts.pasteForm.hidden = !parts.pasteForm.hidden;
      parts.pasteText.focus();
    };
    parts.pasteForm.onsubmit = (event) => {
      event.preventDefault();
      this.paste(parts.pasteText.value);
    };
    // A clicked button that kept the focus would take the next Enter or Space.
    this.root.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

    const lengths = [...settings.lengths.map((length) => [length, length]), [null, "Free play"]];
    this.showLength = choice(parts.lengths, lengths, (length) => this.chooseLength(length));
    this.showOpponent = choice(parts.opponents, Object.entries(settings.opponents), (opponent) => this.change({ opponent }));
    this.showView = choice(parts.views, [[false, "Game"], [true, "Inside the filter"]], (showInside) => {
      this.kept.showInside = showInside;
      this.change({});
    });
  }

  open(opened) {
    if (!opened || opened.id === this.kept.openedId) return;
    this.kept.openedId = opened.id;
    if (opened.game) return this.replace(opened.game, { play: true });
    this.store();
    this.say(opened.error, { lasting: true });
  }

  flip(side) {
    if (this.finished) return this.playhead < Infinity && this.change({});
    const { flips, origin } = this.game;
    bounce(this.parts[side]);
    this.change({ flips: flips + side, origin: flips ? (origin === "typed" ? origin : "practice") : "typed" });
  }

  undo() {
    const { flips, stopped, origin } = this.game;
    if (this.kept.replaced && (!flips || origin === "replay")) this.replace(this.kept.replaced);
    else if (stopped) this.change({ stopped: false });
    else if (flips) this.change({ flips: flips.slice(0, -1), origin: "practice" });
  }

  restart(changes = {}) {
    this.replace({ ...this.game, flips: "", origin: "typed", stopped: false, ...changes });
  }

  chooseLength(length) {
    if (length === this.game.length) return;
    if (this.finished || this.game.flips.length >= (length ?? Infinity)) this.restart({ length });
    else this.change({ length });
  }

  // Undo brings back the player's own game after a restart or a replay.
  replace(game, { play = false } = {}) {
    if (game === this.kept.replaced) this.kept.replaced = null;
    else if (this.game.flips && this.game.origin !== "replay") this.kept.replaced = this.game;
    this.change(game, play ? 0 : Infinity);
  }

  // Far more than a game holds is enough for Python to refuse; megabytes would never arrive.
  paste(text) {
    this.ask({ paste: text.slice(0, 50 * this.settings.maxFlips) });
  }

  ask(errand) {
    this.errand = errand;
    this.link.sync();
  }

  // Every change of the game passes here. Playback starts from the flip `playFrom`.
  change(changes, playFrom = Infinity) {
    const before = this.game;
    const game = (this.kept.game = { ...before, ...changes });
    const typedOn = game.flips.length === before.flips.length + 1;
    if (!sameRules(game, before)) this.frames.clear();
    this.frames.follow(game.flips);
    Object.assign(this, { answer: null, playhead: playFrom, markedTell: 0 });
    this.parts.linkRow.hidden = true;
    this.say("");
    this.store();
    this.draw();
    if (!typedOn || !sameRules(game, before)) this.drawControls();
    if (!typedOn) this.parts.stage.scrollIntoView({ block: "nearest" });

    clearTimeout(this.idleTimer);
    const canWait = typedOn && this.frames.spent < KEYS_PER_REQUEST && !this.finished && !this.kept.showInside;
    if (canWait) this.idleTimer = setTimeout(() => this.link.sync(), IDLE_MS);
    // After the paint, which Streamlit's own work would delay.
    else this.idleTimer = setTimeout(() => this.link.sync(), typedOn ? 16 : 0);
  }

  receive(reply, request) {
    if (!this.lastingMessage) this.say("");
    if ("paste" in request || "coin" in request) return this.receiveErrand(reply, request);
    if (reply.error) return this.say(reply.error);
    if (!sameRules(request.game, this.game)) return;
    this.frames.accept(reply, request);
    if (JSON.stringify(reply.scale) !== this.drawnScale) drawScale(this.parts, reply.scale);
    this.drawnScale = JSON.stringify(reply.scale);
    if (request.inside) drawInside(this.parts.inside, reply.inside);
    if (request.game === this.game) this.settle(reply);
    this.draw();
  }

  receiveErrand(reply, request) {
    if (request.game !== this.game) return this.link.sync(); // Keys came in meanwhile: ask again.
    this.errand = null;
    if (reply.error) return this.say(reply.error, { lasting: true });
    this.parts.pasteForm.hidden = true;
    this.parts.pasteText.value = "";
    const playFrom = this.finished ? 0 : this.game.flips.length;
    this.change(reply.game, request.coin ? playFrom : Infinity);
  }

  settle(reply) {
    this.answer = reply;
    if (this.sharing) shareLink(this.parts, this.settings.linkStart + reply.code);
    this.sharing = false;
    if (reply.result && this.game.origin !== "replay") this.recordRound(reply.result.summary);
    if (this.playhead < Infinity) this.playBack();
  }

  recordRound(summary) {
    const others = this.kept.rounds.filter(({ game }) => game.flips !== this.game.flips);
    this.kept.rounds = [{ game: this.game, summary }, ...others].slice(0, MAX_ROUNDS);
    this.store();
    this.drawControls();
  }

  // Shows a coin's or a link's flips one after another. The game already holds them all.
  playBack() {
    const { game, playhead } = this;
    const started = performance.now();
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : PLAYBACK_MS;
    const advance = () => {
      if (this.game !== game) return;
      const share = (performance.now() - started) / duration;
      this.playhead = share < 1 ? playhead + Math.floor(share * (game.flips.length - playhead)) : Infinity;
      this.draw();
      if (share < 1) requestAnimationFrame(advance);
    };
    requestAnimationFrame(advance);
  }

  store() {
    sessionStorage.setItem(STORAGE_NAME, JSON.stringify(this.kept));
  }

  // A lasting message stays until the player's next move.
  say(message, { lasting = false } = {}) {
    this.lastingMessage = lasting;
    setText(this.parts.message, message);
  }

  drawControls() {
    this.showLength(this.game.length);
    this.showOpponent(this.game.opponent);
    this.showView(this.kept.showInside);
    this.parts.inside.hidden = !this.kept.showInside;
    this.parts.curve.hidden = this.kept.showInside;
    drawRounds(this.parts.rounds, this.kept.rounds, (game) => this.replace({ ...game, origin: "replay" }, { play: true }));
  }

  draw() {
    const { parts, game, root } = this;
    const flips = game.flips.slice(0, this.playhead);
    const scored = Math.min(flips.length, this.frames.list.length - 1);
    const frame = this.frames.list[scored];
    const result = this.playhead === Infinity && this.answer?.result;
    const tell = result?.tells?.[this.markedTell];

    if (frame) {
      for (const name of ["headline", "remark", "detail"]) setText(parts[name], frame[name]);
      parts.stage.classList.toggle("is-caught", frame.caughtAt !== null);
      drawCurve(parts, this.frames.list, scored, game.length ?? 100 * Math.floor(game.flips.length / 100 + 1));
      setText(parts.spoken, result ? `${result.title} ${result.meaning}` : frame.caughtAt ? frame.remark : "");
    }
    drawTape(parts.tape, flips, game.length, { caughtAt: frame?.caughtAt, marked: tell && new Set(tell.positions) });
    setText(parts.count, game.length ? `${flips.length} of ${game.length} flips` : `${flips.length} flips`);
    setText(parts.origin, game.flips ? ORIGIN_BADGES[game.origin] : "");

    parts.sides.hidden = parts.restart.hidden = Boolean(result);
    parts.result.hidden = parts.again.hidden = !result;
    parts.finish.hidden = game.length !== null || !game.flips || this.finished;
    parts.undo.disabled = !game.flips && !this.kept.replaced;
    parts.restart.disabled = parts.share.disabled = parts.download.disabled = !game.flips;
    if (result) {
      drawResult(parts.result, result, this.markedTell, (index) => {
        this.markedTell = index === this.markedTell ? null : index;
        this.draw();
        parts.result.querySelectorAll(".tell")[index].focus();
      });
    }
    Object.assign(root.dataset, { flips: game.flips, scored: Math.max(scored, 0), pFaker: frame?.pFaker ?? "" });
  }
}

// Frames hold for any flips, but only under the same rules.
function sameRules(one, other) {
  return ["opponent", "length", "stopped"].every((rule) => one[rule] === other[rule]);
}

export default function ({ data: [settings, opened], parentElement }) {
  viewOf(parentElement, GamePad, settings).open(opened);
}
