// The first view: opening a game, and what it is.

const facts = (rows) => el("table", { className: "facts" }, rows.filter(([, value]) => value).map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell)))));

// Whether the user has named a pack, or taken one away, since a game was last opened. That goes before what is remembered.
let packIsNamed = false;

function showOwnPack(path) {
  if (path) $("#own-pack").open = true;
  setPath(dump.fields.pack, path);
}

const dump = jobForm("info", {
  base: () => ({}),
  restarts: true,
  describe: () => ({}), // Another path in the field opens another game, so there is nothing to be out of date.
  async show({ result: info }, signal) {
    if (!info.sha1 && !info.boot) throw [{ severity: "error", text: `${baseName(info.path)} is a folder, and not a game`, next: ["press “Browse…”, and choose the game's file in it"] }];
    const title = (info.header?.overseas_title ?? info.boot?.volume ?? "").trim(), known = await memoryOf(info, title);
    const own = packIsNamed ? pathOf(dump.fields.pack) : known.values["dump.pack"] ?? pathOf(dump.fields.pack);
    const found = await ask("dump/packs", { image: info.path, pack: own }, signal);
    Object.assign(memory, known);
    Object.assign(chosen, { image: info.path, info });
    Object.assign(packs, { own, found });
    // A pack is remembered only for a game that it knows.
    if (own ? found.offers.some((offer) => offer.own) : packIsNamed) {
      if (own !== recall("dump.pack", "")) remember("dump.release");
      remember("dump.pack", own);
    }
    packIsNamed = false;
    showOwnPack(own);
    noteShown("image", info.path);
    useOffer(preferredOffer(found));
    showPacks();
    announceGame();
    listRecent();
    return [packs.view, facts([
      ["Console", { megadrive: "Mega Drive", ps2: "PlayStation 2" }[info.platform]], ["Title", title], ["Serial", info.header?.serial ?? info.boot?.serial],
      ["Form", info.form], ["Size", sizeText(info.size)], ["SHA-1", info.sha1], ["CRC-32", info.crc32], ["PCSX2 CRC", info.boot?.pcsx2_crc],
    ])];
  },
});

// Until a dump has been opened, the other views must not act on the one before. A patch may be for any file.
function closeGame() {
  for (const input of [dump.fields.image, dump.fields.pack]) setPath(input, pathOf(input));
  Object.assign(chosen, { image: dump.fields.image.value, info: null });
  Object.assign(memory, { game: "", values: {} });
  useOffer(null);
  dismiss("watch");
  announceGame();
}

async function openDump(path = pathOf(dump.fields.image)) {
  dump.fields.image.value = path;
  closeGame();
  if (path) await dump.run();
}

async function openFirstGame() {
  const reloaded = shownBefore("image");
  packIsNamed = !reloaded && !!START.pack;
  showOwnPack(START.pack);
  closeGame();
  const named = reloaded ?? START.image, recent = listRecent();
  if (named) return openDump(named);
  const [last] = await recent;
  if (last && !last.missing && !dump.fields.image.value && $("#browser").open === false) await openDump(last.path);
}

// This listens on the way down, so that the game is closed before the form runs its job.
$("form[data-job=info]").addEventListener("submit", closeGame, true);
$("form[data-job=info]").addEventListener("picked", () => openDump());
dump.fields.pack.addEventListener("input", () => { packIsNamed = true; });
$("#to-apply").onclick = () => showTab("apply");

const standIn = jobForm("standin", { base: () => ({}), show({ result }) { openDump(result.outputs[0].path); return []; } });

function nameStandIn() {
  const [option] = standIn.fields.name.selectedOptions;
  if (!option) return;
  setPath(standIn.fields.output, fullPath(option.value + option.dataset.extension, folderOf(standIn.fields.output.value) || baseFolder()));
  standIn.preview();
}

standIn.fields.name.onchange = nameStandIn;
$("form[data-job=standin]").closest("details").ontoggle = () => showPathEnds();
nameStandIn();
