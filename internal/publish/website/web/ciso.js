// CSO and ZSO, the disc images that are compressed block by block. Package ciso has the same rules.

// unpackCISO returns the plain image.
async function unpackCISO(file, name, task) {
  const header = await read(file, 0, 24);
  if (header.length < 24) throw damaged(name);
  const size = Number(fieldsOf(header).getBigUint64(8, true)), blockSize = fieldsOf(header).getUint32(16, true);
  const isZSO = has(header, 0, "ZISO"), isVersion2 = !isZSO && header[20] === 2, unit = 2 ** header[21];
  const blocks = Math.ceil(size / blockSize);
  if (size > MAX_UNPACKED || blockSize < 512 || blockSize > 1 << 20 || 28 + 4 * blocks > file.size) throw damaged(name);

  async function unpackBlock(packed, isFlagged, out) {
    const [isStored, isLZ4] = isVersion2 ? [packed.length >= blockSize, isFlagged] : [isFlagged, isZSO];
    let made = packed.length;
    if (isStored) out.set(packed.subarray(0, out.length));
    else made = isLZ4 ? unpackLZ4(packed, out) : await inflate(packed, out);
    if (made < out.length) throw damaged(name);
  }

  async function* batches() {
    const step = task.start(`Unpacking “${name}”`, size), perBatch = Math.ceil((1 << 20) / blockSize);
    for (let first = 0; first < blocks; first += perBatch) {
      task.signal.throwIfAborted();
      const count = Math.min(perBatch, blocks - first), index = fieldsOf(await read(file, 24 + 4 * first, 4 * count + 4));
      // Writers round the index's last entry either way.
      const offsetOf = (i) => (first + i === blocks ? file.size : (index.getUint32(4 * i, true) & 0x7fffffff) * unit);
      const start = offsetOf(0), packed = await read(file, start, Math.min(offsetOf(count) - start, 2 * count * (blockSize + unit), 64 << 20));
      const out = new Uint8Array(Math.min(count * blockSize, size - first * blockSize));
      for (let i = 0; i < count; i++) {
        const block = packed.subarray(offsetOf(i) - start, offsetOf(i + 1) - start);
        await unpackBlock(block, index.getInt32(4 * i, true) < 0, out.subarray(i * blockSize, (i + 1) * blockSize));
      }
      yield out;
      step(out.length);
    }
  }
  return spool(batches());
}

// inflate fills out from a raw deflate stream, and returns how many bytes it could. It stops before the padding that may follow the stream.
async function inflate(packed, out) {
  const stream = new DecompressionStream("deflate-raw"), reader = stream.readable.getReader(), writer = stream.writable.getWriter();
  let next = reader.read(), made = 0;
  writer.write(packed).catch(() => {});
  writer.close().catch(() => {});
  for (; ; next = reader.read()) {
    const { value } = await next.catch(() => ({}));
    if (!value) return made;
    out.set(value.subarray(0, out.length - made), made);
    made += value.length;
    if (made >= out.length) return made;
  }
}

// unpackLZ4 fills out from an LZ4 block, and returns how many bytes it could.
function unpackLZ4(packed, out) {
  let at = 0, made = 0;
  const lengthFrom = (length) => {
    for (let more = length === 15; more && at < packed.length; more = packed[at++] === 255) length += packed[at];
    return length;
  };
  while (made < out.length && at < packed.length) {
    const token = packed[at++];
    for (let n = lengthFrom(token >> 4); n > 0 && at < packed.length; n--) out[made++] = packed[at++];
    const distance = packed[at++] | packed[at++] << 8;
    if (distance === 0 || distance > made) break;
    for (let n = lengthFrom(token & 15) + 4; n > 0 && made < out.length; n--, made++) out[made] = out[made - distance];
  }
  return made;
}
