// A running playground: passes events in, keeps the drawing up to date, and lets go of everything when closed.
import { Page } from "#bindings/page.js";
import { perform } from "./effects.js";
import { breathe, workAWhile } from "./pace.js";
import { folder } from "./shared.js";
import { randomId } from "./storage.js";

const EVENTS = `click input change keydown paste focusin focusout cancel wheel
  pointerdown pointermove pointerup pointerout pointercancel`.split(/\s+/);
/** The size of text that plots are laid out for. In larger type they are drawn smaller and scaled up. */
const PLOT_FONT_PX = 15;

export class Session {
  /** @type {Page | undefined} Undefined once closed. */
  page;
  /** @type {Map<number, Blob>} */
  files = new Map();
  /** @type {import("./storage.js").Memory | undefined} */
  memory;
  announcer = Object.assign(document.createElement("div"), { className: "unseen", role: "status" });

  #mount;
  #listeners = new AbortController();
  #sizes = new ResizeObserver((entries) => this.#measure(entries));
  /** @type {Set<Element>} */
  #measured = new Set();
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
    this.#mount.inert = false;
    if (this.#mount.isConnected) root.querySelector("style")?.remove();
    else root.replaceChildren(this.#mount);
    root.append(this.announcer);
    const ownPage = root.host.hasAttribute("site") || !folder;
    this.page = new Page(this.#mount, folder, ownPage ? location.href.split(/[?#]/)[0] : `${folder}index.html`);

    const options = { signal: this.#listeners.signal, passive: false };
    // `cancel` does not bubble.
    for (const type of EVENTS) root.addEventListener(type, (event) => this.#handle(event), { ...options, capture: type === "cancel" });
    for (const type of ["dragover", "drop"]) root.addEventListener(type, (event) => this.#drag(/** @type {DragEvent} */ (event)), options);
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
      if (edited || this.memory?.hasWork) await this.memory?.write(this);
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

  /** @param {ResizeObserverEntry[]} entries */
  #measure(entries) {
    this.update((page) => {
      for (const { target, contentRect } of entries.filter((entry) => entry.contentRect.width > 0)) {
        const scale = parseFloat(getComputedStyle(target).fontSize) / PLOT_FONT_PX;
        page.resized(target.id, contentRect.width / scale, contentRect.height / scale);
      }
    });
  }

  /** @param {Event} event */
  #handle(event) {
    const { target } = event;
    // The preview in the embed dialog is a playground of its own.
    if (this.#drawing || (target instanceof Element && target.shadowRoot)) return;
    if (target instanceof HTMLInputElement && target.type === "file" && event.type !== "keydown") {
      if (event.type !== "change") return;
      this.#open(target.files?.[0]);
      // So that choosing the same file again is a change too.
      target.value = "";
    } else if (this.page?.handle(event)) {
      this.update();
    }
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
    this.update((page) => page.open_file(id, file.name, file.size));
  }
}
