const KEYS_PER_REQUEST = 2;
const IDLE_MS = 400;
const PLAYBACK_MS = 2200;
const MESSAGE_MS = 8000;

// Plays the game in the store, which has the shape of game.round.Game, and paints the frames that
// Python sends for it. A replay is shown in its place while the address names one.
class GamePad {
  frames = new Frames();
  errand = null; // A paste or a coin that Python is asked to add.
  answer = null; // The reply for the game exactly as it stands.
  replay = null;
  replayCode = null;
  playhead = Infinity;
  sentStamp = null; // Of the history that Python holds.
  history = { records: [], habits: [], games: [] }; // As Python words it.

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root) });
    this.played = new PlayedGames(settings.names.history, settings.maxKept);
    this.link = new Link("game", root, {
      request: () => this.request(),
      onReply: (reply, request) => this.receive(reply, request),
      onSilence: () => this.say("Waiting for the server. Carry on: no flip is lost."),
      socketAddress: settings.socketAddress,
    });
    this.bindControls();
    this.load();
    store.follow(root, () => this.load() || (this.played.load() && this.link.sync()));
    listen(root, window, "popstate", () => this.followAddress());
  }

  get game() {
    return this.replay ?? this.kept.game;
  }

  // A link with no flips yet, which offers its rules.
  get invitation() {
    return this.replay?.flips === "" ? this.replay : null;
  }

  get finished() {
    const { flips, length, stopped } = this.game;
    return flips !== "" && (stopped || flips.length >= (length ?? this.settings.maxFlips));
  }

  // The frame for the game as it stands, if Python has sent it.
  get frame() {
    return this.frames.list[this.game.flips.length];
  }

  // The last frame is always asked for again, since finishing may change it.
  request() {
    const { game, played } = this;
    const have = Math.min(this.frames.list.length, game.flips.length);
    const history = played.stamp === this.sentStamp ? {} : { history: played.games };
    return { game, have, inside: this.kept.showInside, stamp: played.stamp, ...history, ...this.errand };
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
      if (this.finished && key.startsWith("arrow")) return void focusPage();
      if (USUAL_KEYS.has(key)) return USUAL_KEYS.get(key) === "H" ? heads : tails;
      if (key === "backspace") return undo;
      if (key === "enter" && this.finished) return restart;
    });
    listenOutsideFields(this.root, "paste", (event) => this.paste(event.clipboardData.getData("text")));
    parts.again.onclick = parts.beat.onclick = parts.restart.onclick = restart;
    parts.finish.onclick = move(() => this.change({ stopped: true }));
    parts.download.onclick = move(() => downloadFlips(this.game.flips));
    parts.coin.onclick = () => this.ask({ coin: true });
    // Safari opens the clipboard only within the click, so an answer at hand is used at once.
    parts.share.onclick = () => {
      this.sharing = true;
      if (this.answer) this.share();
      else this.link.sync();
    };
    parts.toFilter.onclick = (event) => {
      event.preventDefault();
      goTo(parts.toFilter.href);
    };
    parts.forget.onclick = () => confirm("Forget all your games, scores and habits?") && this.forget();
    parts.paste.onclick = () => {
      parts.pasteForm.hidden = !parts.pasteForm.hidden;
      parts.pasteText.focus();
    };
    parts.pasteForm.onsubmit = (event) => {
      event.preventDefault();
      this.paste(parts.pasteText.value);
    };
    // A clicked button that kept the focus would take the next Enter or Space.
    this.root.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());

    const lengths = [...settings.lengths.map((length) => [length, length]), [null, "Survival"]];
    const views = [[false, "Game"], [true, "Inside the filter"]];
    this.showLength = choice(parts.lengths, lengths, move((length) => this.choose({ length })));
    this.showOpponent = choice(parts.opponents, Object.entries(settings.opponents), move((opponent) => this.choose({ opponent })));
    parts.practice = Object.assign(element("button", "", settings.practiceTitle), { ariaPressed: "true" });
    parts.opponents.append(parts.practice);
    this.showView = choice(parts.views, views, move((showInside) => this.keep({ showInside })));
  }

  // Says whether the store held something new.
  load() {
    const { names, newGame } = this.settings;
    const text = store.read(names.game);
    if (text === this.text) return false;
    // `replaced` is the round before this one, which Undo brings back while the flips are `since`.
    // `length` and `opponent` are the player's choices, which a game that has ended no longer takes.
    const { length, opponent } = newGame;
    const kept = { length, opponent, replaced: null, since: "", showInside: false, ...store.readJson(names.game) };
    Object.assign(this, { text, kept: { ...kept, game: { ...newGame, ...kept.game } } });
    this.played.load();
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

  // A catch stands, whatever turns the game into practice afterwards.
  change(changes, playFrom) {
    const game = { ...this.game, ...changes };
    if (game.origin !== this.game.origin && this.game.origin === "typed") this.record();
    this.keep({ game }, playFrom);
  }

  // The only way in which a round ends up out of play.
  replace(game, playFrom) {
    this.leaveReplay();
    this.record();
    const { game: own, replaced } = this.kept;
    const number = 1 + Math.max(own.number, this.played.games.at(-1)?.number ?? 0);
    const next = { ...game, number, shared: false, sketch: "" };
    this.keep({ game: next, replaced: own.flips ? own : replaced, since: game.flips }, playFrom);
  }

  // Notes the player's own game as far as it has got.
  record({ origin, code } = { origin: this.game.origin, code: "" }) {
    const { number, flips, length, opponent } = this.game;
    if (!flips) return;
    const caughtAt = this.frames.list.at(-1)?.caughtAt;
    const lasted = caughtAt ? caughtAt - 1 : this.finished && this.frame ? flips.length : null;
    this.played.add({ number, flips, length, opponent, origin, lasted, caught: Boolean(caughtAt), code });
  }

  forget() {
    this.leaveReplay();
    this.played.forget();
    const { length, opponent, game } = this.kept;
    this.keep({ game: { ...this.settings.newGame, length, opponent, number: game.number + 1 }, replaced: null, since: "" });
    this.say("It has forgotten you.", { lasting: true });
  }

  // `linked` is what Python read in the address, which may have changed since.
  followAddress(linked = this.linked) {
    this.linked = linked;
    const named = linked?.code === this.addressedCode ? linked : null;
    if ((named?.code ?? null) === this.replayCode) return;
    Object.assign(this, { replay: named?.game ?? null, replayCode: named?.code ?? null });
    if (this.replay && !this.kept.game.flips.startsWith(this.replay.flips)) this.played.addSeen(this.replay);
    this.show();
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
    if (this.invitation) this.accept();
    if (this.replay) this.replace({ ...this.replay, origin: "practice" });
    // What is typed after undoing everything is a new game, and counts.
    if (!this.game.flips && this.game.origin !== "typed") this.replace({ ...this.game, origin: "typed" });
    const { flips, origin } = this.game;
    flash(this.parts[side]);
    this.change({ flips: flips + side, origin: origin === "typed" ? "typed" : "practice" });
  }

  accept({ length, opponent } = this.invitation) {
    this.replace({ ...this.settings.newGame, length, opponent });
    this.keep({ length, opponent });
  }

  undo() {
    const { game, replaced, since } = this.kept;
    if (this.replay) this.leaveReplay();
    else if (replaced && game.flips === since) this.keep({ game: replaced, length: replaced.length, opponent: replaced.opponent, replaced: null });
    else if (game.stopped && !this.frame?.caughtAt) this.change({ stopped: false });
    else if (game.flips) this.change({ flips: game.flips.slice(0, -1), origin: "practice", stopped: false });
  }

  // A finished replay is taken on under its own rules.
  restart() {
    const challenge = this.replay && this.finished;
    const { length, opponent } = challenge ? this.replay : this.kept;
    const toBeat = challenge ? this.answer?.result.lasted : null;
    this.replace({ ...this.settings.newGame, length, opponent, to_beat: toBeat ?? null });
    this.keep({ length, opponent });
  }

  // New rules never touch a game that has ended, and make one under way practice.
  choose(choice) {
    if (this.invitation) this.accept();
    const { game, length, opponent } = this.kept;
    const rules = { length, opponent, ...choice };
    // Survival needs evidence, which the longest-run rule does not give.
    if (rules.length === null && rules.opponent === "varga") {
      const { newGame } = this.settings;
      Object.assign(rules, "length" in choice ? { opponent: newGame.opponent } : { length: newGame.length });
    }
    this.keep(rules);
    if (rules.length === this.game.length && rules.opponent === this.game.opponent) return;
    if (this.replay || this.finished || game.flips.length >= (rules.length ?? Infinity)) {
      const level = `${rules.length ? `${rules.length} flips` : "survival"} against the ${(this.settings.opponents[rules.opponent] ?? this.settings.practiceTitle).toLowerCase()}`;
      return this.say(`The next round will be ${level}.`, { lasting: true });
    }
    this.change({ ...rules, to_beat: null, origin: game.flips ? "practice" : game.origin });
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
    this.parts.shareText.hidden = true;
    this.say("");
    this.draw();
    if (!typedOn) this.drawControls();

    clearTimeout(this.idleTimer);
    const canWait = typedOn && this.frames.spent < KEYS_PER_REQUEST && !this.finished && !this.kept.showInside;
    if (canWait) this.idleTimer = setTimeout(() => this.link.sync(), IDLE_MS);
    // After the paint, which Streamlit's own work would delay.
    else this.idleTimer = setTimeout(() => this.link.sync(), typedOn ? 16 : 0);
    this.stopIfCaught();
  }

  stopIfCaught() {
    if (this.game.length === null && !this.finished && !this.replay && this.frame?.caughtAt) this.change({ stopped: true }, this.playhead);
  }

  receive(reply, request) {
    if (!this.lastingMessage) this.say("");
    if ("paste" in request || "coin" in request) return this.receiveErrand(reply, request);
    if (reply.error) return this.say(reply.error);
    this.sentStamp = reply.wantsHistory ? null : request.stamp;
    if (reply.wantsHistory) return this.link.sync();
    if (reply.history) {
      this.history = reply.history;
      this.drawControls();
    }
    if (!sameRules(request.game, this.game)) return;
    this.frames.accept(reply, request);
    if (JSON.stringify(reply.scale) !== this.drawnScale) drawScale(this.parts, reply.scale);
    this.drawnScale = JSON.stringify(reply.scale);
    if (request.inside) this.showInside(reply);
    if (request.game === this.game) this.settle(reply);
    this.draw();
    this.stopIfCaught();
  }

  showInside({ inside, filterAddress }) {
    drawInside(this.parts.inside, inside);
    this.showCloud(this.kept.showInside && inside?.cloud);
    this.parts.toFilter.href = filterAddress;
  }

  showCloud(cloud) {
    this.parts.cloud.hidden = !cloud;
    this.root.classList.toggle("has-cloud", Boolean(cloud));
    if (cloud) drawCloud(this.parts, cloud);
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
    if (reply.result?.won && !this.replay && !this.played.decided(this.game.number)) throwConfetti(this.parts.confetti);
    const playsBack = !this.answer && this.playhead < Infinity;
    this.answer = reply;
    if (this.sharing) this.share();
    if (reply.result && !this.replay) this.record(reply);
    if (this.played.stamp !== this.sentStamp) this.link.sync();
    if (playsBack) this.playBack();
  }

  share() {
    this.sharing = false;
    const { shareText, code } = this.answer;
    share(this.parts, shareText, this.addressOf(code), () => this.say("Copied. Paste it to a friend.", { lasting: true }));
  }

  addressOf(code) {
    return `?${this.settings.linkParameter}=${code}`;
  }

  // Shows a coin's flips one after another. The game already holds them all.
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
    const { length, opponent } = this.invitation ?? this.kept;
    this.showLength(length);
    this.showOpponent(opponent);
    this.parts.practice.hidden = opponent in this.settings.opponents;
    this.showView(this.kept.showInside);
    this.root.classList.toggle("shows-inside", this.kept.showInside);
    this.parts.inside.hidden = !this.kept.showInside;
    this.parts.curve.hidden = this.kept.showInside;
    if (!this.kept.showInside) this.showCloud(null);
    const { game } = this;
    const record = this.history.records.find(({ opponent, length }) => opponent === game.opponent && length === game.length);
    setText(this.parts.target, this.replay ? "" : game.to_beat === null ? (record?.brief ?? "") : `To beat: ${game.to_beat}`);
    this.parts.forgetRow.hidden = !this.played.games.length;
    drawHistory(this.parts.history, this.history, record, (code) => {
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
      setText(parts.trick, (game.origin !== "coin" && this.settings.tricks[frame.trick]) || "");
      parts.stage.classList.toggle("is-caught", frame.caughtAt !== null);
      drawCurve(parts, this.frames.list, scored, game.length ?? 100 * Math.floor(game.flips.length / 100 + 1));
      setText(parts.spoken, result ? `${result.title} ${result.meaning}` : frame.caughtAt ? frame.remark : "");
    }
    drawTape(parts.tape, flips, game.length, { caughtAt: frame?.caughtAt, marked: tell && new Set(tell.positions) });
    setText(parts.count, game.length ? `${flips.length} of ${game.length} flips` : `Flips: ${flips.length}`);
    const badge = this.settings.badges[this.answer?.origin ?? game.origin];
    setText(parts.origin, game.flips ? badge || (this.replay ? "Shared" : "") : "");

    root.classList.toggle("is-over", Boolean(result));
    root.classList.toggle("is-won", Boolean(result?.won));
    root.classList.toggle("is-shared", Boolean(this.replay));
    parts.result.hidden = !result;
    parts.finish.disabled = game.length !== null || !game.flips || this.finished || Boolean(this.replay);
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

// Streamlit scrolls a box and not the document, and the arrows reach that only while it has the focus.
function focusPage() {
  document.querySelector("[data-testid=stMain]").focus({ preventScroll: true });
}

// Frames hold for any flips, but only under the same rules and the same memory.
function sameRules(one, other) {
  return ["opponent", "length", "number", "shared", "sketch"].every((rule) => one[rule] === other[rule]);
}

export default function ({ data: [settings, linked], parentElement }) {
  const pad = viewOf(parentElement, GamePad, settings);
  pad.followAddress(linked);
  return () => pad.link.closeSocket();
}
