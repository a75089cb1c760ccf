// The database's file in the browser's storage, block by block. A save is one transaction: all of it or none.
// Each names the revision that it follows, so a tab can never write over what another has saved.

export const BLOCK = 2 ** 15; // bytes
const SPARE = 2 ** 22; // bytes; deleting a game writes over all the blocks that held it and its photos
const [STORE, HEAD] = ["file", "head"];
const DAMAGED = IDBKeyRange.bound(["damaged"], ["damaged", []]); // the keys of files that have been rebuilt

/** Another tab has saved meanwhile. */
export class Overtaken extends Error {}

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function differ(one, other) {
  if (one.length !== other?.length) return true;
  const [these, those] = [one, other].map(({ buffer, byteOffset, length }) => new Uint32Array(buffer, byteOffset, length / 4));
  for (let at = 0; at < these.length; at++) if (these[at] !== those[at]) return true;
  return false;
}

/** The new file's blocks. Only those that have changed are copied, so that a long history needs no third copy. */
const merged = (old, blocks) => Array.from(blocks, (block, number) => (differ(block, old[number]) ? block.slice() : old[number]));

export class Vault {
  /** @type {Uint8Array<ArrayBuffer>[]} The file as it was last loaded or saved. */
  blocks = [];
  /** Whether `blocks` had to be rebuilt. The next save then keeps them beside the new file. */
  isDamaged = false;
  #name;
  #connection = null;
  #revision;

  constructor(name) {
    this.#name = name;
  }

  /** Whether the storage holds another file than `blocks`. */
  async isBehind() {
    return (await this.#read((store) => result(store.get(HEAD))))?.revision !== this.#revision;
  }

  async load() {
    const [head, blocks] = await this.#read((store) => Promise.all([store.get(HEAD), store.getAll(IDBKeyRange.bound(0, Infinity))].map(result)));
    [this.#revision, this.blocks] = [head?.revision, blocks];
  }

  /** When it resolves, the file is on the disk. */
  async save(file) {
    const [revision, blocks] = [crypto.randomUUID(), merged(this.blocks, file)];
    const damaged = this.isDamaged && new Uint8Array(await new Blob(this.blocks).arrayBuffer());
    await this.#transact("readwrite", async (store) => {
      if ((await result(store.get(HEAD)))?.revision !== this.#revision) throw new Overtaken();
      if (damaged) store.put(damaged, ["damaged", Date.now()]);
      for (const [number, block] of blocks.entries()) if (block !== this.blocks[number]) store.put(block, number);
      store.delete(IDBKeyRange.bound(blocks.length, Infinity));
      store.put({ revision, length: blocks.reduce((sum, { length }) => sum + length, 0) }, HEAD);
    });
    [this.#revision, this.blocks, this.isDamaged] = [revision, blocks, false];
  }

  /** The key of the oldest damaged file that is kept, if there is one. */
  damagedKey() {
    return this.#read((store) => result(store.getKey(DAMAGED)));
  }

  damagedFile(key) {
    return this.#read((store) => result(store.get(key)));
  }

  forgetDamaged(key) {
    return this.#transact("readwrite", (store) => result(store.delete(key)));
  }

  /** Takes room that `freeSpareRoom` can give back when the storage is full. */
  async keepSpareRoom() {
    const cache = await caches.open(`spare room for ${this.#name}`);
    if ((await cache.keys()).length) return;
    const noise = crypto.getRandomValues(new Uint8Array(BLOCK));
    await cache.put("spare", new Response(new Blob(Array(SPARE / BLOCK).fill(noise))));
  }

  /** Resolves to whether there was any. */
  async freeSpareRoom() {
    return (await caches.open(`spare room for ${this.#name}`)).delete("spare");
  }

  /** A browser may drop the connection and tell of that only by failing. Reading again does no harm. */
  #read(work) {
    return this.#transact("readonly", work).catch(() => {
      this.#connection?.close();
      this.#connection = null;
      return this.#transact("readonly", work);
    });
  }

  async #transact(mode, work) {
    const transaction = await this.#begin(mode).catch(() => this.#begin(mode)); // a phone drops idle connections
    const ended = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const working = work(transaction.objectStore(STORE));
    working.catch(() => transaction.abort()).catch(() => {}); // it may have ended already
    return (await Promise.all([working, ended]))[0];
  }

  async #begin(mode) {
    try {
      this.#connection ??= await this.#connect();
      return this.#connection.transaction(STORE, mode, { durability: "strict" });
    } catch (error) {
      this.#connection = null;
      throw error;
    }
  }

  async #connect() {
    const opening = indexedDB.open(this.#name);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    const connection = await result(opening);
    connection.onversionchange = () => connection.close();
    return connection;
  }
}

/** For the demo, which leaves nothing behind. */
export class NoVault {
  blocks = [];
  isBehind = async () => false;
  load = async () => {};
  keepSpareRoom = async () => {};
  save = async (file) => void (this.blocks = merged(this.blocks, file));
}
