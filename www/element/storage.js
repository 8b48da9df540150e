// Keeps the work across reloads. The small part is written at once, to this tab's storage and to the storage that a new
// tab starts from. Long series and the loaded file go to IndexedDB under a random id that the small part names.

const PREFIX = "kalman-playground:";
/** Large entries kept, newest first. Another tab may still need one that this tab has replaced. */
const KEPT = 8;

/** @typedef {{ saved: string, bulk?: string, file?: number }} Entry */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * @template T
 * @param {(store: IDBObjectStore) => Promise<T>} use
 */
async function withStore(use) {
  const opening = indexedDB.open("kalman-playground", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("large").createIndex("time", "time");
  const database = await settled(opening);
  const transaction = database.transaction("large", "readwrite");
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([use(transaction.objectStore("large")), committed]).finally(() => database.close());
  return result;
}

/**
 * @param {string | number} id
 * @param {Blob} blob
 * @param {string | number | undefined} replaced an entry of this tab's that nothing else can name
 */
const putLarge = (id, blob, replaced) =>
  withStore(async (store) => {
    if (replaced) store.delete(replaced);
    store.put({ blob, time: Date.now() }, id);
    const ids = await settled(store.index("time").getAllKeys());
    ids.slice(0, -KEPT).forEach((old) => store.delete(old));
  });

/**
 * @param {string | number | undefined} id
 * @returns {Promise<Blob | undefined>}
 */
const getLarge = async (id) => (id ? withStore(async (store) => (await settled(store.get(id)))?.blob) : undefined);

/** A number above zero that fits 31 bits. */
export const randomId = () => 1 + Math.floor(Math.random() * 2 ** 30);

export class Memory {
  #key;
  /** @type {Storage[]} */
  #places = [];
  /** @type {Entry | undefined} */
  #entry;
  /** @type {string | undefined} */
  #ownBulk;
  #writing = Promise.resolve();
  #queued = false;

  /** @param {string} key One that starts with "tab:" is forgotten with the tab. */
  constructor(key) {
    this.#key = PREFIX + key;
    try {
      this.#places = key.startsWith("tab:") ? [sessionStorage] : [sessionStorage, localStorage];
    } catch {
      // A sandbox forbids storage, and the playground works without it.
    }
  }

  get hasWork() {
    return this.#entry !== undefined;
  }

  async read() {
    const text = this.#places.map((place) => place.getItem(this.#key)).find(Boolean);
    if (!text) return undefined;
    const entry = (this.#entry = /** @type {Entry} */ (JSON.parse(text)));
    const [bulk, file] = await Promise.all([getLarge(entry.bulk), getLarge(entry.file)]);
    return { saved: entry.saved, bulk: bulk && new Uint8Array(await bulk.arrayBuffer()), file, fileId: entry.file };
  }

  /**
   * Rejects when the storage is full.
   * @param {import("./session.js").Session} session
   */
  async write(session) {
    const { page } = session;
    if (!page || this.#places.length === 0) return;
    if (!page.has_bulk()) this.#writeEntry({ saved: page.saved(), file: this.#entry?.file });
    if (this.#queued || (!page.has_bulk() && page.file_id() === this.#entry?.file)) return;
    this.#queued = true;
    const writing = this.#writing.then(() => this.#writeLarge(session));
    this.#writing = writing.catch(() => {});
    await writing;
  }

  /**
   * The entry is written last, so it never names series that are not stored yet.
   * @param {import("./session.js").Session} session
   */
  async #writeLarge({ page, files }) {
    this.#queued = false;
    if (!page) return;
    const entry = { saved: page.saved(), bulk: page.has_bulk() ? this.#entry?.bulk : undefined, file: page.file_id() };
    const file = entry.file === this.#entry?.file ? undefined : files.get(entry.file ?? 0);
    if (page.has_bulk() && (page.bulk_changed() || !entry.bulk)) {
      entry.bulk = `bulk ${randomId()}`;
      const replaced = this.#ownBulk;
      // If this fails, the next write must try again instead of naming the old series.
      if (this.#entry) this.#entry.bulk = undefined;
      await putLarge(entry.bulk, new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (page.bulk())]), replaced);
      this.#ownBulk = entry.bulk;
    }
    this.#writeEntry(entry);
    if (entry.file && file) await putLarge(entry.file, file, undefined);
  }

  /** @param {Entry} entry */
  #writeEntry(entry) {
    this.#entry = entry;
    for (const place of this.#places) place.setItem(this.#key, JSON.stringify(entry));
  }
}
