// A slider that a finger can scroll the page over.

/** In pixels: how far a finger moves along a slider before it is taken to mean the slider. */
const SLIDE_SLACK = 8;

/**
 * A browser moves a slider as soon as it is touched, before it knows that the touch is a swipe to scroll. So a touch
 * counts only once it has moved along the slider, or has ended as a tap.
 * @param {HTMLInputElement} slider
 * @param {(value: number) => void} onSlide
 */
export function watchSlider(slider, onSlide) {
  /** @type {{x: number, before: number, value?: number} | null} */
  let undecided = null;
  function decide() {
    if (undecided?.value !== undefined) onSlide(undecided.value);
    undecided = null;
  }
  slider.addEventListener("pointerdown", ({ pointerType, clientX }) => {
    undecided = pointerType === "touch" ? { x: clientX, before: slider.valueAsNumber } : null;
  });
  slider.addEventListener("pointermove", ({ clientX }) => {
    if (undecided && Math.abs(clientX - undecided.x) > SLIDE_SLACK) decide();
  });
  slider.addEventListener("pointerup", decide);
  slider.addEventListener("pointercancel", () => {
    if (undecided) slider.valueAsNumber = undecided.before;
    undecided = null;
  });
  slider.addEventListener("input", () => {
    if (undecided) undecided.value = slider.valueAsNumber;
    else onSlide(slider.valueAsNumber);
  });
}
