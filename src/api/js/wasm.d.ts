// What esbuild's binary loader makes of a WebAssembly file.
declare module "*.wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
