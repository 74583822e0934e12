// Files that the user picks, or drops on the page.
/** @import {Viewer} from "./viewer.js" */
import { element } from "./dom.js";
import { openGsd } from "./gsd_store.js";
import { showFailure, showNotice } from "./notice.js";
import { Replay } from "./replay.js";

/** @type {File | undefined} Only the latest pick may change the page, however long an earlier one takes. */
let latestPick;

/**
 * @param {Viewer} viewer
 * @param {File} file
 */
export async function openRunFile(viewer, file) {
  /** @param {number} share */
  function report(share) {
    if (file !== latestPick) throw new Error("another file was picked");
    showNotice(`Opening ${file.name}: ${Math.floor(100 * share)} %`);
  }
  report(0);
  const replay = await Replay.open(await openGsd(file), file.name, report);
  report(1);
  viewer.open(replay);
  viewer.autoplay();
  showNotice("");
}

/** @param {(file: File) => Promise<void>} open */
export function connectFiles(open) {
  /** @param {File | undefined} file */
  function pick(file) {
    if (!file) return;
    latestPick = file;
    open(file).catch((error) => file === latestPick && showFailure(file.name, error));
  }
  const picker = element("picker", HTMLInputElement);
  const veil = element("drop-veil", HTMLElement);
  element("open", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    pick(picker.files?.[0]);
    // So that the same file can be picked again once it has grown.
    picker.value = "";
  });
  document.addEventListener("dragenter", (event) => event.preventDefault());
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    veil.hidden = !event.dataTransfer?.types.includes("Files");
  });
  document.addEventListener("dragleave", (event) => (veil.hidden ||= !event.relatedTarget));
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    pick(event.dataTransfer?.files[0]);
  });
}
