const WARM_UP_MS = 500;

/** The median time of `work` in nanoseconds for each of `units`, once the compiler has had time to optimise it. */
export async function nanoseconds(work, units) {
  for (const start = performance.now(); performance.now() - start < WARM_UP_MS; ) await work();
  const times = [];
  for (let call = 0; call < 9; call++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return (times.sort((a, b) => a - b)[4] * 1e6) / units;
}

export const HEADER = "| Workload | Ours | Fastest peer | Times as fast | Other peers |\n|---|--:|--:|--:|---|";

/** A row of a Markdown table. `peers` maps names to times. */
export function report(workload, ours, peers) {
  const figure = (time) => time.toLocaleString("en", { maximumSignificantDigits: 3 });
  const ranked = Object.entries(peers).sort((a, b) => a[1] - b[1]);
  const times = (time) => (time / ours).toFixed(1);
  const [best, ...others] = ranked.map(([name, time], place) => `${name} ${figure(time)}${place > 0 ? ` (${times(time)}×)` : ""}`);
  console.log(`| ${[workload, figure(ours), best, times(ranked[0][1]), others.join(", ")].join(" | ")} |`);
}
