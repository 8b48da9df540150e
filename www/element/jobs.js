// Carries a job from the page's module to the on-demand one, and its answer back.
import { breathe, pause, workAWhile } from "./pace.js";
import { loadTools } from "./shared.js";
import { download } from "./takeaway.js";

const PROGRESS_MS = 80;

/**
 * @param {import("./session.js").Session} session
 * @param {number} id
 */
export async function runJob(session, id) {
  const wanted = () => session.page?.job_request(id);
  try {
    const tools = await loadTools();
    // A check follows every change, so it waits until a slider has come to rest.
    if (JSON.parse(wanted() ?? "{}").job === "Diagnose") await pause(120);
    const bytes = await attachment(session, session.page?.job_attachment(id));
    const request = wanted();
    if (!request || !session.page) return;
    const job = new tools.Job(request, session.page.job_scenario(id), bytes);
    try {
      await drive(session, id, job, JSON.parse(request));
    } finally {
      job.free();
    }
  } catch (error) {
    session.update((page) => page.job_failed(id, `That could not be done: ${/** @type {Error} */ (error).message}`));
  }
}

/**
 * @param {import("./session.js").Session} session
 * @param {unknown} source a file's number, pasted text, or nothing
 */
async function attachment(session, source) {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (typeof source !== "number") return new Uint8Array();
  const file = session.files.get(source);
  if (!file) throw new Error("the browser no longer has the file. Load it again.");
  return new Uint8Array(await file.arrayBuffer());
}

/**
 * @param {import("./session.js").Session} session
 * @param {number} id
 * @param {import("#bindings/tools.js").Job} job
 * @param {{ name: string, download: boolean }} request
 */
async function drive(session, id, job, request) {
  /** @type {Blob[]} */
  const chunks = [];
  /** @type {number | undefined} */
  let share;
  let drawn = performance.now();
  for (;;) {
    const more = workAWhile(() => (share = job.advance()) !== undefined);
    if (request.download) chunks.push(new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (job.chunk())]));
    if (!session.page?.job_progress(id, share ?? 1)) return;
    if (!more) break;
    if (performance.now() > drawn + PROGRESS_MS) {
      session.update();
      drawn = performance.now();
    }
    await breathe();
  }
  const reply = job.reply();
  if (request.download && !JSON.parse(reply).error) download(request.name, new Blob(chunks));
  session.update((page) => page.job_done(id, reply, job.scenario()));
}
