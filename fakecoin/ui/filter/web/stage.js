const PLAY_MS = 110;
const RECENT_FLIPS = 9;
const STEPS_AHEAD = 6;
const KEPT_FRAMES = 60;
const USUAL_PIXELS = 450;
const PLOT_CONFIG = { staticPlot: true };

// Shows one step of the filter, from the frames that Python sends: see report/filter.py.
class Stage {
  frames = new Map();
  charts = null;
  flips = "";
  step = 0;
  playing = null;

  constructor(root, settings) {
    Object.assign(this, { root, settings, parts: partsOf(root), perFlip: settings.stages.length });
    this.link = new Link("filter", root, {
      request: () => ({ stamp: this.stamp, flips: this.flips, steps: this.lacking(), charts: !this.charts, lacksPlotly: !window.Plotly }),
      onReply: (reply, request) => this.receive(reply, request),
      onSilence: () => this.drawn && setText(this.parts.message, "Waiting for the server…"),
    });
    this.build();
    this.bindControls();
    store.follow(root, () => this.typed && this.follow(store.read(settings.name)));
    new ResizeObserver(() => this.redraw()).observe(root);
  }

  get lastStep() {
    return this.perFlip * this.flips.length;
  }

  get ended() {
    return !this.typed && this.step === this.lastStep && this.step > 0;
  }

  build() {
    const { parts, settings, root } = this;
    for (const stage of settings.stages) parts.steps.append(element("button", "", `${stage} `, element("kbd", "", stage[0])));
    for (const [name, colour] of settings.classes) {
      const dot = element("i");
      dot.style.background = colour;
      parts.classes.append(element("div", "", element("b", "", "–"), dot, name));
    }
    root.querySelectorAll(".cloud, .timeline").forEach((figure, at) => figure.insertAdjacentHTML("beforeend", settings.downloads[at]));
    root.style.setProperty("--left", `${settings.margins.l}px`);
    root.style.setProperty("--right", `${settings.margins.r}px`);
  }

  bindControls() {
    const { parts, settings } = this;
    const stages = settings.stages.map((_, stage) => () => this.goToStage(stage));
    const [back, forward] = [-1, 1].map((way) => () => this.pauseAt(this.step + way));
    const [heads, tails] = ["H", "T"].map((side) => () => this.type(this.flips + side));
    const undo = () => this.type(this.flips.slice(0, -1));
    const start = () => this.pauseAt(0);
    const play = () => (this.playing ? this.pauseAt(this.step) : this.play());
    const keys = new Map([
      ...settings.stages.map((stage, at) => [stage[0].toLowerCase(), stages[at]]),
      ...Object.entries({ arrowleft: back, arrowright: forward, " ": play, s: start }),
    ]);
    const typingKeys = new Map(Object.entries({ h: heads, 1: heads, t: tails, 0: tails, backspace: undo }));
    listenForKeys(this.root, (key) => keys.get(key) ?? (this.typed && typingKeys.get(key)));
    listenForPresses([
      ...stages.map((action, at) => [parts.steps.children[at], action]),
      ...Object.entries({ back, forward, start, play, undo, H: heads, T: tails }).map(([name, action]) => [parts[name], action]),
    ]);
    parts.clear.onclick = () => confirm("Clear the flips typed here?") && this.type("");
    parts.slider.oninput = () => this.pauseAt(this.perFlip * parts.slider.valueAsNumber - 1, { dragging: true });
    // A field that kept the focus would take the keys.
    parts.slider.onpointerup = () => parts.slider.blur();
  }

  // `given` is null where the visitor types the flips. A new stamp means new settings.
  configure(stamp, given, about) {
    Object.assign(this, { typed: given === null, about });
    this.parts.typing.hidden = !this.typed;
    this.root.classList.toggle("is-typed", this.typed);
    if (stamp === this.stamp) return this.redraw(); // The theme may have changed.
    if (!input.tabbing && !dialogIsOpen()) document.activeElement.blur();
    this.stamp = stamp;
    this.follow(given ?? store.read(this.settings.name));
  }

  // The same flips stay at the same step, so that two settings can be compared there.
  follow(flips, step = flips === this.flips ? this.step : Infinity) {
    Object.assign(this, { flips, charts: null, frames: new Map() });
    this.pauseAt(step);
  }

  type(flips) {
    if (flips.length > this.settings.maxFlips) return setText(this.parts.message, `This page follows up to ${this.settings.maxFlips} flips.`);
    store.write(this.settings.name, flips);
    this.follow(flips, flips.length > this.flips.length ? this.lastStep + 1 : Infinity);
  }

  // The next step of this kind. A sequence that cannot grow starts again after its end.
  goToStage(stage) {
    const next = this.step + 1 + ((stage + this.perFlip - ((this.step + 1) % this.perFlip)) % this.perFlip);
    this.pauseAt(next > this.lastStep && !this.typed ? stage : next);
  }

  pauseAt(step, { dragging = false } = {}) {
    clearInterval(this.playing);
    Object.assign(this, { playing: null, dragging, drawn: this.playing ? null : this.drawn });
    this.goTo(step);
  }

  // A frame for each flip, as it stands after resampling. It waits for one that has not come.
  play() {
    if (this.step >= this.lastStep - 1) this.step = 0;
    this.dragging = false;
    this.playing = setInterval(() => {
      if (!this.root.isConnected || this.step >= this.lastStep - 1) this.pauseAt(Infinity);
      else if (this.frames.has(this.step)) this.goTo(this.step + this.perFlip);
    }, PLAY_MS);
    this.goTo(this.step - (this.step % this.perFlip) + this.perFlip - 1);
  }

