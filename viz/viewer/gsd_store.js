// Reads a GSD file of any size: the index at once, and each chunk when it is asked for.
/** @import {Store} from "./types.js" */
import { firstWhere } from "./numbers.js";
import { bytesPerValue, makeTable, textOf } from "./tables.js";

const GSD_MAGIC = 0x65df65df65df65dfn;
const HEADER_BYTES = 256;
const ENTRY_BYTES = 32;
const NAME_BYTES = 64;

/**
 * @param {Blob} file
 * @param {number} offset
 * @param {number} length
 */
async function readRange(file, offset, length) {
  if (offset + length > file.size) throw new Error("it is cut short");
  try {
    return await file.slice(offset, offset + length).arrayBuffer();
  } catch (error) {
    // A browser gives a page a file as it was when it was picked, and refuses to read it once that is past.
    if (!(error instanceof DOMException)) throw error;
    throw new Error("it has changed or gone since it was picked. Open it again, or a copy if its run is still going", {
      cause: error,
    });
  }
}

/**
 * @param {DataView} view
 * @param {number} offset
 */
function wideAt(view, offset) {
  return Number(view.getBigUint64(offset, true));
}

/** @param {Blob} file */
async function readHeader(file) {
  const header = new DataView(await readRange(file, 0, Math.min(HEADER_BYTES, file.size)));
  if (header.byteLength < HEADER_BYTES || header.getBigUint64(0, true) !== GSD_MAGIC) {
    throw new Error("it is not a GSD file");
  }
  if (header.getUint16(46, true) > 2) throw new Error("it is in a newer version of the GSD format");
  if (textOf(new Uint8Array(header.buffer, 112, NAME_BYTES)) !== "hoomd") throw new Error("its schema is not hoomd");
  return header;
}

/**
 * @param {Blob} file
 * @returns {Promise<Store>}
 */
export async function openGsd(file) {
  const header = await readHeader(file);
  const index = new DataView(await readRange(file, wideAt(header, 8), wideAt(header, 16) * ENTRY_BYTES));
  const nameList = await readRange(file, wideAt(header, 24), wideAt(header, 32) * NAME_BYTES);
  const names = new TextDecoder().decode(nameList).split("\0").filter(Boolean);

  /** @param {number} entry */
  const frameOf = (entry) => wideAt(index, entry * ENTRY_BYTES);
  // A location of 0 marks the unused end of the index.
  const entryCount = firstWhere(
    index.byteLength / ENTRY_BYTES,
    (entry) => wideAt(index, entry * ENTRY_BYTES + 16) === 0,
  );

  /**
   * @param {number} frame
   * @param {string} name
   */
  function find(frame, name) {
    const first = firstWhere(entryCount, (entry) => frameOf(entry) >= frame);
    for (let entry = first; entry < entryCount && frameOf(entry) === frame; entry++) {
      const view = new DataView(index.buffer, entry * ENTRY_BYTES, ENTRY_BYTES);
      if (names[view.getUint16(28, true)] === name) return view;
    }
    return null;
  }

  return {
    frameCount: entryCount === 0 ? 0 : frameOf(entryCount - 1) + 1,
    has: (frame, name) => find(frame, name) !== null,
    async read(frame, name) {
      const entry = find(frame, name);
      if (!entry) return null;
      const columns = entry.getUint32(24, true);
      const type = entry.getUint8(30);
      const length = wideAt(entry, 8) * columns * bytesPerValue(type);
      return makeTable(type, columns, await readRange(file, wideAt(entry, 16), length));
    },
  };
}
