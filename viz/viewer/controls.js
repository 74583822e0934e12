// Connects buttons, keys and gestures to the viewer.
/** @import {Colouring, Point} from "./types.js" */
/** @import {Drag} from "./gestures.js" */
/** @import {Viewer} from "./viewer.js" */
import { centreOf, nearestBody, pickBody } from "./bodies.js";
import { element } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { clamp } from "./numbers.js";
import { rowOf } from "./recording.js";
import { watchSlider } from "./slider.js";

/**
 * What a page adds to the controls, or puts in their place.
 * @typedef {object} Extras
 * @property {Record<string, () => void>} [actions] By the id of the button that does it, if there is one.
 * @property {Record<string, string>} [keys] As in KEY_ACTIONS.
 * @property {(pixel: Point) => Drag | null} [seize] Takes a drag that would otherwise pan.
 * @property {(pixel: Point) => boolean} [tap] Takes a tap that would otherwise select.
 */

/** @type {Colouring[]} */
const COLOURINGS = ["own", "speed", "size"];
const ZOOM_STEP = 1.5;
/** In pixels. */
const PAN_STEP = 60;

/**
 * @param {Viewer} viewer
 * @param {Point} shift In pixels.
 */
function panView(viewer, shift) {
  viewer.stage.camera.pan(shift);
  if (viewer.display.follow) viewer.change({ follow: false });
  else viewer.update();
}

/**
 * Goes through the bodies in order of id, from the one nearest to the middle, and keeps the selected one in view.
 * @param {Viewer} viewer
 * @param {number} steps
 */
function selectNext(viewer, steps) {
  if (!viewer.shot?.frame.setting.count) return;
  const { frame, camera } = viewer.shot;
  const { count, ids } = frame.setting;
  const selected = rowOf(frame.setting, viewer.display.selected);
  const row = selected < 0 ? nearestBody(frame, camera.centre).row : (selected + steps + count) % count;
  const centre = centreOf(frame, row);
  const [x, y] = [camera.screenX(centre.x), camera.screenY(centre.y)];
  if (!camera.sees(x, y, 0)) camera.pan({ x: camera.width / 2 - x, y: camera.height / 2 - y });
  viewer.change({ selected: ids[row] });
}

/**
 * @param {Viewer} viewer
 * @returns {Record<string, () => void>}
 */
function playbackActions(viewer) {
  const speeds = element("speed", HTMLSelectElement);
  /** @param {number} steps */
  function shiftSpeed(steps) {
    speeds.selectedIndex = clamp(speeds.selectedIndex + steps, 0, speeds.length - 1);
    viewer.change({ speed: Number(speeds.value) });
  }
  speeds.addEventListener("change", () => shiftSpeed(0));
  return {
    play: () => viewer.reel?.toggle(),
    back: () => viewer.reel?.step(-1),
    forward: () => viewer.reel?.step(1),
    "leap-back": () => viewer.reel?.step(-10),
    "leap-forward": () => viewer.reel?.step(10),
    start: () => viewer.reel?.seek(0),
    end: () => viewer.reel?.seek(viewer.reel.clock.length),
    slower: () => shiftSpeed(-1),
    faster: () => shiftSpeed(1),
    loop: () => viewer.change({ loop: !viewer.display.loop }),
  };
}

/**
 * @param {Viewer} viewer
 * @returns {Record<string, () => void>}
 */
function viewActions(viewer) {
  const { camera } = viewer.stage;
  const help = element("help-dialog", HTMLDialogElement);
  return {
    "zoom-in": () => camera.zoom(ZOOM_STEP),
    "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
    "pan-up": () => panView(viewer, { x: 0, y: PAN_STEP }),
    "pan-left": () => panView(viewer, { x: PAN_STEP, y: 0 }),
    "pan-down": () => panView(viewer, { x: 0, y: -PAN_STEP }),
    "pan-right": () => panView(viewer, { x: -PAN_STEP, y: 0 }),
    fit: () => {
      camera.isFitted = true;
      viewer.change({ follow: false });
    },
    "next-colouring": () =>
      viewer.change({ colouring: COLOURINGS[(COLOURINGS.indexOf(viewer.display.colouring) + 1) % 3] }),
    ...Object.fromEntries(COLOURINGS.map((colouring) => [`colour-${colouring}`, () => viewer.change({ colouring })])),
    arrows: () => viewer.change({ arrows: !viewer.display.arrows }),
    trails: () => viewer.change({ trails: !viewer.display.trails }),
    chains: () => viewer.change({ chains: !viewer.display.chains }),
    centre: () => viewer.change({ centre: !viewer.display.centre }),
    follow: () => viewer.change({ follow: !viewer.display.follow }),
    "next-body": () => selectNext(viewer, 1),
    "previous-body": () => selectNext(viewer, -1),
    deselect: () => viewer.change({ selected: null, follow: false }),
    help: () => (help.open ? help.close() : help.showModal()),
  };
}

