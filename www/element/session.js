// A running playground: which module it is in, and the cycle of change, work, drawing and effects.
import { perform } from "./effects.js";
import { listen } from "./input.js";
import { breathe, frameBudget, workAWhile } from "./pace.js";
import { Screen } from "./screen.js";
import { folder, loadAny, loadComplete } from "./shared.js";
import { recall } from "./shelf.js";

/** @typedef {import("#bindings/page.js").Page} Page */

export class Session {
  /** @type {Page | undefined} Undefined until opened, and once closed. The first module's has only some of the methods. */
  page;
  /** @type {Map<number, Blob>} */
  files = new Map();
  /** @type {import("./storage.js").Memory | undefined} */
  memory;

  #listeners = new AbortController();
  /** @type {((page: Page) => void) | undefined} While on the first module: how to open the same scenario in the complete one. */
  #reopen;
  #working = false;
  #playTimer = 0;
  /** @type {string | undefined} */
  #lastProblem;

  /** @param {ShadowRoot} root */
  constructor(root) {
    const { signal } = this.#listeners;
    this.root = root;
    /** @type {Screen} */
    this.screen = new Screen(root, () => this.#measure());
    listen(this, signal);
    addEventListener("storage", ({ key }) => this.page && recall(this.page, [key]), { signal });
    addEventListener("beforeunload", (event) => this.memory?.hasFailed && event.preventDefault(), { signal });
  }

  /** False on the first module. */
  get canEdit() {
    return !this.#reopen;
  }

  /**
   * Opens a scenario, in the first module if that can manage it.
   * @param {(page: Page) => void} open may throw
   * @param {boolean} needsComplete
   */
  async open(open, needsComplete) {
    const { bindings, isComplete } = await loadAny();
    if (!isComplete && !needsComplete) {
      try {
        this.#reopen = open;
        return this.#begin(bindings, open, true);
      } catch {
        // The complete module may open it, and otherwise says what is wrong.
      }
    }
    const complete = await loadComplete();
    this.#reopen = undefined;
    this.#begin(complete, open, false);
  }

  /**
   * Makes a change that only the complete module can, fetching that first if need be.
   * @param {(page: Page) => void} [change]
   */
  async updateFully(change) {
    const complete = this.#reopen && (await loadComplete());
    const reopen = this.#reopen;
    if (complete && reopen && this.page) {
      const [position, playing] = [this.position(), this.page.play_delay() !== undefined];
      this.#reopen = undefined;
      const carryOn = (/** @type {Page} */ page) => {
        reopen(page);
        if (position) page.resume(position.measurement, position.calculation, playing);
      };
      this.#begin(complete, carryOn, false);
    }
    if (change) this.update(change);
  }

  /**
   * @param {{ Page: new (mount: Element, folder: string, page: string) => any }} bindings
   * @param {(page: Page) => void} open
   * @param {boolean} tentative whether a failure is left for the complete module to show
   */
  #begin(bindings, open, tentative) {
    if (this.#listeners.signal.aborted) return;
    const ownPage = this.root.host.hasAttribute("site") || !folder;
    const page = new bindings.Page(this.screen.mount, folder, ownPage ? location.href.split(/[?#]/)[0] : `${folder}index.html`);
    recall(page);
    let failure;
    try {
      open(page);
    } catch (error) {
      if (tentative) throw (page.free(), error);
      failure = /** @type {Error} */ (error);
      page.fail(failure.message);
    }
    page.opened();
    this.page?.free();
    this.page = page;
    this.screen.show();
    this.#measure();
    if (failure) this.emit("error", failure);
  }

  /** What it takes to open this again. The first module cannot edit, so there the step is all. */
  work() {
    const { page } = this;
    if (!page?.has_scenario()) return undefined;
    return this.#reopen ? { position: this.position() } : { saved: page.saved(), bulk: page.has_bulk() ? page.bulk() : undefined };
  }

  close() {
    this.#listeners.abort();
    clearTimeout(this.#playTimer);
    this.page?.free();
    this.page = undefined;
    this.screen.close();
  }

  /**
   * Makes a change, filters for a moment, draws, and does what the playground asked for.
   * @param {(page: Page) => void} [change]
   */
  update(change) {
    const { page } = this;
    if (!page) return;
    try {
      change?.(page);
    } finally {
      if (workAWhile(() => page.work(), () => frameBudget(page.progress()))) this.#keepWorking();
      this.screen.draw(page);
      for (const effect of JSON.parse(page.take_effects())) perform(this, effect);
      this.screen.settleDialog();
      this.#keepPlaying();
      this.#reportProblem();
    }
  }

  /**
   * @param {string} name
   * @param {unknown} [detail]
   */
  emit(name, detail) {
    this.root.host.dispatchEvent(new CustomEvent(`kalman-${name}`, { detail, bubbles: true }));
  }

  position() {
    return JSON.parse(this.page?.position() ?? "null");
  }

  /** @param {string} text */
  complain(text) {
    this.update((page) => page.complain(text));
  }

  #measure() {
    this.update((page) => this.screen.measure(page));
  }

  #keepPlaying() {
    const delay = this.page?.play_delay();
    if (delay === undefined) {
      clearTimeout(this.#playTimer);
      this.#playTimer = 0;
    } else {
      this.#playTimer ||= setTimeout(() => {
        this.#playTimer = 0;
        this.update((page) => page.play_on());
      }, delay);
    }
  }

  #reportProblem() {
    const problem = this.page?.problem();
    const isNew = problem && problem.message !== this.#lastProblem;
    this.#lastProblem = problem?.message;
    if (isNew) this.emit("error", problem);
  }

  async #keepWorking() {
    if (this.#working) return;
    this.#working = true;
    do await breathe();
    while (workAWhile(() => this.page?.work() ?? false));
    this.#working = false;
    this.update();
  }
}
