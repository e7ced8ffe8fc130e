const MAX_CURVE_POINTS = 300;

function drawScale(parts, scale) {
  setText(parts.goal, scale.goal);
  setText(parts.caption, scale.caption);
  const guides = scale.guides.map(([height, label]) => {
    const guide = element("div", "guide", element("span", "", label));
    guide.style.bottom = `${100 * height}%`;
    return guide;
  });
  const label = element("div", "guide label", element("span", "", scale.label));
  label.style.bottom = `${100 * scale.line[0]}%`;
  parts.guides.replaceChildren(label, ...guides);
  const points = scale.line.map((height, at) => `${(1000 * at) / (scale.line.length - 1)},${1000 - 1000 * height}`).join(" ");
  const edge = scale.danger_above ? 0 : 1000;
  parts.redLine.setAttribute("points", points);
  parts.danger.setAttribute("points", `0,${edge} ${points} 1000,${edge}`);
}

// Draws frames[0..last] on an axis of `span` flips.
function drawCurve(parts, frames, last, span) {
  const point = (at) => `${((1000 * at) / span).toFixed(1)},${(1000 - 1000 * frames[at].height).toFixed(0)}`;
  const place = (node, at) => {
    node.style.left = `${(100 * at) / span}%`;
    node.style.bottom = `${100 * frames[at].height}%`;
  };
  const points = [];
  for (let at = 0; at < last; at += Math.ceil(span / MAX_CURVE_POINTS)) points.push(point(at));
  parts.line.setAttribute("points", [...points, point(last)].join(" "));
  place(parts.now, last);
  const { caughtAt } = frames[last];
  parts.caughtMark.hidden = !caughtAt;
  if (caughtAt) place(parts.caughtMark, caughtAt);
}
