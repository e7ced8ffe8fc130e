// Draws report.inside.drawable.
function drawInside(panel, inside) {
  if (!inside) {
    const note = "There is nothing to see inside. Play against one of the filters, and this shows what it believes.";
    return panel.replaceChildren(element("p", "quiet", note));
  }
  const column = (title, ...rows) => element("div", "", element("h3", "", title), ...rows);
  const classes = inside.classes.map(([label, weight, text, colour]) => barRow(label, text, 0, weight, colour));
  const gauges = inside.gauges.map(({ label, text, value, coin, low, high }) => {
    const along = (x) => Math.min(1, Math.max(0, (x - low) / (high - low)));
    return barRow(label, text, along(coin), along(value));
  });
  panel.replaceChildren(column("Who it thinks you are", ...classes), column("Your habits against a coin's", ...gauges));
}

function barRow(label, text, from, to, colour) {
  const bar = element("i");
  bar.style.background = colour;
  bar.style.left = `${100 * Math.min(from, to)}%`;
  bar.style.width = `${100 * Math.abs(to - from)}%`;
  const track = element("div", from ? "track centred" : "track", bar);
  track.style.setProperty("--coin", `${100 * from}%`);
  return element("div", "bar-row", element("span", "", label), element("b", "", text), track);
}

// On a canvas, since the game does not wait for Plotly. A dot is [x, y, area].
function drawCloud({ cloud, dots, across, up }, { axes, classes }) {
  [across, up].forEach((axis, at) => axis.replaceChildren(...axes[at].map((text) => element("span", "", text))));
  const [width, height] = [dots.clientWidth, dots.clientHeight].map((length) => length * devicePixelRatio);
  const pen = Object.assign(dots, { width, height }).getContext("2d");
  pen.globalAlpha = 0.35;
  pen.fillStyle = getComputedStyle(cloud).color;
  pen.fillRect(width / 2, 0, devicePixelRatio, height);
  pen.fillRect(0, height / 2, width, devicePixelRatio);
  pen.globalAlpha = 0.65;
  // The classes take turns, so neither is drawn over the other.
  for (const at of classes[0][1].keys()) {
    for (const [colour, { [at]: [x, y, area] }] of classes) {
      pen.fillStyle = colour;
      pen.beginPath();
      pen.arc((x * width) / 100, ((100 - y) * height) / 100, (height / 1000) * Math.sqrt(area), 0, 2 * Math.PI);
      pen.fill();
    }
  }
}
