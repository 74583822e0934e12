// Starts a page that has a recorded run inside it.
import { connectControls } from "./controls.js";
import { connectFiles, openRunFile } from "./files.js";
import { showFailure } from "./notice.js";
import { openPageFrames } from "./page_store.js";
import { Replay } from "./replay.js";
import { startViewer } from "./start.js";

async function startPage() {
  const viewer = startViewer();
  connectControls(viewer);
  viewer.open(await Replay.open(openPageFrames(), "this run"));
  viewer.autoplay();
  connectFiles((file) => openRunFile(viewer, file));
}

startPage().catch((error) => showFailure("this run", error));
