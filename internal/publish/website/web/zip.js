// Zip files, with the extension zip64 for members of 4 GiB and more (PKWARE's APPNOTE).

const IN_ZIP64 = 0xffffffff; // in place of a number that the zip64 field has

// listZip returns the files in a zip, each as {name, size, crc32, open()}.
async function listZip(zip, name, task) {
  try {
    const directory = await readZipDirectory(zip);
    const fields = fieldsOf(directory), members = [];
    for (let at = 0; has(directory, at, "PK\x01\x02"); ) {
      const [nameSize, extraSize, commentSize] = [28, 30, 32].map((offset) => fields.getUint16(at + offset, true));
      const [crc, packedSize, size, offset] = [16, 20, 24, 42].map((offset) => fields.getUint32(at + offset, true));
      const member = { crc, size, packedSize, offset, isEncrypted: directory[at + 8] & 1, method: fields.getUint16(at + 10, true) };
      at += 46;
      member.name = new TextDecoder().decode(directory.subarray(at, at + nameSize)).split(/[/\\]/).pop();
      readZip64Field(member, directory.subarray(at + nameSize, at + nameSize + extraSize));
      at += nameSize + extraSize + commentSize;
      if (member.size > 0) members.push({ name: member.name, size: member.size, crc32: hex32(crc), open: () => unzip(zip, name, member, task) });
    }
    return members;
  } catch (error) {
    throw error instanceof RangeError ? damaged(name) : error;
  }
}

async function readZipDirectory(zip) {
  const tail = await read(zip, Math.max(0, zip.size - (66 << 10)), 66 << 10); // A comment of up to 64 KiB may follow the last record.
  let end = tail.length - 22;
  while (end >= 0 && !has(tail, end, "PK\x05\x06")) end--;
  let size = fieldsOf(tail).getUint32(end + 12, true), offset = fieldsOf(tail).getUint32(end + 16, true);
  if (end >= 20 && has(tail, end - 20, "PK\x06\x07")) {
    const record = fieldsOf(await read(zip, Number(fieldsOf(tail).getBigUint64(end - 12, true)), 56));
    [size, offset] = [40, 48].map((at) => Number(record.getBigUint64(at, true)));
  }
  if (end < 0 || size > 64 << 20 || offset + size > zip.size) throw new RangeError("the zip has no directory");
  return read(zip, offset, size);
}

function readZip64Field(member, extra) {
  const fields = fieldsOf(extra);
  for (let at = 0; at + 4 <= extra.length; at += 4 + fields.getUint16(at + 2, true)) {
    if (fields.getUint16(at, true) !== 1) continue;
    ["size", "packedSize", "offset"].filter((key) => member[key] === IN_ZIP64)
      .forEach((key, i) => (member[key] = Number(fields.getBigUint64(at + 4 + 8 * i, true))));
  }
}

async function unzip(zip, name, member, task) {
  const STORED = 0, DEFLATE = 8;
  const next = `Unpack it with 7-Zip or your system, and choose “${member.name}”.`;
  if (member.isEncrypted) throw new Refusal(`“${name}” has a password.`, next);
  if (member.method !== STORED && member.method !== DEFLATE) {
    const method = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd" }[member.method] ?? `method ${member.method}`;
    throw new Refusal(`“${name}” is packed with ${method}, which this page cannot unpack.`, next);
  }
  const header = await read(zip, member.offset, 30);
  if (header.length < 30 || !has(header, 0, "PK\x03\x04")) throw damaged(name);
  const start = member.offset + 30 + fieldsOf(header).getUint16(26, true) + fieldsOf(header).getUint16(28, true);
  const packed = zip.slice(start, start + member.packedSize);
  if (member.method === STORED) return packed;
  // With gzip's header before it and the CRC and the size after it, the browser checks the member as it unpacks it.
  const trailer = new DataView(new ArrayBuffer(8));
  trailer.setUint32(0, member.crc, true);
  trailer.setUint32(4, member.size % 2 ** 32, true);
  return gunzip(new Blob([Uint8Array.of(0x1f, 0x8b, DEFLATE, 0, 0, 0, 0, 0, 0, 0xff), packed, trailer]), name, task);
}
