// Raw CDs, which store each sector with its header and its error codes (ECMA-130). Package rawcd writes the same bytes.
//
// A track is {raw, mode, stride, omitted, start}: the image, the bytes from one sector to the next, those that it leaves out at
// the start of each, and where sector 0 lies.

const SECTOR = 2048, RAW_SECTOR = 2352, PREGAP = 150, SECTORS_AT_ONCE = 1024;
const VOLUME_MARK = "\x01CD001", VOLUME_SECTOR = 16;

const dataAt = (mode) => (mode === 1 ? 16 : 24);

// findTrack returns the track in an image that starts with head, or undefined if it is not a raw CD.
function findTrack(raw, head) {
  const layouts = [RAW_SECTOR, RAW_SECTOR + 96, RAW_SECTOR + 16].flatMap((stride) => [1, 2].map((mode) => ({ mode, stride, omitted: 0 })));
  layouts.push({ mode: 2, stride: RAW_SECTOR - 16, omitted: 16 });
  return [0, PREGAP].flatMap((first) => layouts.map((layout) => ({ ...layout, raw, start: first * layout.stride })))
    .find((track) => has(head, track.start + VOLUME_SECTOR * track.stride + dataAt(track.mode) - track.omitted, VOLUME_MARK));
}

// dataOfTrack returns the track as an ISO image.
function dataOfTrack({ raw, mode, stride, omitted, start }, task) {
  async function* batches() {
    for await (const stored of chunksOf(raw.slice(start), task, "Reading the CD’s sectors", SECTORS_AT_ONCE * stride)) {
      const data = new Uint8Array(Math.floor(stored.length / stride) * SECTOR);
      for (let at = 0, from = dataAt(mode) - omitted; at < data.length; at += SECTOR, from += stride) data.set(stored.subarray(from, from + SECTOR), at);
      if (data.length > 0) yield data;
    }
  }
  return spool(batches());
}

// canHold reports whether a track can take data of a new size. It cannot grow if other tracks follow it, or if it has subchannels.
function canHold(track, oldSize, newSize) {
  return newSize === oldSize || track.stride <= RAW_SECTOR && track.raw.size === track.start + oldSize / SECTOR * track.stride;
}

// rewriteTrack returns the raw image with other data. A sector gets new error codes if its data differs, or if it lies in one
// of the spans of sectors that the build has written. All others are copied.
function rewriteTrack(track, data, spans, task) {
  const { raw, mode, stride, omitted, start } = track;
  async function* batches() {
    let number = 0;
    for await (const chunk of chunksOf(data, task, "Writing the CD’s sectors", SECTORS_AT_ONCE * SECTOR)) {
      const old = await read(raw, start + number * stride, chunk.length / SECTOR * stride), stored = new Uint8Array(chunk.length / SECTOR * stride);
      const written = spans.filter((span) => span.end > number && span.start < number + SECTORS_AT_ONCE);
      stored.set(old);
      for (let at = 0, to = 0; at < chunk.length; at += SECTOR, to += stride, number++) {
        const wanted = chunk.subarray(at, at + SECTOR), isNew = to >= old.length;
        if (!isNew && !written.some((span) => span.start <= number && number < span.end) && startsWith(old.subarray(to + dataAt(mode) - omitted), wanted)) continue;
        const sector = newSector(number, mode);
        if (!isNew) sector.set(old.subarray(to, to + RAW_SECTOR - omitted), omitted);
        putData(sector, wanted);
        stored.set(sector.subarray(omitted), to);
      }
      yield stored;
    }
  }
  return spool(batches()).then((middle) => new Blob([raw.slice(0, start), middle, raw.slice(start + middle.size)]));
}

function startsWith(bytes, start) {
  for (let i = 0; i < start.length; i++) {
    if (bytes[i] !== start[i]) return false;
  }
  return true;
}

// This subheader marks a sector of mode 2 as data of form 1.
const DATA_SUBHEADER = [0, 0, 8, 0, 0, 0, 8, 0];

function newSector(number, mode) {
  const frame = number + PREGAP, bcd = (n) => Math.floor(n / 10) << 4 | Math.floor(n) % 10;
  const sector = new Uint8Array(RAW_SECTOR).fill(0xff, 1, 11);
  sector.set([bcd(frame / 75 / 60), bcd(frame / 75 % 60), bcd(frame % 75), mode], 12);
  if (mode === 2) sector.set(DATA_SUBHEADER, 16);
  return sector;
}

const continueEDC = crcWith(0xd8018001);

// putData stores data in a whole sector, with its error detection code (EDC) and its error correction code (ECC).
function putData(sector, data) {
  const mode = sector[15], isForm2 = () => mode === 2 && sector[18] & 0x20;
  // The blank sectors at the end of a volume are often of form 2, which a drive does not read as data.
  if (isForm2() && startsWith(sector.subarray(24), new Uint8Array(SECTOR))) sector.set(DATA_SUBHEADER, 16);
  sector.set(data, dataAt(mode));
  const [from, end] = mode === 1 ? [0, 2064] : [16, isForm2() ? 2348 : 2072];
  fieldsOf(sector).setInt32(end, continueEDC(0, sector.subarray(from, end)), true);
  if (isForm2()) return;
  const address = sector.slice(12, 16);
  if (mode === 2) sector.fill(0, 12, 16); // Mode 2 computes its ECC as if the address were zero.
  putParity(sector.subarray(12, 2076), sector.subarray(2076, 2248), 1, 43);
  putParity(sector.subarray(12, 2248), sector.subarray(2248), 43, 44);
  sector.set(address, 12);
}

// These multiply by x, and divide by x+1, in GF(2⁸) with the polynomial x⁸+x⁴+x³+x²+1.
const timesX = (byte) => (byte << 1 ^ (byte >> 7) * 0x11d);
const overXPlus1 = new Uint8Array(256);
for (let byte = 0; byte < 256; byte++) overXPlus1[timesX(byte) ^ byte] = byte;

// putParity computes two Reed-Solomon symbols for each vector. Pair n of vectors starts at word n×apart and advances by step words,
// wrapping around at the end. The first and the second bytes of those words are the pair's two vectors.
function putParity(data, parity, apart, step) {
  const vectors = parity.length / 2;
  for (let v = 0; v < vectors; v++) {
    let sum = 0, weighted = 0;
    for (let n = data.length / vectors, at = (v & ~1) * apart + (v & 1); n > 0; n--, at = (at + 2 * step) % data.length) {
      sum ^= data[at];
      weighted = timesX(weighted ^ data[at]);
    }
    parity[v] = overXPlus1[timesX(weighted) ^ sum];
    parity[vectors + v] = parity[v] ^ sum;
  }
}

// renameInSheet returns a cue sheet with another name for one of its files, or undefined if it does not name that file.
function renameInSheet(sheet, oldName, newName) {
  const renamed = sheet.replace(/^([ \t]*FILE[ \t]+)(?:"([^"\n]*)"|(\S+))/gim, (line, start, quoted, bare) =>
    ((quoted ?? bare).split(/[/\\]/).pop().toLowerCase() === oldName.toLowerCase() ? `${start}"${newName}"` : line));
  return renamed === sheet ? undefined : renamed;
}
