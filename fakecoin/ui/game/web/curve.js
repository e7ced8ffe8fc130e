const MAX_CURVE_POINTS = 300;

function drawScale(parts, scale) {
  setText(parts.goal, scale.goal);
  setText(parts.caption, scale.caption);
  const guides = scale.guides.map(([height, label]) => {
    const guide = element("div", "guide", element("span", "", label));
    guide.style.bottom = `${100 * height}%`;
    return guide;
  });
  parts.guides.replaceChildren(...guides);
  const line = 100 * scale.guides[0][0];
  parts.danger.style.inset = scale.danger_above ? `0 0 ${line}% 0` : `${100 - line}% 0 0 0`;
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
