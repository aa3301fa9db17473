// Loads the game behind a progress bar, and keeps it the size of the window.

import { download } from "./download.js";
import init, { main, status } from "./program.js";
import { addTouchControls } from "./touch.js";

const loading = /** @type {HTMLElement} */ (document.getElementById("loading"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const bar = /** @type {HTMLProgressElement} */ (document.getElementById("bar"));

/** @param {string} cause */
function fail(cause) {
  // The first failure is the cause of any that follow.
  if (!bar.hidden) {
    [message.textContent, bar.hidden, loading.hidden] = [cause, true, false];
  }
}

/** @param {() => boolean} isReady */
async function waitUntil(isReady) {
  while (!isReady()) {
    await new Promise(requestAnimationFrame);
  }
}

/**
 * The engine draws at the canvas's size on the screen, and leaves its buffer to the page.
 * @param {HTMLCanvasElement} canvas
 */
function fitBuffer(canvas) {
  const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
  new ResizeObserver(([entry]) => {
    const [size] = isExact ? entry.devicePixelContentBoxSize : entry.contentBoxSize;
    const scale = isExact ? 1 : devicePixelRatio;
    canvas.width = Math.round(size.inlineSize * scale);
    canvas.height = Math.round(size.blockSize * scale);
  }).observe(canvas, { box: isExact ? "device-pixel-content-box" : "content-box" });
}

async function start() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    return fail("This demo needs WebGL 2, which this browser lacks or has switched off.");
  }
  const program = await download("program.bin", (bytes, total) => {
    message.textContent = `Loading: ${(bytes / 1e6).toFixed(1)} MB`;
    if (total > 0) {
      bar.value = bytes / total;
    }
  });
  await init({ module_or_path: program });
  message.textContent = "Growing the meadow";
  bar.removeAttribute("value");
  main();
  await waitUntil(() => document.querySelector("canvas") !== null);
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  canvas.addEventListener("webglcontextlost", () => {
    fail("The browser has taken the graphics away. Reload the page.");
  });
  fitBuffer(canvas);
  addTouchControls(canvas);
  await waitUntil(() => status().frames > 1);
  loading.hidden = !bar.hidden;
  canvas.focus();
}

addEventListener("error", (event) => fail(`The demo has stopped. ${event.message}`));
start().catch((error) => fail(`The demo cannot start. ${error.message}`));
