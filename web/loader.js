// Downloads the game behind a progress bar and starts it, or says why it cannot run.

import load, { start } from "./propertime.js";

/** Each in English and in Korean. */
const MESSAGES = {
  graphics: [
    "Proper Time needs WebGPU or WebGL2, and this browser offers neither. Turn on hardware acceleration in its settings, or try a current Chrome, Edge, Firefox or Safari.",
    "Proper Time에는 WebGPU나 WebGL2가 필요한데 이 브라우저에서는 둘 다 쓸 수 없습니다. 설정에서 하드웨어 가속을 켜거나 최신 Chrome, Edge, Firefox, Safari를 써 보세요.",
  ],
  download: [
    "The game could not be loaded. Check your connection, and load the page again.",
    "게임을 불러오지 못했습니다. 연결을 확인하고 페이지를 새로 고치세요.",
  ],
  lost: [
    "The browser has taken the graphics away from the game. Load the page again, and you are back where you were.",
    "브라우저가 게임의 그래픽을 중단했습니다. 페이지를 새로 고치면 하던 곳으로 돌아갑니다.",
  ],
  reload: ["Load it again", "새로 고치기"],
  crash: [
    "The game has stopped. Load the page again: your progress and your work in the editor are kept.",
    "게임이 멈췄습니다. 페이지를 새로 고치세요. 진행 상황과 편집기의 작업은 남아 있습니다.",
  ],
};

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {keyof typeof MESSAGES} message
 * @param {unknown} cause
 * @returns {void}
 */
function fail(message, cause) {
  const language = document.documentElement.lang === "ko" ? 1 : 0;
  element("message").textContent = MESSAGES[message][language];
  Object.assign(element("reload"), { textContent: MESSAGES.reload[language], hidden: false, onclick: () => location.reload() });
  element("cause").textContent = String(cause);
  element("bar").hidden = true;
  element("cover").hidden = false;
}

/**
 * The game's code, which moves the bar as it comes in.
 * @returns {Promise<Response>}
 */
async function download() {
  const response = await fetch(new URL("propertime_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`${response.status} ${response.statusText}`);
  const bar = /** @type {HTMLProgressElement} */ (element("bar"));
  const counter = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      out.enqueue(chunk);
    },
  });
  // The type is set here, so that a server which does not know it does no harm.
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/** @returns {Promise<void>} */
async function run() {
  // Until the game has read the player's own choice.
  document.documentElement.lang = navigator.language.startsWith("ko") ? "ko" : "en";
  element("game").addEventListener("graphicslost", () => fail("lost", ""));
  try {
    await load({ module_or_path: download() });
  } catch (error) {
    return fail("download", error);
  }
  try {
    await start(/** @type {HTMLCanvasElement} */ (element("game")));
  } catch (error) {
    return fail("graphics", error);
  }
  addEventListener("error", (event) => event.error instanceof WebAssembly.RuntimeError && fail("crash", event.message));
  element("cover").hidden = true;
  // In a frame, taking the focus would scroll the page round it.
  if (window.top === window) element("game").focus();
}

await run();
