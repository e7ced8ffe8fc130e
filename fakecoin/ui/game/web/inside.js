const CLOUD_PIXELS = 360;

// Draws report.inside.drawable.
function drawInside(panel, inside) {
  if (!inside) {
    const note = "There is nothing to see inside. Play against one of the filters, and this shows what it believes.";
    return panel.replaceChildren(element("p", "quiet", note));
  }
  const column = (title, ...rows) => element("div", "", element("h3", "", title), ...rows);
  const classes = inside.classes.map(([label, weight, text]) => barRow(label, text, 0, weight));
  const gauges = inside.gauges.map(({ label, text, value, coin, low, high }) => {
    const along = (x) => Math.min(1, Math.max(0, (x - low) / (high - low)));
    return barRow(label, text, along(coin), along(value));
  });
  panel.replaceChildren(column("Who it thinks you are", ...classes), column("Your habits against a coin's", ...gauges));
  if (inside.cloud) panel.append(column("Its faker particles", cloudOf(inside.cloud, getComputedStyle(panel))));
}

function barRow(label, text, from, to) {
  const bar = element("i");
  bar.style.left = `${100 * Math.min(from, to)}%`;
  bar.style.width = `${100 * Math.abs(to - from)}%`;
  const track = element("div", from ? "track centred" : "track", bar);
  track.style.setProperty("--coin", `${100 * from}%`);
  return element("div", "bar-row", element("span", "", label), element("b", "", text), track);
}

function cloudOf({ x_label, y_label, points }, style) {
  const canvas = Object.assign(element("canvas"), { width: CLOUD_PIXELS, height: CLOUD_PIXELS });
  const pen = canvas.getContext("2d");
  pen.globalAlpha = 0.45;
  pen.fillStyle = style.color;
  pen.fillRect(CLOUD_PIXELS / 2, 0, 1, CLOUD_PIXELS);
  pen.fillRect(0, CLOUD_PIXELS / 2, CLOUD_PIXELS, 1);
  pen.fillStyle = style.getPropertyValue("--st-primary-color");
  for (const [x, y] of points) {
    pen.beginPath();
    pen.arc(x * CLOUD_PIXELS, (1 - y) * CLOUD_PIXELS, 5, 0, 2 * Math.PI);
    pen.fill();
  }
  return element("div", "cloud", element("small", "y-label", y_label), canvas, element("small", "x-label", x_label));
}
