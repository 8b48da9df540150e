// Where the WebAssembly and the font come from: files beside the script. Bundles use assets-inline.js instead.

export const folder = new URL(".", import.meta.url).href;

/** @param {string} name */
async function bytes(name) {
  const response = await fetch(folder + name);
  if (!response.ok) throw new Error(`${name} could not be fetched (${response.status}).`);
  // As bytes, so that it does not matter which MIME type the host gives a .wasm file.
  return response.arrayBuffer();
}

export const pageModule = () => bytes("page_bg.wasm");

export const font = `url("${folder}math.woff2")`;

export async function tools() {
  const [bindings, module] = await Promise.all([import("#bindings/tools.js"), bytes("tools_bg.wasm")]);
  await bindings.default({ module_or_path: module });
  return bindings;
}
