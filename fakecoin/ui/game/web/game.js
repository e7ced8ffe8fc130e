const KEYS_PER_REQUEST = 2;
const IDLE_MS = 400;
const PLAYBACK_MS = 2200;
const MESSAGE_MS = 8000;
const MAX_ROUNDS = 30;
const ORIGIN_BADGES = { typed: "", practice: "Practice", coin: "Practice: a real coin", replay: "Replay" };

// Plays the game in the store, which has the shape of game.round.Game, and paints the frames that
// Python sends for it. A replay is shown in its place while the address names one.
class GamePad {
  frames = new Frames();
  errand = null; // A paste or a coin that Python is asked to add.
  answer = null; // The reply for the game exactly as it stands.
  replay = null;
  replayCode = null;
  playhead = Infinity;

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root) });
    this.link = new Link("game", root, {
      request: () => ({ game: this.game, have: this.frames.list.length, inside: this.kept.showInside, ...this.errand }),
      onReply: (reply, request) => this.receive(reply, request),
      onSilence: () => this.say("Waiting for the server. Carry on: no flip is lost."),
    });
    this.bindControls();
    this.load();
    store.follow(root, () => this.load() || this.drawControls());
    listen(root, window, "popstate", () => this.followAddress());
  }

  get game() {
    return this.replay ?? this.kept.game;
  }

  get finished() {
    const { flips, length, stopped } = this.game;
    return flips !== "" && (stopped || flips.length >= (length ?? this.settings.maxFlips));
  }

  get rounds() {
    return store.readJson(this.settings.names.rounds) ?? [];
  }

  bindControls() {
    const { parts, settings } = this;
    // Every move starts from the store, where another tab may have played on.
    const move = (action) => (argument) => {
      this.load();
      action(argument);
    };
    const [heads, tails] = ["H", "T"].map((side) => move(() => this.flip(side)));
    const undo = move(() => this.undo());
    const restart = move(() => this.restart());
    listenForPresses([[parts.H, heads], [parts.T, tails], [parts.undo, undo]]);
    listenForKeys(this.root, (key) => {
      if (USUAL_KEYS.has(key)) return USUAL_KEYS.get(key) === "H" ? heads : tails;
      if (key === "backspace") return undo;
      if (key === "enter" && this.finished) return restart;
    });
    listenOutsideFields(this.root, "paste", (event) => this.paste(event.clipboardData.getData("text")));
    parts.again.onclick = parts.restart.onclick = restart;
    parts.finish.onclick = move(() => this.change({ stopped: true }));
    parts.download.onclick = move(() => downloadFlips(this.game.flips));
    parts.coin.onclick = () => this.ask({ coin: true });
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
    const views = [[false, "Game"], [true, "Inside the filter"]];
    this.showLength = choice(parts.lengths, lengths, move((length) => this.chooseLength(length)));
    this.showOpponent = choice(parts.opponents, Object.entries(settings.opponents), move((opponent) => this.change({ opponent })));
    this.showView = choice(parts.views, views, move((showInside) => this.keep({ showInside })));
  }

  // Says whether the store held something new.
  load() {
    const { names, newGame } = this.settings;
    const text = store.read(names.game);
    if (text === this.text) return false;
    // `replaced` is the round before this one, which Undo brings back while the flips are `since`.
    const fresh = { game: newGame, length: newGame.length, replaced: null, since: "", showInside: false };
    Object.assign(this, { text, kept: { ...fresh, ...store.readJson(names.game) } });
    this.show();
    return true;
  }

  keep(changes, playFrom) {
    this.kept = { ...this.kept, ...changes };
    this.text = JSON.stringify(this.kept);
    store.write(this.settings.names.game, this.text);
    if (!this.replay && this.replayCode !== null) this.leaveReplay(); // A damaged link.
    this.show(playFrom);
  }

  change(changes, playFrom) {
    const game = { ...this.game, ...changes };
    if (!this.replay) return this.keep({ game }, playFrom);
    this.replay = game;
    this.show(playFrom);
  }

  // The only way in which a round ends up out of play.
  replace(game, playFrom) {
    this.leaveReplay();
    const { game: own, replaced } = this.kept;
    this.keep({ game, replaced: own.flips ? own : replaced, since: game.flips }, playFrom);
  }

  // `linked` is what Python read in the address, which may have changed since.
  followAddress(linked = this.linked) {
    this.linked = linked;
    const named = linked?.code === this.addressedCode ? linked : null;
    if ((named?.code ?? null) === this.replayCode) return;
    Object.assign(this, { replay: named?.game ?? null, replayCode: named?.code ?? null });
    this.show(this.replay ? 0 : Infinity);
    if (named?.error) this.say(named.error, { lasting: true });
  }

  get addressedCode() {
    return new URLSearchParams(location.search).get(this.settings.linkParameter);
  }

  leaveReplay() {
    if (this.addressedCode !== null) goTo("./", { replace: true });
  }

  flip(side) {
    if (this.finished) return this.playhead < Infinity && this.show();
    if (this.replay) this.replace({ ...this.replay, origin: "practice" });
    const { flips, origin } = this.game;
    flash(this.parts[side]);
    this.change({ flips: flips + side, origin: !flips || origin === "typed" ? "typed" : "practice" });
  }

  undo() {
    const { game, replaced, since } = this.kept;
    if (this.replay) this.leaveReplay();
    else if (replaced && game.flips === since) this.keep({ game: replaced, length: replaced.length, replaced: null });
    else if (game.stopped) this.change({ stopped: false });
    else if (game.flips) this.change({ flips: game.flips.slice(0, -1), origin: "practice" });
  }

  // After a replay, the player's own unfinished round goes on.
  restart() {
    if (this.replay) {
      this.leaveReplay();
      if (!this.finished) return;
    }
    this.replace({ ...this.game, flips: "", origin: "typed", stopped: false, length: this.kept.length });
  }

  chooseLength(length) {
    const { game } = this.kept;
    const fits = !this.replay && !this.finished && game.flips.length < (length ?? Infinity);
    this.keep({ length, game: fits || !game.flips ? { ...game, length } : game });
    if (length !== this.game.length) this.say(`The next round will be ${length ? `${length} flips` : "free play"}.`, { lasting: true });
  }

  // Far more than a game holds is enough for Python to refuse; megabytes would never arrive.
  paste(text) {
    this.ask({ paste: text.slice(0, 50 * this.settings.maxFlips) });
  }

  ask(errand) {
    this.errand = errand;
    this.draw();
    this.link.sync();
  }

  // Every change of the game passes here. Playback starts from the flip `playFrom`.
  show(playFrom = Infinity) {
    const { game, shown: before = game } = this;
    const typedOn = game.flips.length === before.flips.length + 1 && sameRules(game, before);
    if (!sameRules(game, before)) this.frames.clear();
    this.frames.follow(game.flips);
    // A coin asked for before this move would toss for another round.
    if (this.errand?.coin) this.errand = null;
    Object.assign(this, { shown: game, answer: null, playhead: playFrom, markedTell: 0 });
    this.parts.linkRow.hidden = true;
    this.say("");
    this.draw();
    if (!typedOn) this.drawControls();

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
    this.load();
    if (request.game !== this.game) return this.link.sync(); // Keys came in meanwhile: ask again.
    this.errand = null;
    if (reply.error) return this.say(reply.error, { lasting: true });
    this.parts.pasteForm.hidden = true;
    this.parts.pasteText.value = "";
    if (request.coin) this.restCoin();
    const playFrom = !request.coin ? Infinity : this.finished ? 0 : this.game.flips.length;
    if (this.finished || this.replay) this.replace(reply.game, playFrom);
    else this.change(reply.game, playFrom);
  }

  // The second half of a double click would have the coin start another round.
  restCoin() {
    this.coinRests = true;
    setTimeout(() => {
      this.coinRests = false;
      this.draw();
    }, PLAYBACK_MS);
  }

  settle(reply) {
    this.answer = reply;
    if (this.sharing) shareLink(this.parts, this.addressOf(reply.code));
    this.sharing = false;
    if (reply.result && !this.replay) this.recordRound({ flips: this.game.flips, code: reply.code, summary: reply.result.summary });
    if (this.playhead < Infinity) this.playBack();
  }

  addressOf(code) {
    return `?${this.settings.linkParameter}=${code}`;
  }

  recordRound(round) {
    const others = this.rounds.filter(({ flips }) => flips !== round.flips);
    store.write(this.settings.names.rounds, JSON.stringify([round, ...others].slice(0, MAX_ROUNDS)));
    this.drawControls();
  }

  // Shows a coin's or a link's flips one after another. The game already holds them all.
  playBack() {
    const { game, playhead } = this;
    const started = performance.now();
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : PLAYBACK_MS;
    const advance = () => {
      if (this.game !== game || this.playhead === Infinity) return;
      const share = (performance.now() - started) / duration;
      this.playhead = share < 1 ? playhead + Math.floor(share * (game.flips.length - playhead)) : Infinity;
      this.draw();
      requestAnimationFrame(advance);
    };
    requestAnimationFrame(advance);
  }

  // A lasting message stays over replies, until the player's next move or until it has been read.
  say(message, { lasting = false } = {}) {
    this.lastingMessage = lasting;
    setText(this.parts.message, message);
    clearTimeout(this.messageTimer);
    if (lasting) this.messageTimer = setTimeout(() => this.say(""), MESSAGE_MS);
  }

  drawControls() {
    this.showLength(this.kept.length);
    this.showOpponent(this.game.opponent);
    this.showView(this.kept.showInside);
    this.root.classList.toggle("shows-inside", this.kept.showInside);
    this.parts.inside.hidden = !this.kept.showInside;
    this.parts.curve.hidden = this.kept.showInside;
    drawRounds(this.parts.rounds, this.rounds, (code) => {
      goTo(this.addressOf(code));
      this.parts.stage.scrollIntoView({ block: "nearest" });
    });
  }

  // No control changes its place: a finger may be on its way to it.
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

    root.classList.toggle("is-over", Boolean(result));
    parts.result.hidden = !result;
    parts.finish.classList.toggle("absent", game.length !== null);
    parts.finish.disabled = !game.flips || this.finished || Boolean(this.replay);
    parts.coin.disabled = Boolean(this.errand?.coin || this.coinRests);
    parts.undo.disabled = !game.flips && !(this.kept.replaced && !this.kept.since);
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

export default function ({ data: [settings, linked], parentElement }) {
  viewOf(parentElement, GamePad, settings).followAddress(linked);
}
