// The text is always shown too: browsers allow the clipboard only on HTTPS and localhost.
function share(parts, text, query, onCopied) {
  // Community Cloud shows the app in a frame, whose address ends in ~/+/.
  const link = location.origin + location.pathname.replace(/~\/\+\/$/, "") + query;
  const { shareText } = parts;
  shareText.hidden = false;
  shareText.value = `${text}\n${link}`;
  shareText.onfocus = () => shareText.select();
  const copying = navigator.clipboard?.writeText(shareText.value) ?? Promise.reject();
  copying.then(onCopied, () => shareText.focus());
}

// One sequence a line, as `fakecoin score` and the compare page read it.
function downloadFlips(flips) {
  saveFile("fakecoin-game.txt", `${flips}\n`, "text/plain");
}
