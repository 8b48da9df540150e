// The WebAssembly and the font inside the script, for the single file and for bundlers.
import page from "#bindings/page_bg.wasm";
import fontBytes from "../fonts/math.woff2";

export const folder = "";

export const pageModule = async () => page;

export const font = fontBytes;

export const tools = () => import("../../src/api/js/tools.js").then((module) => module.load());
