// Times the page in headless Chromium. Usage: node benches/page.js [PATTERN]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Playground, launch, serve } from "../tests/page/harness.js";

const pattern = new RegExp(process.argv[2] ?? "");
const folder = mkdtempSync(join(tmpdir(), "kalman-"));
const embeds = (count) =>
  `<script type="module" src="kalman-playground.js"></script>${'<kalman-playground panels="plot controls cards"></kalman-playground>'.repeat(count)}`;
const site = await serve({ pages: { "/1.html": embeds(1), "/20.html": embeds(20) } });
const browser = await launch("chromium");

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const report = (what, value, unit = "ms") => console.log(`| ${what} | ${value.toFixed(value < 100 ? 1 : 0)} ${unit} |`);

/** Runs in the page before anything else. */
function instrument() {
  const instantiate = WebAssembly.instantiate;
  const memories = [];
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    memories.push(made.instance.exports.memory);
    return made;
  };
  window.megabytes = () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) / 1e6;
  window.root = () => document.querySelector("kalman-playground").shadowRoot;
  window.afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  /** From the start of a frame, through `act`, to the end of that frame's style, layout and paint. */
  window.frameTime = (act) =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const start = performance.now();
        act();
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now() - start);
        port2.postMessage(null);
      }),
    );
  window.until = async (check) => {
    while (!check()) await new Promise((resolve) => setTimeout(resolve, 2));
    await window.afterPaint();
  };
  window.slide = (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input", { bubbles: true }));
}

async function fresh(path = "") {
  const tab = await (await browser.createBrowserContext()).newPage();
  await tab.setViewport({ width: 1366, height: 768 });
  await tab.evaluateOnNewDocument(instrument);
  await tab.goto(site.url + path);
  return tab;
}

/** A random walk seen through noise, for a model of 1, 2 or 4 states. Returns the time until it is drawn. */
async function withRows(rows, states, gaps = 0) {
  const playground = await Playground.in(await fresh());
  const time = await playground.host.evaluate(async (host, rows, states, gaps) => {
    const sensors = states === 4 ? 2 : 1;
    const grid = (height, entry) => Array.from({ length: height }, (_, i) => Array.from({ length: states }, (_, j) => entry(i, j)));
    const model = {
      parameters: { q: 0.01, r: 1 },
      A: grid(states, (i, j) => Number(j === i || j === i + sensors)),
      H: grid(sensors, (i, j) => Number(i === j)),
      Q: grid(states, (i, j) => (i === j ? "q" : 0)),
      R: sensors === 1 ? "r" : [["r", 0], [0, "r"]],
    };
    await host.load({ model, data: { z: [] }, start: "unknown" });
    let level = 0;
    const z = Float64Array.from({ length: rows * sensors }, () => (Math.random() < gaps ? NaN : (level += Math.random() - 0.5) + 4 * Math.random()));
    const start = performance.now();
    await host.load({ model, data: { z }, start: "unknown" });
    await window.until(() => host.position?.measurements === rows);
    return performance.now() - start;
  }, rows, states, gaps);
  return Object.assign(playground, { time });
}

/** The median frame over 40 repeats of `act(count)`, which is given as source. */
async function frames({ tab }, act) {
  return median(await tab.evaluate(`(async () => {
    const times = [];
    for (let count = 0; count < 40; count++) times.push(await frameTime(() => (${act})(count)));
    return times;
  })()`));
}

const step = () => window.root().querySelector(".controls .primary").click();
const drag = (count) => window.slide(window.root().querySelector(".settings input[type=range]"), 40 + count);

/** From pressing a button until `selector` appears. */
async function timed(playground, button, selector) {
  return (await playground.control(button)).evaluate(async (button, selector) => {
    const start = performance.now();
    button.click();
    await window.until(() => window.root().querySelector(selector));
    return performance.now() - start;
  }, selector);
}

