// Plays the sound that comes with each picture, through Web Audio.

// A piece of sound is meant to start some seconds after it arrives, which leaves time for the next one to be late. This lead starts
// at SHORTEST_LEAD. On a busy computer it grows by LEAD_GROWTH after each break, up to LONGEST_LEAD, and it shrinks again
// by LEAD_DECAY for each second played. No more than QUEUE_SLACK seconds beyond it ever wait to be heard.
const SHORTEST_LEAD = 0.05, LONGEST_LEAD = 0.2, LEAD_GROWTH = 1.6, LEAD_DECAY = 0.001, QUEUE_SLACK = 0.1;
// The game's speed changes by PACE_GAIN for each second that the lead is off, and by MOST_PACE_CHANGE at most.
const PACE_GAIN = 0.5, MOST_PACE_CHANGE = 0.02;
// The console's samples in a second, for each channel. The browser converts them to the sound card's rate.
const SAMPLE_RATE = 48000;

class Speaker {
  // The sound card's clock never quite agrees with the one that times the frames, so the queue would slowly run dry or grow.
  // pace is the factor on the game's speed that keeps it at the lead. The samples are left as they are, and so is the pitch.
  pace = 1;
  #lead = SHORTEST_LEAD;
  #context;
  #queued = new Set();
  #end = -1; // where the queue ends, in samples of the context's clock, so that pieces join exactly

  constructor(context) {
    this.#context = context;
  }

  // False while it is off, and while the browser withholds sound.
  get isOn() {
    return this.#context.state === "running";
  }

  turn(on) {
    this.#clear();
    // The browser refuses if it has no sound device. isOn then stays false, and the game plays in silence.
    (on ? this.#context.resume() : this.#context.suspend()).catch(() => {});
  }

  // Queues 16-bit samples, left and right in turn, that end with the picture now shown.
  play(samples) {
    if (!samples.length || !this.isOn) return;
    const now = Math.ceil(this.#context.currentTime * SAMPLE_RATE), hasRunDry = this.#end >= 0 && this.#end < now;
    const wanted = hasRunDry ? this.#lead * LEAD_GROWTH : this.#lead - LEAD_DECAY * samples.length / 2 / SAMPLE_RATE;
    this.#lead = Math.max(SHORTEST_LEAD, Math.min(wanted, LONGEST_LEAD));
    const lead = Math.round(this.#lead * SAMPLE_RATE);
    if (this.#end < now || this.#end + samples.length / 2 > now + lead + QUEUE_SLACK * SAMPLE_RATE) {
      // The game has only started, or has stalled and caught up. Its older sound would put all the rest behind the picture.
      this.#clear();
      samples = samples.subarray(-2 * Math.round(SHORTEST_LEAD * SAMPLE_RATE));
      this.#end = now + lead;
    }
    const change = (this.#lead - (this.#end - now) / SAMPLE_RATE) * PACE_GAIN;
    this.pace = 1 + Math.max(-MOST_PACE_CHANGE, Math.min(change, MOST_PACE_CHANGE));

    const source = this.#context.createBufferSource();
    source.buffer = this.#bufferOf(samples);
    source.connect(this.#context.destination);
    source.onended = () => this.#queued.delete(source);
    source.start(this.#end / SAMPLE_RATE);
    this.#queued.add(source);
    this.#end += samples.length / 2;
  }

  #bufferOf(samples) {
    const buffer = this.#context.createBuffer(2, samples.length / 2, SAMPLE_RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let i = 0; i < channel.length; i++) channel[i] = samples[2 * i + side] / 0x8000;
    }
    return buffer;
  }

  #clear() {
    for (const source of this.#queued) source.stop();
    this.#queued.clear();
    this.#end = -1;
    this.pace = 1;
  }
}
