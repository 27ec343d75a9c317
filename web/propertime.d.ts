// What the game's WebAssembly module offers. The site's build writes propertime.js.

export default function load(options: { module_or_path: Promise<Response> }): Promise<unknown>;
export function start(canvas: HTMLCanvasElement): Promise<void>;
