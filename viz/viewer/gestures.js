// Drag, pinch, wheel and tap, with a mouse or with fingers.
/** @import {Point} from "./types.js" */

/**
 * @typedef {object} GestureHandlers
 * @property {(shift: Point) => void} pan
 * @property {(factor: number, pixel: Point) => void} zoom
 * @property {(pixel: Point) => void} tap
 */

/** In pixels: a press that moves less is a tap. */
const TAP_SLACK = 5;

/** @param {Map<number, Point>} pointers */
function grip(pointers) {
  const [a, b = a] = [...pointers.values()];
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, span: Math.hypot(a.x - b.x, a.y - b.y) };
}

/**
 * @param {HTMLElement} surface
 * @param {GestureHandlers} handlers
 */
export function watchGestures(surface, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let isDragging = false;

  /** @param {MouseEvent} event */
  function pixelOf(event) {
    const box = surface.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    isDragging = pointers.size > 1;
  });
  surface.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pixelOf(event);
    if (!from || (!isDragging && Math.hypot(to.x - from.x, to.y - from.y) < TAP_SLACK)) return;
    isDragging = true;
    const before = grip(pointers);
    pointers.set(event.pointerId, to);
    const after = grip(pointers);
    handlers.pan({ x: after.x - before.x, y: after.y - before.y });
    if (before.span > 0 && after.span > 0) handlers.zoom(after.span / before.span, after);
  });
  surface.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !isDragging) handlers.tap(pixelOf(event));
  });
  surface.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      // A pinch on a touchpad arrives as a wheel with the control key, in much smaller steps.
      handlers.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), pixelOf(event));
    },
    { passive: false },
  );
}
