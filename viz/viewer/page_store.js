// Reads the frames inside the page: one JSON element each, which maps a chunk's name to [type, columns, base64].
/** @import {Store} from "./types.js" */
import { makeTable } from "./tables.js";

/** @param {string} text */
function fromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes.buffer;
}

/** @returns {Store} */
export function openPageFrames() {
  const elements = document.querySelectorAll("script.frame");
  /** @param {number} frame @returns {Record<string, [number, number, string] | undefined>} */
  const parse = (frame) => JSON.parse(elements[frame].textContent ?? "");
  // Every frame falls back on the first, so that one stays parsed.
  const first = elements.length > 0 ? parse(0) : {};
  const times = Array.from(elements, (frame) => Number(frame.getAttribute("data-time")));
  // Another program's clock may stand still, or start again.
  const isInOrder = times.every((time, index) => index === 0 || time > times[index - 1]);
  let latest = { frame: 0, chunks: first };

  /** @param {number} frame */
  function chunksOf(frame) {
    if (frame === 0) return first;
    if (frame !== latest.frame) latest = { frame, chunks: parse(frame) };
    return latest.chunks;
  }

  return {
    frameCount: elements.length,
    times: isInOrder ? times : undefined,
    has: (frame, name) => name in chunksOf(frame),
    async read(frame, name) {
      const chunk = chunksOf(frame)[name];
      return chunk ? makeTable(chunk[0], chunk[1], fromBase64(chunk[2])) : null;
    },
  };
}