const BENCHES = {
  async step() {
    const playground = await Playground.in(await fresh());
    report("A step, opening example", await frames(playground, step));
    await playground.example("A car in the plane");
    report("A step, four states", await frames(playground, step));
  },
  async million() {
    for (const states of [1, 4]) {
      const playground = await withRows(1e6, states);
      const name = `a million rows, ${states} state${states > 1 ? "s" : ""}`;
      report(`A step, ${name}`, await frames(playground, step));
      report(`A jump, ${name}`, await frames(playground, (count) => window.slide(window.root().getElementById("scrub"), 1 + ((count * 618_034) % 1e6))));
      // Each turn of the wheel shows a new window of nearly all the rows, which is the most there is to decimate.
      const zoom = () => window.root().getElementById("series").dispatchEvent(new WheelEvent("wheel", { deltaY: -2, ctrlKey: true, clientX: 700, bubbles: true }));
      report(`A zoom, ${name}`, await frames(playground, zoom));
      await (await playground.find("#series")).press("0");
      report(`A page of the table, ${name}`, await frames(playground, () => window.root().querySelector(".tab-panel .actions button:nth-child(2)").click()));
      report(`A slider's answer, ${name}`, await frames(playground, drag));
      await playground.tab.evaluate(() => window.until(() => !window.root().querySelector(".running")));
      report(`WebAssembly memory, ${name}`, await playground.tab.evaluate(() => window.megabytes()), "MB");
      await playground.tab.close();
    }
  },
  async slider() {
    for (const [states, gaps] of [[1, 0], [2, 0], [2, 0.1]]) {
      const playground = await withRows(1e5, states, gaps);
      const time = await frames(playground, drag);
      const finished = await playground.tab.evaluate(`((${drag})(3), !root().querySelector(".running"))`);
      report(`A slider, 100,000 rows, ${states} state${states > 1 ? "s" : ""}${gaps ? ", gaps" : ""}: ${finished ? "refiltered and redrawn" : "not finished"} in`, time);
      await playground.tab.close();
    }
  },
  async growth() {
    for (const rows of [1e5, 1e6, 5e6]) {
      const playground = await withRows(rows, 4);
      report(`Filter and draw ${rows.toLocaleString("en")} rows of 4 states`, playground.time);
      report("… WebAssembly memory", await playground.tab.evaluate(() => window.megabytes()), "MB");
      await playground.tab.close();
    }
    const { tab } = await withRows(1e4, 2);
    const edits = (count) => tab.evaluate(`for (let edit = 0; edit < ${count}; edit++) { (${drag})(edit % 40); root().getElementById("app").dispatchEvent(new FocusEvent("focusout", { bubbles: true })); } megabytes()`);
    const before = await edits(200);
    report("Memory gained over 1,000 edits", (await edits(1000)) - before, "MB");
  },
  async file() {
    let level = 0;
    const rows = Array.from({ length: 1e6 }, (_, row) => `${row},${((level += Math.random() - 0.5) + Math.random()).toFixed(3)},${Math.random().toFixed(3)}`);
    writeFileSync(join(folder, "million.csv"), `t,level,other\n${rows.join("\n")}`);
    const playground = await Playground.in(await fresh());
    const drawn = playground.host.evaluate(async (host) => {
      await new Promise((resolve) => host.shadowRoot.addEventListener("change", resolve, { capture: true }));
      const start = performance.now();
      await window.until(() => host.position?.measurements === 1e6);
      return performance.now() - start;
    });
    await playground.load(join(folder, "million.csv"));
    report("A million-row CSV, from the drop to the plot", await drawn);
    await playground.find("#short-verdict");
    report("… its table as CSV", await timed(playground, "Download as CSV", ".message .notice .link:first-child:nth-last-child(2)"));
    await playground.press("Fit");
    report("… its fit, with intervals and the surface", await timed(playground, "Fit the parameters", "#fitted"));
  },
  async embeds() {
    for (const count of [1, 20]) {
      const times = [];
      for (let round = 0; round < 5; round++) {
        const tab = await fresh(`${count}.html`);
        times.push(await tab.evaluate(async () => {
          const inView = () => [...document.querySelectorAll("kalman-playground")].filter((host) => host.getBoundingClientRect().top < innerHeight);
          await window.until(() => inView().every((host) => host.shadowRoot?.querySelector("#series svg")));
          return performance.now();
        }));
        await tab.close();
      }
      report(`A page of ${count} embed${count > 1 ? "s" : ""}, until those in view are drawn`, median(times));
    }
  },
  async features() {
    for (const rows of [100, 100_000]) {
      const playground = await withRows(rows, 2);
      const time = async (what, button, selector) => report(`${what}, ${rows.toLocaleString("en")} rows`, await timed(playground, button, selector));
      await time("The first link, with its module's download", "Share", "dialog :is(#copy, .mistake)");
      await playground.press("Close");
      for (const item of ["Worked solution…", "Python program…"]) {
        await playground.press("Export");
        await time(item.replace("…", ""), item, "#copy");
        await playground.press("Close");
      }
      await time("A verdict", "Is it working?", "#verdict");
      await playground.press("Fit");
      await time("A fit", "Fit the parameters", "#fitted");
      await playground.press("Smooth and compare");
      await time("The smoother", "Smooth, using later data", "#series .smoothed");
      await playground.press("Smooth, using later data");
      await playground.press("Simulate");
      await playground.press("Simulate readings");
      await playground.type("Rows", String(rows));
      await time("A simulation", "Draw again", ".message:not(:has(.running))");
      await time("Many simulations", "Run it many times", "#trials svg");
      await playground.tab.close();
    }
  },
};

console.log("| On the page | Median |\n|---|--:|");
for (const [name, bench] of Object.entries(BENCHES)) if (pattern.test(name)) await bench();
await browser.close();
rmSync(folder, { recursive: true });
