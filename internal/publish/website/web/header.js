// The forms of a Mega Drive ROM, and what a ROM or a disc says about itself. Package mdrom has the same rules.

const COPIER_HEADER = 512, SMD_BLOCK = 16 << 10, MAX_ROM = (32 << 20) + COPIER_HEADER;

function unswap(bytes) {
  return bytes.map((byte, i) => bytes[i ^ 1] ?? byte);
}

// In the form SMD, each block has its odd bytes first, and then its even ones.
function deinterleave(bytes) {
  return bytes.slice(0, bytes.length - bytes.length % SMD_BLOCK).map((_, i) => bytes[(i & -SMD_BLOCK) + (i % SMD_BLOCK >> 1) + (i & 1 ? 0 : SMD_BLOCK / 2)]);
}

const hasSegaMark = (rom) => latin1(rom.subarray(0x100, 0x110)).includes("SEGA");

// romsIn yields the plain ROM that a file may be, as {rom, form}. Without "SEGA" in the header, it yields one for every form.
function* romsIn(file) {
  const orders = [["plain ROM", (bytes) => bytes], ["SMD ROM", deinterleave], ["byte-swapped ROM", unswap]];
  const forms = orders.flatMap(([name, decode]) => [{ name, decode, skip: 0 }, { name: `${name} with a copier’s header`, decode, skip: COPIER_HEADER }]);
  const marked = forms.filter(({ decode, skip }) => hasSegaMark(decode(file.subarray(skip, skip + SMD_BLOCK))));
  for (const { name, decode, skip } of marked.length > 0 ? marked : forms) {
    const rom = decode(file.subarray(skip));
    if (rom.length > 0) yield { rom, form: name };
  }
}

const printable = (bytes) => latin1(bytes).replace(/[^!-~]+/g, " ").trim();

// describeROM returns {name, serial, region}, or nothing for a file without a ROM's header.
function describeROM(rom) {
  if (!hasSegaMark(rom)) return {};
  const field = (from, to) => printable(rom.subarray(from, to));
  const letters = field(0x1f0, 0x1f3).replace("EUR", "E");
  // The region is letters, or one hex digit of flags.
  const flags = /^[\dA-DF]$/.test(letters) ? parseInt(letters, 16) : 0;
  const region = [["J", 1, "Japan"], ["U", 4, "USA"], ["E", 8, "Europe"]].filter(([letter, flag]) => flags & flag || letters.includes(letter));
  return { name: field(0x150, 0x180) || field(0x120, 0x150), serial: field(0x180, 0x18e), region: region.map((each) => each[2]).join(", ") };
}

// describeDisc returns {name, serial, region} for an ISO image. The serial is the name of the program that SYSTEM.CNF starts.
async function describeDisc(iso) {
  const volume = await read(iso, VOLUME_SECTOR * SECTOR, SECTOR);
  const contentOf = (record) => read(iso, fieldsOf(record).getUint32(2, true) * SECTOR, Math.min(fieldsOf(record).getUint32(10, true), 16 * SECTOR));
  if (volume.length < SECTOR) return {};
  const root = await contentOf(volume.subarray(156)), nameAt = 33, at = latin1(root).indexOf("SYSTEM.CNF") - nameAt;
  const boot = at >= 0 && latin1(await contentOf(root.subarray(at))).match(/BOOT2.*\b([A-Z]{4})_(\d{3})\.(\d\d)/);
  const region = boot && { P: "Japan", U: "USA", E: "Europe", K: "Korea", A: "Asia" }[boot[1][2]];
  return { name: printable(volume.subarray(40, 72)), serial: boot ? `${boot[1]}-${boot[2]}${boot[3]}` : "", region };
}
