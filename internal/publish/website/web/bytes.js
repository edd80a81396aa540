// Reading and making files of any size. Every file is a Blob, which the browser keeps on its disk, so only a chunk is ever in memory.
//
// Long work takes a task: {signal, start(label, total)}. start shows a stage, and returns a function that is told of each amount done.

const CHUNK = 4 << 20;
// A dual-layer DVD has 8 GiB.
const MAX_UNPACKED = 16 * 2 ** 30;

// Refusal is a problem that the player can understand, with the step to take next.
class Refusal extends Error {
  constructor(text, next) {
    super(text);
    this.next = next;
  }
}

const damaged = (name) => new Refusal(`“${name}” is damaged or cut off.`, "Copy it again. If another program can unpack it, choose what comes out.");

// read returns some bytes of a blob, or as many of them as it has.
async function read(blob, at, size) {
  return new Uint8Array(await blob.slice(at, at + size).arrayBuffer());
}

const fieldsOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

// latin1 returns a character for each byte.
const latin1 = (bytes) => String.fromCharCode(...bytes);

const has = (bytes, at, mark) => latin1(bytes.subarray(at, at + mark.length)) === mark;

// chunksOf yields all of a blob, and shows how far it has come.
async function* chunksOf(blob, task, label, size = CHUNK) {
  const step = task.start(label, blob.size);
  let next = read(blob, 0, size);
  for (let at = 0; at < blob.size; at += size) {
    const chunk = await next;
    task.signal.throwIfAborted();
    // The next chunk is read while the caller works on this one. Nobody waits for it if the caller stops.
    next = read(blob, at + size, size);
    next.catch(() => {});
    yield chunk;
    step(chunk.length);
  }
}

function streamOf(chunks, failed) {
  return new ReadableStream({
    async pull(controller) {
      try {
        const { done, value } = await chunks.next();
        done ? controller.close() : controller.enqueue(value);
      } catch (error) {
        failed(error);
        throw error;
      }
    },
    cancel: () => chunks.return(),
  });
}

// spool returns a blob of all that a generator yields. Browsers write the body of a Response to a temporary file as it arrives,
// which they do not do for the parts of a new Blob. That needs no permission, and works on any host and from a disk.
async function spool(chunks) {
  let cause; // A Response reports every failure as one of the network.
  try {
    return await new Response(streamOf(chunks, (error) => (cause = error))).blob();
  } catch {
    throw cause ?? new Refusal("The browser has no room for a temporary copy of the game.",
      "Free some room on your disk, and use a window that is not private. Unpacking the dump yourself also helps.");
  }
}

// gunzip unpacks a blob in gzip's format, which includes a check of its CRC.
function gunzip(blob, name, task) {
  async function* slices() {
    // A browser unpacks all that it is given at once, and the blank parts of a disc grow a thousandfold.
    const size = 32 << 10;
    for await (const chunk of chunksOf(blob, task, `Unpacking “${name}”`)) {
      for (let at = 0; at < chunk.length; at += size) {
        task.signal.throwIfAborted();
        yield chunk.subarray(at, at + size);
      }
    }
  }
  async function* unpacked() {
    let cause;
    const reader = streamOf(slices(), (error) => (cause = error)).pipeThrough(new DecompressionStream("gzip")).getReader();
    for (let total = 0; total <= MAX_UNPACKED; ) {
      const { done, value } = await reader.read().catch(() => Promise.reject(cause ?? damaged(name)));
      if (done) return;
      total += value.length;
      yield value;
    }
    throw new Refusal(`“${name}” holds more than any disc does.`, "Choose the dump of one game.");
  }
  return spool(unpacked());
}
