// Draws game.result.Result. Each tell is a button that marks its flips.
function drawResult(panel, result, markedTell, onTell) {
  const facts = result.facts.map((fact) => element("li", "", fact));
  const summary = element("div", "verdict", element("h2", "", result.title), element("p", "", result.meaning));
  const tells = result.tells.map((tell, index) => {
    const button = element("button", "tell", element("b", "", `${tell.sentence}.`), " ", element("span", "", `A coin: ${tell.coin}.`));
    button.setAttribute("aria-pressed", index === markedTell);
    button.onclick = () => onTell(index);
    return button;
  });
  const heading = element("h3", "", tells.length ? "Your tells" : "No tells");
  panel.replaceChildren(summary, element("ul", "facts", ...facts), element("div", "tells", heading, ...tells, element("p", "quiet", result.tells_note)));
}

function drawRounds(panel, rounds, onOpen) {
  panel.hidden = !rounds.length;
  const rows = rounds.map(({ code, summary }) => {
    const button = element("button", "", summary);
    button.onclick = () => onOpen(code);
    return element("li", "", button);
  });
  const list = Object.assign(element("ol", "", ...rows), { reversed: true });
  panel.replaceChildren(element("h3", "", "Your rounds"), list);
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
