// This device's camera. It opens again by itself when the system takes it away.

const WIDEST = 1280; // pixels of a frame that is sent
const QUALITY = 0.82;
const PATIENCE = 500; // milliseconds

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

export class Lens extends EventTarget {
  stream = null;
  #video;
  #canvas = document.createElement("canvas");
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

  /** The picture of this moment as a JPEG, at the size that the lens has now; null if there is none. */
  async frame() {
    if (document.hidden) return null;
    await this.#opening.catch(() => {});
    if (this.#track?.readyState !== "live") await this.open();
    if (this.#video.paused) await this.#video.play();
    const { videoWidth, videoHeight } = this.#video;
    if (!videoWidth || this.#track.muted) return null;
    const scale = Math.min(1, WIDEST / Math.max(videoWidth, videoHeight));
    Object.assign(this.#canvas, { width: Math.round(videoWidth * scale), height: Math.round(videoHeight * scale) });
    this.#canvas.getContext("2d").drawImage(this.#video, 0, 0, this.#canvas.width, this.#canvas.height);
    return jpegOf(this.#canvas);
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
