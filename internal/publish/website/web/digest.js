// SHA-1 (FIPS 180-4) and CRC-32. The browser's own SHA-1 needs all its bytes in memory at once, and is missing on a host without HTTPS.

class SHA1 {
  #state = Int32Array.of(0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0);
  #rest = new Uint8Array(64); // the start of a block that is not yet whole
  #size = 0;

  add(bytes) {
    const held = this.#size % 64;
    this.#size += bytes.length;
    if (held > 0) {
      this.#rest.set(bytes.subarray(0, 64 - held), held);
      if (held + bytes.length < 64) return this;
      hashBlocks(this.#state, fieldsOf(this.#rest));
      bytes = bytes.subarray(64 - held);
    }
    hashBlocks(this.#state, fieldsOf(bytes));
    this.#rest.set(bytes.subarray(bytes.length & ~63));
    return this;
  }

  // hex returns the digest of the bytes so far. More can be added afterwards.
  hex() {
    const held = this.#size % 64;
    const end = new Uint8Array(held < 56 ? 64 : 128);
    end.set(this.#rest.subarray(0, held));
    end[held] = 0x80;
    fieldsOf(end).setBigUint64(end.length - 8, BigInt(this.#size) * 8n);
    const state = this.#state.slice();
    hashBlocks(state, fieldsOf(end));
    return Array.from(state, hex32).join("");
  }
}

const hex32 = (word) => (word >>> 0).toString(16).padStart(8, "0");

// hashBlocks takes in each whole block of 64 bytes. Each of the four rounds is a loop of its own, since this is where a disc's time goes.
function hashBlocks(state, data) {
  const w = new Int32Array(80);
  for (let at = 0, size = data.byteLength; at + 64 <= size; at += 64) {
    for (let i = 0; i < 16; i++) w[i] = data.getInt32(at + 4 * i);
    for (let i = 16; i < 80; i++) {
      const mixed = w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16];
      w[i] = mixed << 1 | mixed >>> 31;
    }
    let a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (let i = 0; i < 20; i++) {
      const next = (a << 5 | a >>> 27) + (d ^ b & (c ^ d)) + e + w[i] + 0x5a827999 | 0;
      e = d, d = c, c = b << 30 | b >>> 2, b = a, a = next;
    }
    for (let i = 20; i < 40; i++) {
      const next = (a << 5 | a >>> 27) + (b ^ c ^ d) + e + w[i] + 0x6ed9eba1 | 0;
      e = d, d = c, c = b << 30 | b >>> 2, b = a, a = next;
    }
    for (let i = 40; i < 60; i++) {
      const next = (a << 5 | a >>> 27) + (b & c | d & (b | c)) + e + w[i] + (0x8f1bbcdc | 0) | 0;
      e = d, d = c, c = b << 30 | b >>> 2, b = a, a = next;
    }
    for (let i = 60; i < 80; i++) {
      const next = (a << 5 | a >>> 27) + (b ^ c ^ d) + e + w[i] + (0xca62c1d6 | 0) | 0;
      e = d, d = c, c = b << 30 | b >>> 2, b = a, a = next;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d, state[4] += e;
  }
}

async function sha1Of(blob, task, label) {
  const hash = new SHA1();
  for await (const chunk of chunksOf(blob, task, label)) hash.add(chunk);
  return hash.hex();
}

// hashPiece returns the SHA-1 of bytes in memory. The browser's own is several times as fast as ours.
async function hashPiece(bytes) {
  if (!crypto.subtle) return new SHA1().add(bytes).hex();
  const digest = new DataView(await crypto.subtle.digest("SHA-1", bytes));
  return [0, 4, 8, 12, 16].map((at) => hex32(digest.getUint32(at))).join("");
}

// fingerprintsOf returns, by size, the fingerprint of a blob's first bytes up to each of some sizes. See website.Identify.
async function fingerprintsOf(blob, sizes, task, label) {
  const PIECE = 4 << 20, fingerprints = new Map(), wanted = new Set(sizes.filter((size) => size <= blob.size));
  let at = 0, digests = "";
  for await (const piece of chunksOf(blob.slice(0, Math.max(0, ...wanted)), task, label, PIECE)) {
    for (const size of [...wanted].filter((size) => at < size && size <= at + PIECE)) {
      fingerprints.set(size, await hashPiece(new TextEncoder().encode(digests + await hashPiece(piece.subarray(0, size - at)))));
    }
    digests += await hashPiece(piece);
    at += PIECE;
  }
  return fingerprints;
}

// isContent reports whether a blob is one of the site's dumps or builds.
async function isContent(blob, { size, fingerprint }, task, label) {
  return blob.size === size && (await fingerprintsOf(blob, [size], task, label)).get(size) === fingerprint;
}

// crcWith returns a function that continues a CRC over some bytes, lowest bit first.
function crcWith(polynomial) {
  const table = Int32Array.from({ length: 256 }, (_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1 ? polynomial : 0);
    return crc;
  });
  return (crc, bytes) => {
    for (let i = 0; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 255] ^ crc >>> 8;
    return crc;
  };
}

const crc32 = (bytes) => hex32(~crcWith(0xedb88320)(-1, bytes));
