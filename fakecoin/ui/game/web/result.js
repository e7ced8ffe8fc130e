const CONFETTI = 60;

// Draws report.game.Result. Each tell is a button that marks its flips.
function drawResult(panel, result, markedTell, onTell) {
  const facts = result.facts.map((fact) => element("li", "", fact));
  const summary = element("div", "verdict", element("h2", "", result.title), element("p", "", result.meaning));
  const tells = result.tells.map((tell, index) => {
    const button = element("button", "tell", element("b", "", `${tell.sentence}.`), " ", element("span", "", `A coin: ${tell.coin}.`));
    button.setAttribute("aria-pressed", index === markedTell);
    button.onclick = () => onTell(index);
    return button;
  });
  const heading = element("h3", "", result.tells_title);
  panel.replaceChildren(summary, element("ul", "facts", ...facts), element("div", "tells", heading, ...tells, element("p", "quiet", result.tells_note)));
}

function throwConfetti(layer) {
  const pieces = Array.from({ length: CONFETTI }, () => {
    const side = Math.random() < 0.5 ? "H" : "T";
    const coin = element("i", side, side);
    coin.style.cssText = `left: ${100 * Math.random()}%; animation-delay: ${0.8 * Math.random()}s; --spin: ${1440 * Math.random() - 720}deg`;
    coin.onanimationend = () => coin.remove();
    return coin;
  });
  layer.replaceChildren(...pieces);
}

// A row of buttons of which one is pressed. Returns the function that shows which.
function choice(group, options, onChoose) {
  const buttons = options.map(([value, label]) => {
    const button = element("button", "", label);
    button.onclick = () => onChoose(value);
    return button;
  });
  group.replaceChildren(...buttons);
  return (chosen) => buttons.forEach((button, index) => button.setAttribute("aria-pressed", options[index][0] === chosen));
}
