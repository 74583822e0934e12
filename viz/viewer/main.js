// Starts the page: the theme, the frames inside it, and files that the user opens.
/** @import {Palette} from "./types.js" */
import { cssColour } from "./colours.js";
import { connectControls } from "./controls.js";
import { element } from "./dom.js";
import { openGsd } from "./gsd_store.js";
import { openPageFrames } from "./page_store.js";
import { showFailure, showNotice, Viewer } from "./viewer.js";

/** @typedef {{palettes: {light: Palette, dark: Palette}, notice: string}} Manifest */

/**
 * Follows the system's theme until the user picks one.
 * @param {Viewer} viewer
 * @param {Manifest["palettes"]} palettes
 */
function connectTheme(viewer, palettes) {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  function apply(isDark) {
    const palette = isDark ? palettes.dark : palettes.light;
    root.dataset.theme = isDark ? "dark" : "light";
    root.style.setProperty("--stage", cssColour(palette.background));
    viewer.change({ palette });
  }
  apply(system.matches);
  system.addEventListener("change", () => apply(system.matches));
  element("theme", HTMLElement).addEventListener("click", () => apply(root.dataset.theme !== "dark"));
}

/** @param {Viewer} viewer */
function connectFiles(viewer) {
  /** @param {File | undefined} file */
  async function openFile(file) {
    if (!file) return;
    showNotice("");
    try {
      await viewer.open(await openGsd(file), file.name);
    } catch (error) {
      showFailure(file.name, error);
    }
  }
  const picker = element("picker", HTMLInputElement);
  const veil = element("drop-veil", HTMLElement);
  element("open", HTMLElement).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    openFile(picker.files?.[0]);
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
    openFile(event.dataTransfer?.files[0]);
  });
}

async function startPage() {
  element("dismiss", HTMLElement).addEventListener("click", () => showNotice(""));
  /** @type {Manifest} */
  const manifest = JSON.parse(element("manifest", HTMLScriptElement).text);
  const viewer = new Viewer(manifest.palettes.light);
  connectTheme(viewer, manifest.palettes);
  connectControls(viewer);
  connectFiles(viewer);
  showNotice(manifest.notice);
  await viewer.open(openPageFrames(), "this run");
}

startPage().catch((error) => showFailure("this run", error));
