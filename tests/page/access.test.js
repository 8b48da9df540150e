import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./axe.js";
import { inEachBrowser, serve } from "./harness.js";

const site = await serve();

inEachBrowser("access", ({ open, name }) => {
  for (const [theme, size] of [["Light", { width: 1366, height: 768 }], ["Dark", { width: 375, height: 667 }]]) {
    test(`axe-core finds nothing in any panel or dialog: ${theme}, ${size.width} px`, async (t) => {
      const playground = await open(t, site.url, size);
      const check = async (where) => {
        // Otherwise axe-core takes whatever has scrolled under the stepping buttons for a small target.
        await playground.tab.evaluate(() => scrollTo(0, 0));
        await assertAccessible(playground, where);
      };
      const after = async (names, selector) => {
        for (const name of names) await playground.press(name);
        await playground.find(selector);
        await check(names.join(", "));
      };
      await check("the first screen");
      await playground.press("View");
      await playground.choose("Theme", theme);
      await check("a menu");
      await after(["Rename symbols…"], ".renames");
      await after(["Close", "View", "Keyboard shortcuts…"], ".shortcuts");
      await after(["Close", "Share"], "#copy");
      await after(["Embed in a course page…"], "dialog kalman-playground");
      await after(["Close", "Export", "Worked solution…"], "#copy");
      await after(["Close", "Next calculation", "Gain and error"], "#gain svg");
      await playground.type("Measurements", "7o");
      await check("a mistake");

      await playground.example("A car in the plane");
      await after(["Next measurement", "More states and options…", "Table"], ".board .matrix");
      await after(["Is it working?"], "#verdict");
      await after(["Fit", "Fit the parameters"], "#likelihood svg");
      await after(["Smooth and compare", "Smooth, using later data", "Pin this run", "Step through the backward pass"], ".badge");
      await after(["Simulate", "Simulate readings", "Run it many times"], "#trials svg");
      await playground.drop("dates.csv", "date,level,note\n01/02/2024,3.1,a\n03/04/2024,3.4,b\n04/07/2024,2.9,c\n");
      await after([], "dialog .preview");
    });
  }

  test("the contract's names are in the accessibility tree", { skip: name === "firefox" && "its driver does not search shadow roots" }, async (t) => {
    const { tab } = await open(t, site.url);
    for (const label of ["Next calculation", "Previous calculation", "Next measurement", "Previous measurement"]) {
      assert.equal((await tab.$$(`::-p-aria([name="${label}"][role="button"])`)).length, 1, label);
    }
    assert.equal((await tab.$$('::-p-aria([name="Measurements"][role="textbox"])')).length, 1);
  });

  test("menus and dialogs work by keyboard, and give the focus back", async (t) => {
    const playground = await open(t, site.url);
    const { keyboard } = playground.tab;
    const focused = () => playground.host.evaluate(({ shadowRoot }) => shadowRoot.activeElement?.textContent);
    await (await playground.control("Examples")).press("Enter");
    await playground.find(".items");
    for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
    assert.deepEqual([await playground.position(), await focused()], ["1 of 50", "Examples"]);

    await (await playground.control("Export")).press("Enter");
    for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
    await playground.find("dialog[open] #copy");
    await keyboard.press("Escape");
    await playground.until(async () => (await focused()) === "Export");
  });
});
