// Drag, pinch, wheel and tap, with a mouse or with fingers.
/** @import {Point} from "./types.js" */

/**
 * A drag of something in the picture.
 * @typedef {object} Drag
 * @property {(pixel: Point) => void} move
 * @property {(isKept: boolean) => void} end A second finger, or the browser, can call it off.
 */

/**
 * @typedef {object} GestureHandlers
 * @property {(pixel: Point) => Drag | null} seize Asked at each press. Without a drag, moving pans.
 * @property {(shift: Point) => void} pan
 * @property {(factor: number, pixel: Point, shift: Point) => void} zoom A pinch also moves.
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
  /** @type {Drag | null} */
  let drag = null;

  /** @param {boolean} isKept */
  function endDrag(isKept) {
    drag?.end(isKept);
    drag = null;
  }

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
    if (isDragging) endDrag(false);
    else drag = handlers.seize(pixelOf(event));
  });
  surface.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pixelOf(event);
    if (!from || (!isDragging && Math.hypot(to.x - from.x, to.y - from.y) < TAP_SLACK)) return;
    isDragging = true;
    const before = grip(pointers);
    pointers.set(event.pointerId, to);
    const after = grip(pointers);
    const shift = { x: after.x - before.x, y: after.y - before.y };
    if (before.span > 0 && after.span > 0) handlers.zoom(after.span / before.span, after, shift);
    else if (drag) drag.move(to);
    else handlers.pan(shift);
  });
  surface.addEventListener("pointerup", (event) => {
    if (!pointers.delete(event.pointerId)) return;
    endDrag(isDragging);
    if (!isDragging) handlers.tap(pixelOf(event));
  });
  surface.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    endDrag(false);
  });
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
      // A pinch on a touchpad arrives as a wheel with the control key, in much smaller steps.
      handlers.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), pixelOf(event), { x: 0, y: 0 });
    },
    { passive: false },
  );
}
