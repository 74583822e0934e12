// Taking work away from the page: the scene as a file or a link, and the bodies as a table.
/** @import {Frame} from "../../viewer/types.js" */
/** @import {Live} from "./live.js" */
import { motionOf } from "../../viewer/body_table.js";
import { showNotice } from "../../viewer/notice.js";
import { kindOf, nameOf } from "../../viewer/recording.js";

/** Browsers take addresses of two million characters, and most other programs far fewer. */
const LONGEST_LINK = 200_000;
const TABLE_COLUMNS = "time,name,id,kind,x,y,vx,vy,radius,mass,spin,px,py,kinetic_energy";

/**
 * @param {string} name
 * @param {string} text
 */
function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} name */
function stemOf(name) {
  return name.replace(/\.toml$/i, "");
}

/**
 * @param {string} name
 * @param {string} text
 */
export function saveScene(name, text) {
  download(`${stemOf(name)}.toml`, text);
}

/**
 * As in the command's tables, a name that a spreadsheet would take for a formula gets an apostrophe in front.
 * @param {string} text
 */
function cellOf(text) {
  const plain = text.replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(plain) ? `"${plain.replaceAll('"', '""')}"` : plain;
}

/** @param {Frame} frame */
function tableRows(frame) {
  const { setting, positions, spins, totals } = frame;
  return Array.from(setting.ids, (id, row) => {
    const [mass, vx, vy, ...shares] = motionOf(frame, row);
    const numbers = [
      ...positions.subarray(2 * row, 2 * row + 2),
      vx,
      vy,
      setting.radii[row],
      mass,
      spins[row],
      ...shares,
    ];
    const cells = numbers.map((value) => (Number.isNaN(value) ? "" : value === Infinity ? "inf" : value));
    return [totals.time, cellOf(nameOf(setting, row)), id, kindOf(setting, row), ...cells].join();
  });
}

/**
 * The bodies on show or, at a collision, before and after it.
 * @param {Live} live
 */
export function downloadTable({ name, frame, collision }) {
  const frames = collision ? [collision.before, collision.after] : [frame];
  download(`${stemOf(name)}.csv`, `${[TABLE_COLUMNS, ...frames.flatMap(tableRows)].join("\n")}\n`);
}

/** The scene in the page's address, if there is one. */
export function linkedScene() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const text = parts.get("scene");
  return text === null ? null : { name: parts.get("name") || "scene", text };
}

/**
 * Puts a scene in the page's address, so that it outlasts a reload. Returns whether it fits.
 * @param {{name: string, text: string} | null} scene Null for the page's own.
 */
export function linkScene(scene) {
  const hash = scene ? `#${new URLSearchParams({ name: scene.name, scene: scene.text })}` : "";
  const fits = hash.length <= LONGEST_LINK;
  history.replaceState(null, "", location.href.split("#")[0] + (fits ? hash : ""));
  return fits;
}

/** @param {Live} live */
export async function copyLink({ scene }) {
  if (!linkScene(scene)) return showNotice("This scene is too long for a link. Save it, and send the file.", "error");
  const reach = location.protocol === "file:" ? " It works for others once the page is on a web server." : "";
  try {
    await navigator.clipboard.writeText(location.href);
    showNotice(`The link to this scene is copied.${reach}`);
  } catch {
    showNotice(`Copy the link to this scene from the address bar.${reach}`);
  }
}
