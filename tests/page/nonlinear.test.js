import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible } from "./axe.js";
import { inEachBrowser, serve } from "./harness.js";

const TITLES = ["Rain and runoff", "A pendulum", "A radar", "Satellite navigation", "A robot maps its world", "Weather in miniature"];
const embed = (attributes) => `<!doctype html><html lang="en"><title>Course</title><script type="module" src="kalman-playground.js"></script>
  <main><h1>Course</h1><kalman-playground ${attributes}></kalman-playground></main>`;
const site = await serve({
  pages: {
    "/cut.html": embed(`example="radar" measurement="20" calculation="5"`),
    "/points.html": embed(`example="runoff" filter="unscented" measurement="1" calculation="1" settings="filter"`),
  },
});

inEachBrowser("nonlinear filters", ({ open }) => {
  test("a Jacobian comes as a formula, then with numbers, beside its tangent", async (t) => {
    const playground = await open(t, site.url);
    await playground.example("Rain and runoff");
    await playground.says(".board .in-formulas", /^=1−2dt·k·storage$/);
    assert.equal(await playground.text(".board .in-numbers"), "");
    await playground.press("Next calculation");
    await playground.says(".board .in-numbers", /1−2×1×0\.002×30/);
    assert.equal(await playground.text(".board .result"), "=0.88");
    await playground.find("#bells .tangent");
    await playground.find("#bells .sampled");
  });

  test("formulas are typed into a linear model, and a failure keeps the steps before it", async (t) => {
    const playground = await open(t, site.url);
    await playground.press("More states and options…");
    await playground.choose("Sensors read", "Formulas");
    assert.equal(await playground.value("Formula for Temperature (°F)"), "x");
    assert.equal(await playground.value("Filter"), "Extended");
    await playground.type("Formula for Temperature (°F)", "x + sqrt(4.5 - t)");
    await playground.says(".message", /Stopped early\. At row 5 the formula .*“x \+ sqrt\(4\.5 - t\)”, has no value/);
    assert.match(await playground.position(), /of 4$/);
    await assertAccessible(playground, "a failure");
    await playground.type("Formula for Temperature (°F)", "alert(x)");
    await playground.says(".mistake", /not a function/);
  });

  test("an embed wraps the radar's bearing at the cut", async (t) => {
    const playground = await open(t, `${site.url}cut.html`);
    await playground.says(".board", /wrap.*An angle in the innovation is wrapped/);
  });

  test("sigma points and a negative weight are listed and drawn", async (t) => {
    const playground = await open(t, `${site.url}points.html`);
    // 30 ± √100, and then s − 0.002 s².
    await playground.says(".board", /30 40 20;.*28\.2 36\.8 19\.2;/);
    await playground.find("#bells .sigma");
    await playground.type("Spread α", "0.5");
    await playground.press("Next calculation");
    await playground.says(".board", /−3 2 2;/);
  });

  test("the filters are compared, and the choice survives a reload", async (t) => {
    let playground = await open(t, site.url);
    await playground.example("Rain and runoff");
    await playground.press("Smooth and compare");
    await playground.press("Compare the filters");
    // The tangent gives k x², and the exact mean is k (x² + P).
    await playground.says(".moments", /Extended 1\.590 .*Unscented 1\.747 /);
    await playground.find("#h-curve .sampled");
    await playground.choose("Filter", "Ensemble");
    const [scores] = await playground.says("#scores", /Ensemble .*Extended .*Unscented .*/);
    await playground.find("#bells .members");
    await assertAccessible(playground, "the comparison");
    playground = await playground.reloaded();
    await playground.press("Smooth and compare");
    await playground.until(async () => (await playground.text("#scores")).includes(scores), "the same members");
  });

  for (const width of [1366, 360]) {
    test(`every example steps, fits and is accessible at ${width} pixels`, async (t) => {
      const playground = await open(t, site.url, { width });
      for (const title of TITLES) {
        await playground.example(title);
        await playground.press("Next calculation", 4);
        await playground.says(".board .result", /\d/);
        assert.ok(await playground.tab.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth), title);
        await assertAccessible(playground, title);
      }
    });
  }
});
