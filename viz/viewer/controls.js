// Connects buttons, keys and gestures to the viewer.
/** @import {Colouring} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
import { pickBody } from "./bodies.js";
import { element } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { clamp } from "./numbers.js";

/** @type {Colouring[]} */
const COLOURINGS = ["own", "speed", "size"];
const ZOOM_STEP = 1.5;

/**
 * What can be done, by the id of the button that does it, if there is one.
 * @param {Viewer} viewer
 * @returns {Record<string, () => void>}
 */
function makeActions(viewer) {
  const { camera } = viewer.stage;
  const speeds = element("speed", HTMLSelectElement);
  /** @param {number} steps */
  function shiftSpeed(steps) {
    speeds.selectedIndex = clamp(speeds.selectedIndex + steps, 0, speeds.length - 1);
    viewer.playhead.speed = Number(speeds.value);
  }
  speeds.addEventListener("change", () => shiftSpeed(0));
  const help = element("help-dialog", HTMLDialogElement);
  return {
    play: () => viewer.playhead.toggle(),
    back: () => viewer.seek(viewer.playhead.index - 1),
    forward: () => viewer.seek(viewer.playhead.index + 1),
    "leap-back": () => viewer.seek(viewer.playhead.index - 10),
    "leap-forward": () => viewer.seek(viewer.playhead.index + 10),
    start: () => viewer.seek(0),
    end: () => viewer.seek(viewer.frameCount - 1),
    slower: () => shiftSpeed(-1),
    faster: () => shiftSpeed(1),
    "zoom-in": () => camera.zoom(ZOOM_STEP),
    "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
    fit: () => {
      camera.isFitted = true;
      viewer.change({ follow: false });
    },
    "next-colouring": () =>
      viewer.change({ colouring: COLOURINGS[(COLOURINGS.indexOf(viewer.display.colouring) + 1) % 3] }),
    ...Object.fromEntries(COLOURINGS.map((colouring) => [`colour-${colouring}`, () => viewer.change({ colouring })])),
    arrows: () => viewer.change({ arrows: !viewer.display.arrows }),
    trails: () => viewer.change({ trails: !viewer.display.trails }),
    centre: () => viewer.change({ centre: !viewer.display.centre }),
    follow: () => viewer.change({ follow: !viewer.display.follow }),
    deselect: () => viewer.change({ selected: null, follow: false }),
    help: () => (help.open ? help.close() : help.showModal()),
  };
}

/** @type {Record<string, string | undefined>} */
const KEY_ACTIONS = {
  " ": "play",
  arrowleft: "back",
  arrowright: "forward",
  home: "start",
  end: "end",
  "[": "slower",
  "]": "faster",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  c: "next-colouring",
  v: "arrows",
  t: "trails",
  m: "centre",
  f: "follow",
  escape: "deselect",
  "?": "help",
};

/** @param {KeyboardEvent} event */
function actionOfKey(event) {
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
  // Someone who has tabbed to a control expects the space bar to work that control.
  const isForControl =
    event.key === " " && event.target instanceof Element && event.target.matches("button, summary, select");
  const isForDialog = event.key === "Escape" && element("help-dialog", HTMLDialogElement).open;
  if (isShortcut || isForControl || isForDialog) return undefined;
  const action = KEY_ACTIONS[event.key.toLowerCase()];
  return event.shiftKey && event.key.startsWith("Arrow") && action ? `leap-${action}` : action;
}

/** @param {Viewer} viewer */
function connectStage(viewer) {
  const { camera, surface } = viewer.stage;
  watchGestures(surface, {
    pan(shift) {
      camera.pan(shift);
      viewer.update();
    },
    zoom(factor, pixel) {
      camera.zoom(factor, pixel);
      viewer.update();
    },
    tap(pixel) {
      if (viewer.run) viewer.change({ selected: pickBody(viewer.run.frame, camera, pixel), follow: false });
    },
  });
}

/** @param {Viewer} viewer */
export function connectControls(viewer) {
  const actions = makeActions(viewer);
  /** @param {string} name */
  function act(name) {
    actions[name]();
    viewer.update();
  }
  for (const name of Object.keys(actions)) document.getElementById(name)?.addEventListener("click", () => act(name));
  document.addEventListener("keydown", (event) => {
    const name = actionOfKey(event);
    if (!name) return;
    event.preventDefault();
    act(name);
  });
  // After a click with a pointer, the space bar goes back to playing and pausing.
  document.addEventListener("click", ({ detail, target }) => {
    const control = target instanceof Element ? target.closest("button, summary") : null;
    if (detail > 0 && control instanceof HTMLElement) control.blur();
  });
  const scrubber = element("scrubber", HTMLInputElement);
  scrubber.addEventListener("input", () => viewer.seek(scrubber.valueAsNumber));
  element("speeds", HTMLElement).addEventListener("toggle", () => viewer.change({}));
  connectStage(viewer);
}
