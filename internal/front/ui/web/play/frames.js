// The timing of the game. romgraft runs the frames that this asks for over a WebSocket, and answers with their picture and sound.

// After a stall, the game catches up by this many frames at most.
const MOST_FRAMES = 15;

// Adds some seconds' worth to the frames that are due.
const framesDue = (due, seconds, perSecond, speaker) => Math.min(due + seconds * perSecond * (speaker?.pace ?? 1), MOST_FRAMES);

class FrameClock {
  // A second request may go before the first is answered. More would only delay the buttons.
  static #MOST_UNANSWERED = 2;
  // Frames follow the screen's refreshes, which makes motion smooth. When those are late, a timer keeps the sound going.
  static #LATE_REFRESH = 30;
  static #TIMER = 8;

  #socket;
  #options;
  #unanswered = 0;
  #run = null;

  // options has perSecond, speaker(), request() for the rest of a request, onFrame({ count, picture, sound, … }) and onError(messages).
  constructor(options) {
    this.#options = options;
    this.#socket = Object.assign(new WebSocket(`ws://${location.host}/play/frames${location.search}`), {
      binaryType: "arraybuffer",
      onmessage: (event) => this.#receive(event.data),
      onclose: () => options.onError([{ severity: "error", text: "romgraft has stopped", next: ["start it again, and use the page that it opens"] }]),
    });
  }

  get isRunning() {
    return !!this.#run;
  }

  start() {
    const now = performance.now();
    const run = this.#run = { last: now, refreshed: now, due: 0, isPictureDue: true };
    run.timer = setInterval(() => performance.now() - run.refreshed > FrameClock.#LATE_REFRESH && this.#tick(), FrameClock.#TIMER);
    const refresh = () => {
      if (this.#run !== run) return;
      Object.assign(run, { refreshed: performance.now(), isPictureDue: true });
      this.#tick();
      requestAnimationFrame(refresh);
    };
    requestAnimationFrame(refresh);
  }

  stop() {
    if (this.#run) this.#send(0, true); // The last frames may have come without their picture.
    clearInterval(this.#run?.timer);
    this.#run = null;
  }

  close() {
    this.stop();
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #tick() {
    const run = this.#run, now = performance.now();
    run.due = framesDue(run.due, (now - run.last) / 1000, this.#options.perSecond, this.#options.speaker());
    run.last = now;
    const frames = Math.round(run.due);
    if (frames < 1 || this.#unanswered >= FrameClock.#MOST_UNANSWERED || !this.#send(frames, run.isPictureDue)) return;
    run.due -= frames;
    run.isPictureDue = false;
  }

  #send(frames, picture) {
    if (this.#socket.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify({ ...this.#options.request(), frames, picture }));
    this.#unanswered++;
    return true;
  }

  #receive(body) {
    this.#unanswered--;
    const pixelsAt = new Uint8Array(body).indexOf("\n".charCodeAt(0)) + 1;
    const frame = JSON.parse(new TextDecoder().decode(body.slice(0, pixelsAt)));
    if (frame.errors) return this.#options.onError(frame.errors);
    const pixels = new Uint8ClampedArray(body, pixelsAt, 4 * frame.width * frame.height);
    const picture = pixels.length ? new ImageData(pixels, frame.width) : null;
    this.#options.onFrame({ ...frame, picture, sound: new Int16Array(body.slice(pixelsAt + pixels.length)) });
  }
}
