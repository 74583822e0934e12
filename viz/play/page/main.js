// Starts a page in which a scene runs live.
/** @import {Shot} from "../../viewer/stage.js" */
/** @import {Live} from "./live.js" */
import { BodyTable } from "../../viewer/body_table.js";
import { connectControls } from "../../viewer/controls.js";
import { element, setText } from "../../viewer/dom.js";
import { connectFiles, openRunFile } from "../../viewer/files.js";
import { showFailure } from "../../viewer/notice.js";
import { formatNumber } from "../../viewer/numbers.js";
import { MOST_TABLE_ROWS } from "../../viewer/panel.js";
import { rowOf } from "../../viewer/recording.js";
import { startViewer } from "../../viewer/start.js";
import { openingComment } from "./editor.js";
import { removeBody } from "./edits.js";
import { Fields } from "./fields.js";
import { copyLink, downloadTable, linkedScene, linkScene, saveScene } from "./keeping.js";
import { Lab } from "./lab.js";
import { paintCollision, paintHandles, paintSketch } from "./sketch.js";
import { Tools, TOOLS } from "./tools.js";

/** @typedef {{name: string, text: string}} Source */

/** In milliseconds: how long after the last change a text is loaded, or put in the address. */
const TYPING_PAUSE = 500;
/** The command's limit. */
const MOST_SCENE_BYTES = 64 * 2 ** 20;

const LIVE_KEYS = {
  ...Object.fromEntries(TOOLS.map((tool, index) => [index + 1, `tool-${tool}`])),
  h: "next-collision",
  b: "add-ball",
  e: "show-editor",
  delete: "remove",
  backspace: "remove",
  "control+z": "undo",
  "control+shift+z": "redo",
  "control+y": "redo",
};

/**
 * @param {Lab} lab
 * @param {Tools} tools
 * @returns {Record<string, () => void>}
 */
function liveActions(lab, tools) {
  const { viewer } = lab;
  const { camera } = viewer.stage;
  /** @param {(live: Live) => unknown} action Does nothing while a recorded run is on show. */
  const onLive = (action) => () => lab.live && viewer.reel === lab.live && action(lab.live);
  return {
    ...Object.fromEntries(TOOLS.map((tool) => [`tool-${tool}`, () => tools.choose(tool)])),
    "next-collision": onLive(() =>
      lab.whenFree((live) => {
        const { selected } = viewer.display;
        return live.stepToCollision(rowOf(live.frame.setting, selected) < 0 ? null : selected);
      }),
    ),
    "add-ball": onLive(() => tools.addBall({ x: camera.width / 2, y: camera.height / 2 })),
    remove: onLive(() => viewer.display.selected !== null && removeBody(lab, viewer.display.selected)),
    undo: () => lab.undo(),
    redo: () => lab.redo(),
    fit() {
      if (viewer.reel === lab.live) lab.live?.widenView();
      camera.isFitted = true;
      viewer.change({ follow: false });
    },
    "show-editor": () => lab.editor.show(element("editor", HTMLElement).hidden),
    "save-scene": () => saveScene(lab.live?.name ?? "scene", lab.editor.text),
    "copy-link": onLive(copyLink),
    "download-table": onLive(downloadTable),
  };
}

/**
 * Returns what shows, with each picture, all that only a live page has.
 * @param {Lab} lab
 * @param {Tools} tools
 */
function liveParts(lab, tools) {
  const fields = new Fields(lab);
  const tables = ["before", "after"].map(
    (side) => new BodyTable(element(`${side}-table`, HTMLElement), (selected) => lab.viewer.change({ selected })),
  );
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Shot} shot
   */
  return (context, shot) => {
    const { live, viewer } = lab;
    document.body.classList.toggle("recorded", viewer.reel !== live);
    if (!live || viewer.reel !== live) return;
    const { collision } = live;
    if (collision) paintCollision(context, shot, collision);
    if (tools.sketch) paintSketch(context, shot, tools.sketch);
    else if (tools.hasHandles) paintHandles(context, shot);

    element("collision", HTMLElement).hidden = !collision;
    if (collision) {
      const rows = collision.ids.slice(0, 2 * MOST_TABLE_ROWS).map((id) => rowOf(collision.before.setting, id));
      setText("collision-time", formatNumber(collision.before.totals.time, 7));
      tables[0].show(collision.before, rows, shot.display.selected, shot.colours);
      tables[1].show(collision.after, rows, shot.display.selected, shot.colours);
    }
    fields.show(live, shot.display.selected);
    const counts = live.frame.sensors.map(({ name, entered, left }) => `${name}: ${entered} entered, ${left} left`);
    setText("sensors", counts.join("\n"));
    const isSlow = live.isPlaying && live.keptPace < 0.9;
    setText("slowed", isSlow ? `Slowed to ${formatNumber(100 * live.keptPace, 2)} %: the scene is heavy` : "");
    setText("state-hash", live.hash && `state_hash ${live.hash}`);
    element("undo", HTMLButtonElement).disabled = !lab.canUndo;
    element("redo", HTMLButtonElement).disabled = lab.redos.length === 0;
  };
}

/**
 * @param {Lab} lab
 * @param {Source[]} sources The page's own scene, and then the examples.
 */
function connectSources(lab, sources) {
  const menu = element("examples", HTMLSelectElement);
  menu.append(...sources.map(({ name }) => new Option(name)));
  menu.addEventListener("change", () => {
    const { name, text } = sources[menu.selectedIndex - 1];
    lab.open(name, text);
    menu.selectedIndex = 0;
    menu.blur();
  });
  connectFiles(async (file) => {
    if (/\.gsd$/i.test(file.name)) return openRunFile(lab.viewer, file);
    if (file.size > MOST_SCENE_BYTES) throw new Error("it is larger than the limit of 64 MiB for a scene");
    lab.open(file.name, await file.text());
  });

  let [typing, linking] = [0, 0];
  element("scene-text", HTMLElement).addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => lab.applyDraft(), TYPING_PAUSE);
  });
  lab.onLoad = () => {
    const scene = lab.live?.scene ?? null;
    setText("about", openingComment(scene?.text ?? ""));
    clearTimeout(linking);
    linking = setTimeout(() => linkScene(scene?.text === sources[0].text ? null : scene), TYPING_PAUSE);
  };
  function openLinked() {
    const { name, text } = linkedScene() ?? sources[0];
    lab.open(name, text);
  }
  addEventListener("hashchange", openLinked);
  // A link that is refused then leaves a scene to look at.
  if (linkedScene()) lab.open(sources[0].name, sources[0].text);
  openLinked();
}

async function startLivePage() {
  for (const part of document.querySelectorAll("template")) {
    element(part.dataset.before ?? "", Element).before(part.content);
  }
  const viewer = startViewer();
  viewer.change({ chains: false });
  const lab = new Lab(viewer);
  const tools = new Tools(lab);
  viewer.afterPaint = liveParts(lab, tools);
  connectControls(viewer, {
    actions: liveActions(lab, tools),
    keys: LIVE_KEYS,
    seize: (pixel) => tools.seize(pixel),
    tap: (pixel) => tools.tap(pixel),
  });
  connectSources(lab, JSON.parse(element("scenes", HTMLScriptElement).text));
}

startLivePage().catch((error) => showFailure("this scene", error));
