// Long series and loaded files, in IndexedDB. Every tab shares it, so each holds a lock on the entries that it needs.

/** The newest entries are kept, whether or not a tab holds them. */
const KEPT = 8;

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
 */
export const putLarge = (id, blob) => withStore((store) => settled(store.put({ blob, time: Date.now() }, id)));

/**
 * @param {string | number | undefined} id
 * @returns {Promise<Blob | undefined>}
 */
export const getLarge = async (id) => (id ? withStore(async (store) => (await settled(store.get(id)))?.blob).catch(() => undefined) : undefined);

/**
 * Keeps an entry from being swept, until the tab closes or the function returned is called.
 * @param {string | number | undefined} id
 */
export function hold(id) {
  let release = () => {};
  const released = new Promise((resolve) => (release = () => resolve(null)));
  // Only secure pages have locks.
  const held = id && navigator.locks?.request(`kalman-playground ${id}`, { mode: "shared" }, () => released).catch(() => {});
  return () => (release(), held);
}

/** @param {string | undefined} replaced goes however new it is, unless another tab holds it */
export async function sweep(replaced) {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  await withStore(async (store) => {
    const ids = await settled(store.index("time").getAllKeys());
    const isSpare = (/** @type {IDBValidKey} */ id, /** @type {number} */ index) => id === replaced || index < ids.length - KEPT;
    for (const id of ids.filter(isSpare)) if (!held.some(({ name }) => name === `kalman-playground ${id}`)) store.delete(id);
  });
}
