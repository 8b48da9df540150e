// What every playground on a page shares: one download of each module, one font and one style sheet.
import instantiate, { styles } from "#bindings/page.js";
import * as assets from "#assets";

/**
 * Runs `load` once, or again if it failed.
 * @template T
 * @param {() => Promise<T>} load
 */
function once(load) {
  /** @type {Promise<T> | undefined} */
  let loading;
  return () =>
    (loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    }));
}

export const loadStyles = once(async () => {
  // A shadow root ignores @font-face, so the font is given to the document.
  document.fonts.add(new FontFace("Kalman Math", assets.font, { display: "swap" }));
  await instantiate({ module_or_path: await assets.pageModule() });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles());
  return sheet;
});

export const loadTools = once(assets.tools);

export const folder = assets.folder;
