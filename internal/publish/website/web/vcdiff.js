// Applying a VCDIFF patch (RFC 3284) as romgraft writes it: with the standard code table, and without secondary compression.

const ADD = 1, RUN = 2, COPY = 3;

// CODES has the one or two instructions of each opcode, as [kind, size, mode]. A size of 0 follows the opcode.
const CODES = (() => {
  const upTo = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i), modes = upTo(0, 8);
  return [
    [[RUN, 0]],
    ...upTo(0, 17).map((size) => [[ADD, size]]),
    ...modes.flatMap((mode) => [0, ...upTo(4, 18)].map((size) => [[COPY, size, mode]])),
    ...modes.flatMap((mode) => upTo(1, 4).flatMap((added) => upTo(4, mode < 6 ? 6 : 4).map((copied) => [[ADD, added], [COPY, copied, mode]]))),
    ...modes.map((mode) => [[COPY, 4, mode], [ADD, 1]]),
  ];
})();

const brokenSite = () => new Refusal("A file of this site is missing or damaged.",
  "Load the page again. If that does not help, tell its author: the folder “romgraft-files” has to lie beside the page, whole.");

// Cursor reads bytes in order.
class Cursor {
  at = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  get left() {
    return this.bytes.length - this.at;
  }

  take(size) {
    if (size > this.left) throw brokenSite();
    return this.bytes.subarray(this.at, (this.at += size));
  }

  byte() {
    if (this.left === 0) throw brokenSite();
    return this.bytes[this.at++];
  }

  // number reads seven bits from each byte, the highest first. Offsets on a disc do not fit the 32 bits of JavaScript's shifts.
  number() {
    for (let n = 0; ; ) {
      const byte = this.byte();
      n = n * 128 + (byte & 127);
      if (byte < 128) return n;
    }
  }
}

// loadPiece returns the part of a patch that a script of the site holds.
async function loadPiece(path) {
  const script = Object.assign(document.createElement("script"), { src: path });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
  if (!script.piece) throw brokenSite();
  const text = atob(script.piece), piece = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) piece[i] = text.charCodeAt(i);
  return piece;
}

// windowsOf yields the windows of the patch in some scripts. Each makes the next part of the result, of at most 16 MiB.
async function* windowsOf(scripts, task) {
  const FROM_SOURCE = 1, HAS_CHECKSUM = 4, LONGEST_HEADER = 32, waiting = [...scripts];
  let patch = new Cursor(new Uint8Array());
  const need = async (size) => {
    while (patch.left < size && waiting.length > 0) {
      const piece = await loadPiece(waiting.shift()), joined = new Uint8Array(patch.left + piece.length);
      task.signal.throwIfAborted();
      joined.set(piece, patch.left);
      joined.set(patch.take(patch.left));
      patch = new Cursor(joined);
    }
    return patch.left > 0;
  };
  await need(5);
  if (!has(patch.take(5), 0, "\xD6\xC3\xC4\x00\x00")) throw brokenSite();
  while (await need(LONGEST_HEADER)) {
    const flags = patch.byte(), [segmentSize, segmentAt] = flags & FROM_SOURCE ? [patch.number(), patch.number()] : [0, 0];
    const length = patch.number();
    await need(length);
    const body = new Cursor(patch.take(length)), size = body.number();
    const lengths = [body.byte(), body.number(), body.number(), body.number()].slice(1);
    if (size > 16 << 20) throw brokenSite();
    body.take(flags & HAS_CHECKSUM ? 4 : 0); // The whole result is checked afterwards.
    yield { size, segmentSize, segmentAt, sections: lengths.map((length) => body.take(length)) };
  }
}

// stepsOf yields the steps of a window. Each makes size bytes: from data, from one byte, or as a copy from the source or the window itself.
function* stepsOf({ segmentSize, segmentAt, sections }) {
  const [data, instructions, addresses] = sections.map((section) => new Cursor(section));
  const near = [0, 0, 0, 0], same = new Array(3 * 256).fill(0);
  for (let here = segmentSize, copies = 0; instructions.left > 0; ) {
    for (const [kind, builtInSize, mode] of CODES[instructions.byte()]) {
      const size = builtInSize || instructions.number();
      if (kind === COPY) {
        let address;
        if (mode >= 6) address = same[(mode - 6) * 256 + addresses.byte()];
        else if (mode === 1) address = here - addresses.number();
        else address = (near[mode - 2] ?? 0) + addresses.number();
        near[copies++ % near.length] = same[address % same.length] = address;
        yield address < segmentSize ? { size, inSource: segmentAt + address } : { size, inWindow: address - segmentSize };
      } else {
        yield kind === ADD ? { size, data: data.take(size) } : { size, byte: data.byte() };
      }
      here += size;
    }
  }
}

// slicesFor returns a window as slices of the source, or undefined unless it is only a few copies. That is most of a disc.
function slicesFor(window, source) {
  const MOST = 16, slices = [];
  for (const { size, inSource } of stepsOf(window)) {
    if (inSource === undefined || slices.length === MOST) return undefined;
    slices.push(source.slice(inSource, inSource + size));
  }
  return slices;
}

// bytesFor yields the bytes of a window.
async function* bytesFor(window, source, task) {
  // Each read of a blob is slow, so short copies are made from pages that are kept.
  const PAGE = 256 << 10, MOST_PAGES = 128, pages = new Map(), out = new Uint8Array(window.size);
  let at = 0;
  for (const { size, data, byte, inWindow, inSource } of stepsOf(window)) {
    if (at + size > out.length || inSource + size > source.size) throw brokenSite();
    if (data) {
      out.set(data, at);
    } else if (byte !== undefined) {
      out.fill(byte, at, at + size);
    } else if (inWindow !== undefined) {
      for (let i = 0; i < size; i++) out[at + i] = out[inWindow + i]; // It may overlap what it makes.
    } else if (size > PAGE) {
      out.set(await read(source, inSource, size), at);
    } else {
      for (let done = 0; done < size; ) {
        const offset = (inSource + done) % PAGE, start = inSource + done - offset;
        if (!pages.has(start)) {
          task.signal.throwIfAborted();
          if (pages.size === MOST_PAGES) pages.clear();
          pages.set(start, await read(source, start, PAGE));
        }
        const part = pages.get(start).subarray(offset, offset + size - done);
        out.set(part, at + done);
        done += part.length;
      }
    }
    at += size;
  }
  yield out;
}

// applyPatch returns the result of a build's patch on a source. The caller has to check it.
async function applyPatch(build, source, task) {
  const step = task.start("Applying the patch", build.size), parts = [];
  for await (const window of windowsOf(build.scripts, task)) {
    parts.push(...(slicesFor(window, source) ?? [await spool(bytesFor(window, source, task))]));
    task.signal.throwIfAborted();
    step(window.size);
  }
  return new Blob(parts);
}