/** @type {Record<string, string | undefined>} */
const KEY_ACTIONS = {
  " ": "play",
  arrowleft: "back",
  arrowright: "forward",
  "shift+arrowleft": "leap-back",
  "shift+arrowright": "leap-forward",
  home: "start",
  end: "end",
  "[": "slower",
  "]": "faster",
  l: "loop",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  w: "pan-up",
  a: "pan-left",
  s: "pan-down",
  d: "pan-right",
  c: "next-colouring",
  v: "arrows",
  t: "trails",
  k: "chains",
  m: "centre",
  n: "next-body",
  "shift+n": "previous-body",
  f: "follow",
  escape: "deselect",
  "?": "help",
};

/**
 * Whether the element that has the focus needs this key itself.
 * @param {KeyboardEvent} event
 */
function isKeyTaken({ key, target }) {
  if (key === "Escape" && element("help-dialog", HTMLDialogElement).open) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("textarea, input[type=text]")) return true;
  if (target.matches("aside input")) return /^(Arrow|Home|End)/.test(key);
  return key === " " && target.matches("button, summary");
}

/**
 * @param {KeyboardEvent} event
 * @param {Record<string, string | undefined>} keys
 */
function actionOfKey(event, keys) {
  const isAltGraph = event.getModifierState("AltGraph");
  if (isKeyTaken(event) || (event.altKey && !isAltGraph)) return undefined;
  const prefix = event.metaKey || (event.ctrlKey && !isAltGraph) ? "control+" : "";
  const key = event.key.toLowerCase();
  return (event.shiftKey && keys[`${prefix}shift+${key}`]) || keys[prefix + key];
}

/**
 * @param {Viewer} viewer
 * @param {Extras} extras
 */
function connectStage(viewer, { seize, tap }) {
  const { camera, surface } = viewer.stage;
  watchGestures(surface, {
    seize: (pixel) => seize?.(pixel) ?? null,
    pan: (shift) => panView(viewer, shift),
    zoom(factor, pixel, shift) {
      camera.pan(shift);
      camera.zoom(factor, pixel);
      viewer.update();
    },
    tap(pixel) {
      if (!viewer.shot || tap?.(pixel)) return;
      viewer.change({ selected: pickBody(viewer.shot.frame, camera, pixel), follow: false });
    },
  });
}

/**
 * @param {Viewer} viewer
 * @param {Extras} extras
 */
export function connectControls(viewer, extras = {}) {
  const actions = { ...playbackActions(viewer), ...viewActions(viewer), ...extras.actions };
  const keys = { ...KEY_ACTIONS, ...extras.keys };
  /** @param {string} name */
  function act(name) {
    actions[name]();
    viewer.update();
  }
  for (const name of Object.keys(actions)) document.getElementById(name)?.addEventListener("click", () => act(name));
  document.addEventListener("keydown", (event) => {
    const name = actionOfKey(event, keys);
    if (!name) return;
    event.preventDefault();
    act(name);
  });
  // After a click with a pointer, the space bar goes back to playing and pausing.
  document.addEventListener("click", ({ detail, target }) => {
    const control = target instanceof Element ? target.closest("button, summary") : null;
    if (detail > 0 && control instanceof HTMLElement) control.blur();
  });
  watchSlider(element("scrubber", HTMLInputElement), (place) => viewer.steer((reel) => reel.seek(place)));
  element("speeds", HTMLElement).addEventListener("toggle", () => viewer.change({}));
  connectStage(viewer, extras);
}
