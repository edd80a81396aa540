// The first view: what a dump is, and which pack fits it.

const facts = (rows) => el("table", { className: "facts" }, rows.filter(([, value]) => value).map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell)))));

const fitText = (fit) => `${fit.pack}, release ${fit.release}${fit.exact ? "" : " (a derivative)"}${fit.stand_in ? ": a stand-in, not the real game" : ""}`;

async function useFit(fit) {
  const folder = dump.fields.pack.value;
  // A pack that has been named by its folder comes last.
  const packName = fit && folder && fit.pack === chosen.info.fits.at(-1).pack ? folder : fit?.pack ?? "";
  const pack = fit ? (await runJob({ job: "mods", pack: packName })).result : null;
  Object.assign(chosen, { fit, packName, pack });
  announce("game");
}

// Why no pack fits: a plan is refused with what was expected and what was found.
async function whyNot() {
  const errors = await runJob({ job: "plan", image: chosen.image, pack: dump.fields.pack.value }).then(() => [], (list) => list);
  return [...problems(errors), el("p", {}, "You can still apply a patch file to it" + (chosen.info.platform === "megadrive" ? ", or play it." : "."))];
}

function fitChoice(fits) {
  const about = chosen.pack.releases.find((release) => release.name === chosen.fit.release).about;
  const several = el("select", { onchange: (event) => useFit(fits[event.target.selectedIndex]) },
    fits.map((fit) => el("option", { selected: fit === chosen.fit }, fitText(fit))));
  return [
    message({ severity: "done", text: fits.length > 1 ? "Several releases fit" : `${about || chosen.pack.about || chosen.pack.name}`, notes: fits.length > 1 ? undefined : ["pack " + fitText(chosen.fit)] }),
    fits.length > 1 ? el("label", {}, "Treat it as", several) : "",
    el("div", { className: "actions" }, el("button", { type: "button", id: "to-mods", onclick: () => showTab("mods") }, "Choose mods →")),
  ];
}

const dump = jobForm("info", {
  base: () => ({}),
  async show({ result: info }) {
    Object.assign(chosen, { image: info.path, info });
    await useFit(info.fits.at(-1));
    return [
      ...(chosen.fit ? fitChoice(info.fits) : await whyNot()),
      facts([
        ["Console", { megadrive: "Mega Drive", ps2: "PlayStation 2" }[info.platform]],
        ["Title", info.header?.overseas_title ?? info.boot?.volume], ["Serial", info.header?.serial ?? info.boot?.serial],
        ["Form", info.form], ["Size", sizeText(info.size)], ["SHA-1", info.sha1], ["CRC-32", info.crc32], ["PCSX2 CRC", info.boot?.pcsx2_crc],
      ]),
    ];
  },
});

// Until a dump has been opened, the other views must not act on the one before. A patch may be for any file.
function forget() {
  Object.assign(chosen, { image: dump.fields.image.value, info: null, fit: null, packName: "", pack: null });
  announce("game");
}

function openDump(path = dump.fields.image.value) {
  dump.fields.image.value = path;
  forget();
  if (path) dump.run();
}

$("form[data-job=info]").addEventListener("submit", forget);
$("form[data-job=info]").addEventListener("picked", () => openDump());

const standIn = jobForm("standin", { base: () => ({}), show({ result }) { openDump(result.outputs[0].path); return []; } });

function nameStandIn() {
  const [option] = standIn.fields.name.selectedOptions;
  if (!option) return;
  standIn.fields.output.value = option.value + option.dataset.extension;
  standIn.preview();
}

standIn.fields.name.onchange = nameStandIn;