  goTo(step) {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    this.draw();
    this.askAhead();
  }

  lacking(ahead = STEPS_AHEAD) {
    const stride = this.playing ? this.perFlip : 1;
    const near = Array.from({ length: ahead + 2 }, (_, at) => this.step + stride * (at - 1));
    const steps = this.charts && !(this.dragging && !this.frames.has(this.step)) ? near : [this.step];
    return steps.filter((step) => step >= 0 && step <= this.lastStep && !this.frames.has(step));
  }

  // Frames for later wait until this one is painted, which Streamlit's own work would delay.
  askAhead() {
    clearTimeout(this.askTimer);
    if (!this.frames.has(this.step)) this.link.sync();
    else if (this.lacking(STEPS_AHEAD / 2).length) this.askTimer = setTimeout(() => this.link.sync(), 40);
  }

  receive(reply, request) {
    setText(this.parts.message, reply.error ?? "");
    if (!reply.frames || request.stamp !== this.stamp || request.flips !== this.flips) return;
    if (this.frames.size > KEPT_FRAMES) this.frames = new Map([...this.frames].slice(-KEPT_FRAMES / 2));
    for (const [step, frame] of reply.frames) this.frames.set(step, frame);
    this.charts ??= reply.charts;
    // While a finger drags on, the frame that it has passed is better than none.
    this.draw(this.frames.get(this.step) ?? (this.dragging && reply.frames[0]?.[1]));
    this.askAhead();
  }

  // Only if the room or the colours have changed.
  redraw() {
    const look = JSON.stringify([this.font, this.root.clientWidth, this.parts.cloud.clientHeight]);
    if (look === this.look) return;
    Object.assign(this, { look, drawn: null, drawnCharts: null });
    this.draw();
  }

  get font() {
    const { color, fontFamily, fontSize } = getComputedStyle(this.root);
    return { color, family: fontFamily, size: 0.92 * parseFloat(fontSize) };
  }

  draw(frame = this.frames.get(this.step)) {
    const { parts, root, charts, step } = this;
    this.drawPlace();
    // The opening words need no frame, which may come only after Plotly has held up the browser.
    if (this.playing) setText(parts.sentence, this.about);
    else if (this.ended) parts.sentence.replaceChildren(this.about, " ", element("b", "", "Press Play."));
    if (!frame || !charts || frame === this.drawn) return;
    if (!this.playing && !this.ended) parts.sentence.replaceChildren(element("b", "", `${frame.stage}. `), frame.sentence);
    parts.classes.querySelectorAll("b").forEach((share, at) => setText(share, frame.classes[at]));
    // The page fetches Plotly for a chart of Streamlit's, which may still be on its way.
    if (!window.Plotly) return void setTimeout(() => root.isConnected && this.draw(), 50);
    this.plot(parts.cloud, { data: frame.data, layout: charts.cloud });
    if (charts !== this.drawnCharts) {
      this.plot(parts.timeline, charts.timeline);
      parts.othersBox.hidden = !charts.others;
      parts.othersBox.style.setProperty("--rows", charts.others?.layout.annotations.length ?? 0);
      // Below the fold, so it can wait for the paint.
      if (charts.others) setTimeout(() => this.charts === charts && this.plot(parts.others, charts.others), 60);
    }
    Object.assign(this, { drawn: frame, drawnCharts: charts });
    Object.assign(root.dataset, { step, stamp: this.stamp });
  }

  drawPlace() {
    const { parts, root, step, flips } = this;
    const [flip, stage] = [Math.floor(step / this.perFlip) + 1, step % this.perFlip];
    const seen = stage ? flip : flip - 1;
    const recent = (flips.slice(0, seen) + (stage || this.ended ? "" : "?")).slice(-RECENT_FLIPS);
    parts.recent.replaceChildren(...[...recent].map((side) => element("span", side, side)));
    setText(parts.count, this.ended ? `After flip ${seen}` : `Flip ${flip}`);
    [...parts.steps.children].forEach((button, at) => button.setAttribute("aria-pressed", at === stage && !this.playing && !this.ended));
    setText(parts.playLabel, this.playing ? "Pause" : "Play");
    parts.sentence.ariaLive = this.playing || this.dragging ? "off" : "polite";
    parts.undo.disabled = parts.clear.disabled = parts.play.disabled = !flips;
    if (this.charts) {
      Object.assign(parts.slider, { max: this.charts.span, value: seen });
      for (const future of root.querySelectorAll(".future")) future.style.setProperty("--along", seen / this.charts.span);
    }
    root.dataset.flips = flips;
  }

  // Plotly writes into what it is given, so it gets a copy. The dots grow with their chart.
  plot(node, figure) {
    const { data, layout } = structuredClone(figure);
    const { clientWidth: width, clientHeight: height } = node;
    for (const { marker } of data) if (marker?.sizeref) marker.sizeref *= USUAL_PIXELS / Math.sqrt(width * height);
    Plotly.react(node, data, { ...layout, font: this.font, width, height }, PLOT_CONFIG);
  }
}

export default function ({ data: [settings, ...shown], parentElement }) {
  viewOf(parentElement, Stage, settings).configure(...shown);
}
