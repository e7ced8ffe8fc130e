// Sets --fit, on a projected page, to the largest size at which all of the page is on the screen.
// The style sheets derive from it the type of a slide's names, and the height of a lesson's chart.
if (!window.fakecoinFits) {
  window.fakecoinFits = true;
  const SMALLEST_PX = 9;
  let isDue = false;

  const fit = () => {
    isDue = false;
    const page = document.querySelector("[data-testid=stMainBlockContainer]");
    const part = document.querySelector(".class-fit, .st-key-fit, .st-key-screen");
    if (!part) return;
    const sizeAt = (size) => {
      part.style.setProperty("--fit", `${size}px`);
      return [page.offsetHeight, part.scrollWidth];
    };
    const [leastHeight, leastWidth] = sizeAt(SMALLEST_PX);
    let [low, high] = [SMALLEST_PX, innerHeight / 18];
    while (high - low > 0.25) {
      const middle = (low + high) / 2;
      const [height, width] = sizeAt(middle);
      const fits = height <= Math.max(innerHeight, leastHeight) && width <= leastWidth;
      [low, high] = fits ? [middle, high] : [low, middle];
    }
    sizeAt(low);
  };

  const fitSoon = () => {
    if (!isDue) requestAnimationFrame(fit);
    isDue = true;
  };
  new MutationObserver(fitSoon).observe(document.body, { childList: true, subtree: true, characterData: true });
  addEventListener("resize", fitSoon);
  document.fonts.addEventListener("loadingdone", fitSoon);
  fitSoon();
}
