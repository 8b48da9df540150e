// Defines <kalman-playground>. docs/embedding.md describes its attributes, properties, methods and events.
import { Session } from "./element/session.js";
import { loadStyles } from "./element/shared.js";
import { Memory } from "./element/storage.js";

/** Changing one of these opens another scenario. Changing any other edits the one that is open. */
const SOURCES = ["example", "src", "link", "remember"];
const SETTINGS = `measurements inputs times truth x0 p0 a b h q r start gate forecast heading label measurement calculation
  digits fractions projector smooth plot notation theme panels settings locked symbols`.split(/\s+/);

/** @typedef {{ measurement: number, measurements: number, calculation: number, backward: boolean, estimate: number[], variances: number[] }} Position */

export class KalmanPlayground extends HTMLElement {
  static observedAttributes = [...SOURCES, ...SETTINGS];

  #root = this.shadowRoot ?? this.attachShadow({ mode: "open" });
  #watcher = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.#start(), { rootMargin: "300px" });
  /** @type {Session | undefined} */
  #session;
  /** @type {Promise<void> | undefined} */
  #opening;
  /** @type {object | undefined} A scenario set before the playground has started. */
  #given;
  /** @type {{ saved: string, bulk?: Uint8Array } | undefined} The work of a playground that was removed from the page. */
  #parked;

  connectedCallback() {
    // A script may have set the property before this class was defined.
    if (Object.hasOwn(this, "scenario")) {
      this.#given = this.scenario;
      Reflect.deleteProperty(this, "scenario");
    }
    if (!this.#root.firstChild) this.#placeholder("Kalman Playground is loading…");
    if (this.hasAttribute("site")) queueMicrotask(() => this.#start());
    else this.#watcher.observe(this);
  }

  disconnectedCallback() {
    this.#watcher.disconnect();
    // Moving an element removes it and adds it again at once.
    queueMicrotask(() => {
      if (this.isConnected) return;
      const page = this.#session?.page;
      if (page?.has_scenario()) this.#parked = { saved: page.saved(), bulk: page.has_bulk() ? page.bulk() : undefined };
      this.#session?.close();
      this.#session = this.#opening = undefined;
    });
  }

  /**
   * @param {string} name
   * @param {string | null} before
   * @param {string | null} value
   */
  attributeChangedCallback(name, before, value) {
    if (before === value) return;
    this.#parked = undefined;
    if (!this.#opening) return;
    if (SOURCES.includes(name) || value === null || !this.#session?.page?.has_scenario()) {
      // Several attributes changed together open one scenario.
      const opening = (this.#opening = this.#opening.then(() => (this.#opening === opening ? this.#open() : undefined)));
    } else {
      this.#report(() => this.#session?.update((page) => page.set_attribute(name, value)));
    }
  }

  /** Resolves once the playground has opened. Reading it starts one that has not yet been scrolled to. */
  get ready() {
    return this.#start();
  }

  /** The scenario as it stands, naming the current step. Setting one that cannot be read throws. */
  get scenario() {
    const json = this.#session?.page?.scenario();
    return json ? JSON.parse(json) : this.#given;
  }

  set scenario(scenario) {
    if (this.#session) this.#session.update((page) => page.set_scenario(scenario));
    else this.#given = scenario;
  }

  /** @returns {Position | null} */
  get position() {
    return this.#session?.position() ?? null;
  }

  nextCalculation() {
    return this.#command((page) => page.step(true, false));
  }

  previousCalculation() {
    return this.#command((page) => page.step(false, false));
  }

  nextMeasurement() {
    return this.#command((page) => page.step(true, true));
  }

  previousMeasurement() {
    return this.#command((page) => page.step(false, true));
  }

  /**
   * @param {number} measurement counted from 1
   * @param {number} [calculation] how many of its calculations are done; by default all
   */
  goTo(measurement, calculation) {
    return this.#command((page) => page.go_to(measurement, calculation));
  }

  /**
   * Shows a message where the playground shows its own.
   * @param {string} text
   */
  warn(text) {
    return this.#command((page) => page.complain(text));
  }

  /** @param {(page: import("#bindings/page.js").Page) => void} change */
  async #command(change) {
    if (!this.#session) await this.ready;
    this.#session?.update(change);
    return this.position;
  }

  #start() {
    this.#watcher.disconnect();
    return (this.#opening ??= this.#open());
  }

  /** @param {string} text */
  #placeholder(text) {
    const box = Object.assign(document.createElement("div"), { textContent: text });
    box.style.cssText = "min-height:320px;display:grid;place-items:center;font:15px system-ui,sans-serif";
    this.#root.replaceChildren(box);
  }

  /** @param {() => void} attempt */
  #report(attempt) {
    try {
      attempt();
    } catch (error) {
      this.dispatchEvent(new CustomEvent("kalman-error", { detail: error, bubbles: true }));
    }
  }

  /** The scenario inside the element or at its `src`: text, an Error, or undefined. */
  async #inline() {
    const src = this.getAttribute("src");
    if (src === null) {
      // The parser may not have reached the element's children yet.
      if (document.readyState === "loading") await new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
      return this.querySelector('script[type="application/json"]')?.textContent;
    }
    const response = await fetch(src).catch(() => undefined);
    return response?.ok ? response.text() : Object.assign(new Error(`${src} could not be fetched. Check the src attribute.`), { field: "src" });
  }

  async #open() {
    const key = this.getAttribute("remember");
    const memory = key === null ? undefined : new Memory(key);
    const [sheet, inline, kept] = await Promise.all([loadStyles().catch((error) => error), this.#inline(), memory?.read().catch(() => undefined)]);
    if (sheet instanceof Error) return this.#placeholder(`Kalman Playground could not start. ${sheet.message}`);
    if (!this.isConnected) return void (this.#opening = undefined);

    this.#root.adoptedStyleSheets = [sheet];
    const session = (this.#session ??= new Session(this.#root));
    const attributes = JSON.stringify(Object.fromEntries([...this.attributes].map(({ name, value }) => [name, value])));
    const [given, work] = [this.#given, this.#parked ?? kept];
    this.#given = this.#parked = undefined;
    session.memory = memory;
    if (kept?.file && kept.fileId) session.files.set(kept.fileId, kept.file);
    this.#report(() =>
      session.update((page) => {
        try {
          if (inline instanceof Error) throw inline;
          page.open(attributes, inline);
          if (work) page.restore(work.saved, work.bulk);
          if (given) page.set_scenario(given);
          if (this.hasAttribute("site") && this.hasAttribute("link")) page.mention_own_work();
        } catch (error) {
          page.fail(/** @type {Error} */ (error).message);
          throw error;
        } finally {
          // Opening is not an edit, and is neither stored nor announced.
          page.opened();
        }
      }),
    );
    session.emit("ready");
  }
}

if (!customElements.get("kalman-playground")) customElements.define("kalman-playground", KalmanPlayground);
