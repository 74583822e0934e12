// Emscripten's script, which comes before these modules in the worker, defines it.
declare function createEngine(): Promise<import("./types.js").Engine>;
