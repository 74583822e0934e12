/** Emscripten's script, which comes first in the worker, defines this. */
declare function createEngine(options: { wasmBinary: ArrayBuffer }): Promise<import("./types.js").Engine>;
/** The WebAssembly, through gzip and base64. embed_page.cmake defines it. */
declare const PACKED_ENGINE: string;
