// Finding a dump in what the player has chosen, and telling which of the site's it is.
//
// A finding has the file's name, its form, its size, its plain bytes as source, and what it says about itself. If the site knows it, it has
// a match, which is one of the site's dumps or builds, and source is cut to that. Otherwise it has its sha1. A raw CD has its track and any cue sheet.

const UNPACK = "Unpack it with 7-Zip or your system, and choose the file that comes out.";
const IS_A_PATCH = "Choose your dump of the game instead. The page has the patches itself.";
// Each of these is where a mark lies, the mark, what such a file is, and what to do with it.
const UNREADABLE = [
  [0, "7z\xBC\xAF\x27\x1C", "a 7z archive", UNPACK],
  [0, "Rar!\x1A\x07", "a RAR archive", UNPACK],
  [0, "\xFD7zXZ\x00", "compressed with xz", UNPACK],
  [0, "\x28\xB5\x2F\xFD", "compressed with Zstandard", UNPACK],
  [4, "1AY&SY", "compressed with bzip2", UNPACK],
  [257, "ustar", "a tar archive", UNPACK],
  [0, "PK\x07\x08", "one part of a split zip", UNPACK],
  [0, "MComprHD", "a CHD", "Turn it into an ISO image with “chdman extractdvd”, or into a BIN with “chdman extractcd”, and choose that."],
  [0, "ECM\x00", "an ECM file", "Turn it into a BIN with unecm, and choose that."],
  [0, "DAX\x00", "a DAX image", "Turn it into an ISO image with “maxcso --decompress”, and choose that."],
  ...["PATCH", "BPS1", "UPS1", "PPF", "\xD6\xC3\xC4"].map((mark) => [0, mark, "a patch", IS_A_PATCH]),
];

const isSheet = (entry) => /\.cue$/i.test(entry.name);
// ".md" is left out, since ROMs have it too. macOS keeps attributes in files that start with "._".
const isDocument = (entry) => /^\._|\.(txt|nfo|diz|html?|url|pdf|xml|jpe?g|png|gif|sfv|md5|sha1|ds_store)$/i.test(entry.name);

// identify returns the finding for the best of some files, or throws a Refusal.
async function identify(files, site, task) {
  const known = [...site.dumps, ...site.editions.flatMap((edition) => edition.builds)];
  const finding = await bestOf(files.map((file) => ({ name: file.name, size: file.size, open: async () => file })), { site, known, task, depth: 0 });
  if (!finding.match) finding.sha1 = await sha1Of(finding.source, task, "It is not the dump that is needed. Working out its SHA-1");
  return finding;
}

// bestOf looks at the files of an archive or of a drop, the likeliest first, until one is a dump that the site knows.
async function bestOf(entries, search) {
  const MOST = 12, { dumps } = search.site;
  const likelihood = (entry) => 4 * dumps.some((dump) => dump.crc32 === entry.crc32) + 2 * dumps.some((dump) => dump.size === entry.size) - 8 * isDocument(entry);
  const games = entries.filter((entry) => !isSheet(entry)).sort((a, b) => likelihood(b) - likelihood(a) || b.size - a.size).slice(0, MOST);
  let best, refusal;
  for (const entry of games) {
    try {
      const finding = await unwrap(await entry.open(), entry.name, search);
      if (dumps.includes(finding.match)) return { sheets: await readSheets(entries), ...finding };
      if (!best || finding.match && !best.match || finding.serial && !best.match && !best.serial) best = finding;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      refusal ??= error;
    }
  }
  // Why a file could not be read tells more than that a readme beside it is no game.
  if (best && (!refusal || best.match || best.serial)) return best;
  if (entries.length > games.length) {
    refusal ??= new Refusal(`“${entries[0].name}” is a cue sheet, which only names the tracks.`, "Choose the BIN file together with it, or by itself.");
  }
  throw refusal ?? new Refusal("The archive is empty.", "Copy it again.");
}

function readSheets(entries) {
  const sheets = entries.filter((entry) => isSheet(entry) && entry.size < 1 << 20);
  return Promise.all(sheets.map(async (entry) => (await entry.open()).text()));
}

// unwrap takes off one layer of a file, or examines it if it has none.
async function unwrap(blob, name, search) {
  if (blob.size === 0) throw new Refusal(`“${name}” is empty, or is a folder.`, "Choose the dump itself, or copy it again.");
  const head = await read(blob, 0, 512 << 10), { task } = search, inside = { ...search, depth: search.depth + 1 };
  const unreadable = UNREADABLE.find(([at, mark]) => has(head, at, mark));
  if (unreadable) throw new Refusal(`“${name}” is ${unreadable[2]}, which this page does not read.`, unreadable[3]);
  if (search.depth > 3) throw new Refusal(`“${name}” lies inside too many archives.`, UNPACK);
  const within = (wrapper, finding) => ({ ...finding, form: `${finding.form} in a ${wrapper}` });
  if (has(head, 0, "PK\x03\x04") || has(head, 0, "PK\x05\x06")) return within("zip", await bestOf(await listZip(blob, name, task), inside));
  if (has(head, 0, "\x1F\x8B\x08")) return within("gzip file", await unwrap(await gunzip(blob, name, task), name.replace(/\.gz$/i, ""), inside));
  if (has(head, 0, "CISO") || has(head, 0, "ZISO")) return within(latin1([head[0]]) + "SO", await unwrap(await unpackCISO(blob, name, task), name, inside));
  return { file: name, ...(await examine(blob, head, search)) };
}

async function examine(blob, head, search) {
  if (has(head, VOLUME_SECTOR * SECTOR, VOLUME_MARK)) return { form: "ISO image", ...(await recognise(blob, search)), ...(await describeDisc(blob)) };
  const track = findTrack(blob, head);
  if (track) {
    const data = await dataOfTrack(track, search.task);
    return { form: `raw CD (MODE${track.mode}/${track.stride})`, track, ...(await recognise(data, search)), ...(await describeDisc(data)) };
  }
  if (blob.size > MAX_ROM) return { form: "file", ...(await recognise(blob, search)) };
  let first;
  for (const { rom, form } of romsIn(await read(blob, 0, blob.size))) {
    const finding = { form, ...(await recognise(new Blob([rom]), search)), crc32: crc32(rom), ...describeROM(rom) };
    if (!finding.match) Object.assign(finding, await recogniseTrimmed(rom, search));
    if (finding.match) return finding;
    first ??= hasSegaMark(rom) ? finding : { ...finding, form: "file" };
  }
  return first;
}

// recognise hashes some bytes. They match the longest known file that they start with, since a dump may be padded, or hold the game twice.
async function recognise(blob, { known, task }) {
  const found = await fingerprintsOf(blob, known.map((each) => each.size), task, "Checking your dump");
  const match = known.filter((each) => found.get(each.size) === each.fingerprint).sort((a, b) => b.size - a.size)[0];
  return { size: blob.size, match, source: blob.slice(0, match?.size) };
}

// recogniseTrimmed matches a ROM that lacks the filler at its end.
async function recogniseTrimmed(rom, { site, task }) {
  for (const match of site.dumps.filter((dump) => dump.medium === "rom" && dump.size > rom.length && hasSegaMark(rom))) {
    for (const filler of [0xff, 0]) {
      const source = new Blob([rom, new Uint8Array(match.size - rom.length).fill(filler)]);
      if (await isContent(source, match, task, "Checking your dump")) return { match, source };
    }
  }
}
