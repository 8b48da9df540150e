// A running playground: passes events in, keeps the drawing up to date, and lets go of everything when closed.
import { perform } from "./effects.js";
import { breathe, workAWhile } from "./pace.js";
import { folder, loadAny, loadComplete } from "./shared.js";
import { recall } from "./shelf.js";
import { randomId } from "./storage.js";

const EVENTS = `click input change keydown paste focusin focusout cancel wheel
  pointerdown pointermove pointerup pointerout pointercancel`.split(/\s+/);
/** The size of text that plots are laid out for. In larger type they are drawn smaller and scaled up. */
const PLOT_FONT_PX = 15;

/** @typedef {import("#bindings/page.js").Page} Page */

/** Events that are passed on to the complete module only if nothing has happened since. */
const FLEETING = ["pointermove", "pointerout", "wheel", "paste"];
const POINTING = ["pointermove", "pointerout", "focusin", "focusout"];

export class Session {
  /** @type {Page | undefined} Undefined until opened, and once closed. The first module's has only some of the methods. */
  page;
  /** @type {Map<number, Blob>} */
  files = new Map();
  /** @type {import("./storage.js").Memory | undefined} */
  memory;
  announcer = Object.assign(document.createElement("div"), { className: "unseen", role: "status" });

  #mount;
  #listeners = new AbortController();
  #sizes = new ResizeObserver((entries) => this.#measure(entries.map(({ target }) => target)));
  /** @type {Set<Element>} */
  #measured = new Set();
  /** @type {((page: Page) => void) | undefined} While on the first module: how to open the same scenario in the complete one. */
  #reopen;
  /** @type {Event | undefined} */
  #latest;
  #drawing = false;
  #working = false;
  #playTimer = 0;
  #storageFailed = false;
  /** @type {string | undefined} */
  #lastProblem;

  /** @param {ShadowRoot} root */
  constructor(root) {
    this.root = root;
    this.#mount = root.getElementById("mount") ?? Object.assign(document.createElement("div"), { id: "mount" });

    const options = { signal: this.#listeners.signal, passive: false };
    addEventListener("storage", ({ key }) => this.page && recall(this.page, [key]), options);
    // `cancel` does not bubble.
    for (const type of EVENTS) root.addEventListener(type, (event) => this.#handle(event), { ...options, capture: type === "cancel" });
    for (const type of ["dragover", "drop"]) root.addEventListener(type, (event) => this.#drag(/** @type {DragEvent} */ (event)), options);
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
    const page = new bindings.Page(this.#mount, folder, ownPage ? location.href.split(/[?#]/)[0] : `${folder}index.html`);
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
    this.#mount.inert = false;
    if (this.#mount.isConnected) this.root.querySelector("style")?.remove();
    else this.root.replaceChildren(this.#mount);
    this.root.append(this.announcer);
    this.#measure([...this.#measured]);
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
    this.#sizes.disconnect();
    clearTimeout(this.#playTimer);
    this.page?.free();
    this.page = undefined;
    this.root.replaceChildren();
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
      if (workAWhile(() => page.work())) this.#keepWorking();
      this.#draw(page);
      for (const effect of JSON.parse(page.take_effects())) perform(this, effect);
      this.#afterEffects();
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

  /** @param {boolean} edited Stepping alone is stored only where there is work already, so a link keeps opening at its step. */
  async store(edited) {
    try {
      if (!this.#reopen && !this.page?.is_borrowed() && (edited || this.memory?.hasWork)) await this.memory?.write(this);
      this.#storageFailed = false;
    } catch {
      if (this.#storageFailed) return;
      this.#storageFailed = true;
      this.update((page) => page.complain("The browser’s storage is full, so a reload would lose this work. Save it from the Export menu."));
    }
  }

  /** @param {Page} page */
  #draw(page) {
    // Removing the focused element sends an event in the middle of drawing.
    this.#drawing = true;
    const hadFocus = this.root.activeElement !== null;
    try {
      page.draw();
      // A control that has gone must not take the keyboard with it.
      const home = this.root.querySelector(/** @type {"div"} */ ("dialog[open][data-open]")) ?? this.root.getElementById("app");
      if (hadFocus && !this.root.activeElement) home?.focus({ preventScroll: true });
    } finally {
      this.#drawing = false;
    }
    const frames = new Set(this.root.querySelectorAll("[data-measure]"));
    for (const gone of this.#measured) if (!frames.has(gone)) this.#sizes.unobserve(gone);
    for (const frame of frames) if (!this.#measured.has(frame)) this.#sizes.observe(frame);
    this.#measured = frames;
  }

  #afterEffects() {
    const dialog = this.root.querySelector("dialog");
    if (dialog && dialog.open !== dialog.hasAttribute("data-open")) dialog[dialog.open ? "close" : "showModal"]();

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

  /** @param {Element[]} frames */
  #measure(frames) {
    this.update((page) => {
      for (const frame of frames.filter(({ clientWidth }) => clientWidth > 0)) {
        const scale = parseFloat(getComputedStyle(frame).fontSize) / PLOT_FONT_PX;
        page.resized(frame.id, frame.clientWidth / scale, frame.clientHeight / scale);
      }
    });
  }

  /** @param {Event} event */
  #handle(event) {
    const { target } = event;
    // The preview in the embed dialog is a playground of its own.
    if (this.#drawing || !(target instanceof Element) || target.shadowRoot) return;
    if (target instanceof HTMLInputElement && target.type === "file" && event.type !== "keydown") {
      if (event.type !== "change") return;
      this.#open(target.files?.[0]);
      // So that choosing the same file again is a change too.
      target.value = "";
      return;
    }
    if (POINTING.includes(event.type)) this.#light(event.type.endsWith("out") ? null : target.closest(".in-numbers [data-from]"));
    const handled = this.page ? this.page.handle(event, target) : false;
    if (handled) this.update();
    this.#latest = event;
    const stillMatters = () => !FLEETING.includes(event.type) || this.#latest === event;
    if (handled === undefined) this.#later((page) => stillMatters() && page.handle(event, target));
    // Whoever points at a setting or a menu is about to need the complete module.
    else if (this.#reopen && target.closest(".settings, .header, .details")) loadComplete().catch(() => {});
  }

  /**
   * The styles light up whatever a number came from.
   * @param {Element | null} number
   */
  #light(number) {
    const source = number?.getAttribute("data-from") ?? "";
    if (this.#mount.dataset.lit !== source) this.#mount.dataset.lit = source;
  }

  /** @param {((page: Page) => void) | undefined} change */
  #later(change) {
    this.updateFully(change).catch((error) => this.update((page) => page.complain(`The rest of the playground did not load. ${error.message}`)));
  }

  /** @param {DragEvent} event */
  #drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") this.#open(event.dataTransfer.files[0]);
  }

  /** @param {File | undefined} file */
  #open(file) {
    if (!file) return;
    const id = randomId();
    this.files.set(id, file);
    this.#later((page) => page.open_file(id, file.name, file.size));
  }
}
