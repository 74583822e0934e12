// What every page does first, whether its run is recorded or live.
/** @import {Palette} from "./types.js" */
import { cssColour } from "./colours.js";
import { element } from "./dom.js";
import { showNotice } from "./notice.js";
import { Viewer } from "./viewer.js";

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

export function startViewer() {
  element("dismiss", HTMLElement).addEventListener("click", () => showNotice(""));
  /** @type {Manifest} */
  const manifest = JSON.parse(element("manifest", HTMLScriptElement).text);
  const viewer = new Viewer(manifest.palettes.light);
  connectTheme(viewer, manifest.palettes);
  showNotice(manifest.notice);
  return viewer;
}
