// This device's camera. It opens again by itself when the system takes it away.

import { onDevice } from "./host.js";

const WIDEST = 1280; // pixels of a frame that is sent
const QUALITY = 0.82;
const PATIENCE = 500; // milliseconds
const THUMBNAIL = { width: 160, height: 120 };
const CHANGE = 16; // levels by which a channel of a thumbnail's pixel has changed; noise makes less
const HUNG = 8000; // milliseconds without a new picture
const STIR = 12; // changed channels that make a movement; a fingertip makes more

/** Chrome encodes in idle time, and can wait seconds for some. The camera would count as lost by then. */
function jpegOf(canvas) {
  return new Promise((done) => {
    const impatient = setTimeout(() => {
      const bytes = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
      done(new Blob([Uint8Array.from(bytes, (byte) => byte.charCodeAt(0))], { type: "image/jpeg" }));
    }, PATIENCE);
    canvas.toBlob((blob) => (clearTimeout(impatient), done(blob)), "image/jpeg", QUALITY);
  });
}

function differ(one, other) {
  let changed = 0;
  for (let at = 0; at < one.length; at++) if (Math.abs(one[at] - other[at]) > CHANGE && ++changed === STIR) return true;
  return false;
}

export class Lens extends EventTarget {
  stream = null;
  #video;
  #canvas = document.createElement("canvas");
  #small = Object.assign(document.createElement("canvas"), THUMBNAIL).getContext("2d", { willReadFrequently: false });
  #lastThumbnail = null;
  #lastSignOfLife = { frames: 0, sum: -1, at: 0 };
  #choice = null;
  #opening = Promise.resolve();

  /** Dispatches "change" when `stream` is another. */
  constructor(video) {
    super();
    this.#video = video;
  }

  get id() {
    return this.#track?.getSettings().deviceId;
  }

  get #track() {
    return this.stream?.getVideoTracks()[0];
  }

  /** Phones allow one open lens, so quick changes take their turns and the last one wins. */
  open(choice = this.#choice) {
    this.#choice = choice;
    const step = () => choice === this.#choice && this.#open(choice);
    return (this.#opening = this.#opening.then(step, step));
  }

  close() {
    const step = () => this.#use(null);
    return (this.#opening = this.#opening.then(step, step));
  }

  async choices() {
    return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
  }

  /** Whether the picture has stayed the same since this last found a change. It costs far less than a frame. */
  isStill() {
    if (document.hidden || this.#track?.readyState !== "live" || this.#video.paused || !this.#video.videoWidth) return false;
    const data = this.#thumbnail();
    if (this.#lastThumbnail && !differ(data, this.#lastThumbnail)) return true;
    this.#lastThumbnail = data;
    return false;
  }

  /** The picture of this moment, or null if there is none. It is a JPEG only if it has to cross a network. */
  async frame() {
    if (document.hidden) return null;
    await this.#opening.catch(() => {});
    if (this.#track?.readyState !== "live") await this.open();
    if (this.#video.paused) await this.#video.play();
    const { videoWidth, videoHeight } = this.#video;
    if (!videoWidth || this.#track.muted || this.#hasHung()) return null;
    const scale = Math.min(1, WIDEST / Math.max(videoWidth, videoHeight));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    if (this.#canvas.width !== width || this.#canvas.height !== height) Object.assign(this.#canvas, { width, height });
    const pen = this.#canvas.getContext("2d", { willReadFrequently: onDevice });
    pen.drawImage(this.#video, 0, 0, width, height);
    return onDevice ? pen.getImageData(0, 0, width, height) : jpegOf(this.#canvas);
  }

  #thumbnail() {
    this.#small.drawImage(this.#video, 0, 0, THUMBNAIL.width, THUMBNAIL.height);
    return this.#small.getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height).data;
  }

  /**
   * A camera can hang without being muted. Some browsers count no frames, or only those on the screen,
   * so the pixels must stand still too. Those of a working camera never do.
   */
  #hasHung() {
    const frames = this.#video.getVideoPlaybackQuality().totalVideoFrames;
    const last = this.#lastSignOfLife;
    const sum = frames && frames === last.frames ? this.#thumbnail().reduce((all, one) => all + one, 0) : -1;
    if (sum < 0 || sum !== last.sum) this.#lastSignOfLife = { frames, sum, at: performance.now() };
    return performance.now() - this.#lastSignOfLife.at > HUNG;
  }

  async #open(choice) {
    this.#use(null);
    // The width alone: with a height too, a browser crops the picture to that shape.
    const ask = (which) => navigator.mediaDevices.getUserMedia({ video: { width: WIDEST, ...which } });
    const usual = () => ask({ facingMode: "environment" });
    this.#use(await (choice ? ask({ deviceId: { exact: choice } }).catch(usual) : usual()));
  }

  #use(stream) {
    for (const track of this.stream?.getTracks() ?? []) track.stop();
    this.#video.srcObject = this.stream = stream;
    this.dispatchEvent(new Event("change"));
  }
}
