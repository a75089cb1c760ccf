// Python in place of a server: one job at a time, and nothing is answered or announced before it is saved.

import { free } from "./memory.js";
import { Picture, pictureIn } from "./pictures.js";
import { addCameraParts } from "./python.js";
import { BLOCK, Overtaken } from "./vault.js";

const COUNTER = [24, 28]; // the bytes of an SQLite file that count its changes

/** A cause that the shell has a sentence for. */
export class Trouble extends Error {
  constructor(word, cause) {
    super(String(cause));
    this.word = word;
  }
}

const counterIn = ([first]) => String(first?.subarray(...COUNTER));
const whyUnsaved = (error) => (error?.name === "QuotaExceededError" ? "full" : "failing");

/** Python's bytes as an array, and its text as it is. */
function takenOver(piece) {
  if (typeof piece === "string") return piece;
  const array = piece.toJs();
  piece.destroy();
  return array;
}

function joined(pieces) {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

function bodyOf(pieces) {
  if (pieces.length === 1) return pieces[0];
  const body = joined(pieces);
  pieces.forEach(free);
  return body;
}

export class Server {
  #python;
  #gateway;
  #vault;
  #news;
  #tell;
  #last = Promise.resolve();
  #cameraParts = null;
  #block = new Uint8Array(BLOCK);

  /** `tell` takes what the shell should show: {waiting} for the camera's parts, {unloaded} if they fail, and {unsaved}. */
  constructor(python, root, vault, tell) {
    [this.#python, this.#vault, this.#tell] = [python, vault, tell];
    this.#gateway = python.pyimport("web.phone.gateway").Gateway(root);
    this.#news = new BroadcastChannel(`news of ${root}`);
  }

  /** With what the vault has loaded. */
  async start() {
    this.#reopen();
    // A new file can wait for its first write, and a full disk must not hinder an export.
    await this.#save().catch(() => {});
    this.#vault.keepSpareRoom().catch(() => {});
  }

  async answer(head, body, frame) {
    const lacking = this.#gateway.needs_camera(head.method, head.path) && !(await this.#addCameraParts());
    const picture = frame ? new Picture(frame) : await pictureIn(body, head.headers["content-type"]);
    const ask = (hindrance = lacking ? "no camera" : "") => {
      const answer = this.#gateway.answer(JSON.stringify(head), body, picture ?? undefined, hindrance);
      const [json, ...pieces] = Array.from(answer, takenOver);
      answer.destroy();
      return { ...JSON.parse(json), body: bodyOf(pieces) };
    };
    const answer = await this.#inTurn(() => this.#saved(ask));
    for (const array of [picture?.rgba, body]) free(array);
    return answer;
  }

  tick() {
    return this.#inTurn(async () => {
      this.#gateway.tick();
      await this.#save().catch(() => this.#reopen()); // the next request catches up, or says what is wrong
    });
  }

  #inTurn(job) {
    return (this.#last = this.#last.then(job, job));
  }

  /** Asks on top of what other tabs have saved, and again if one of them was quicker. */
  async #saved(ask) {
    for (;;) {
      try {
        await this.#catchUp();
      } catch (error) {
        if (error instanceof Trouble) throw error;
        return ask(whyUnsaved(error));
      }
      const before = this.#counter();
      const answer = ask();
      try {
        await this.#save();
        return answer;
      } catch (error) {
        const wrote = this.#counter() !== before;
        this.#reopen();
        if (error instanceof Overtaken) continue;
        const makesRoom = answer.headers.some(([name]) => name === "Qwirkle-Makes-Room");
        if (makesRoom && whyUnsaved(error) === "full" && (await this.#vault.freeSpareRoom())) continue;
        this.#tell({ unsaved: whyUnsaved(error) });
        return wrote ? ask(whyUnsaved(error)) : answer;
      }
    }
  }

  async #catchUp() {
    if (!(await this.#vault.isBehind())) return;
    await this.#vault.load();
    this.#reopen();
    this.#tell({ unsaved: null }); // another tab has saved, so the storage works again
  }

  async #save() {
    if (this.#vault.isDamaged || this.#counter() !== counterIn(this.#vault.blocks)) {
      await this.#vault.save(this.#blocks());
      this.#tell({ unsaved: null });
    }
    for (const piece of JSON.parse(this.#gateway.news())) this.#news.postMessage(piece);
  }

  #counter() {
    return counterIn(this.#blocks());
  }

  /** Python's file. Each block is valid only until the next is read. */
  *#blocks() {
    const { FS } = this.#python;
    const stream = FS.open(this.#gateway.file, "r");
    try {
      for (let length; (length = FS.read(stream, this.#block, 0, BLOCK)); ) yield this.#block.subarray(0, length);
    } finally {
      FS.close(stream);
    }
  }

  /** Forgets all that is not in the vault. */
  #reopen() {
    const { FS } = this.#python;
    const { file } = this.#gateway;
    this.#gateway.close();
    FS.mkdirTree(file.slice(0, file.lastIndexOf("/")));
    FS.writeFile(file, joined(this.#vault.blocks), { canOwn: true });
    const fault = this.#gateway.open();
    if (fault) throw new Trouble("unreadable", fault);
    this.#vault.isDamaged = this.#gateway.was_rebuilt();
  }

  /** Resolves to whether they are there. Other requests go on meanwhile. */
  #addCameraParts() {
    const add = async () => {
      this.#tell({ waiting: true });
      try {
        await addCameraParts(this.#python);
        return true;
      } catch (error) {
        this.#tell({ unloaded: error instanceof WebAssembly.CompileError ? "old" : "other" });
        console.warn(error);
        this.#cameraParts = null;
        return false;
      } finally {
        this.#tell({ waiting: false });
      }
    };
    return (this.#cameraParts ??= add());
  }
}
