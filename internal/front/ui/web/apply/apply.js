// The tab that applies a patch file. It needs no open game, since a patch may be for any file.

// The headline says what is known of whether the patch was made for this game.
function patchVerdict({ patches: [{ fit, format }], outputs }) {
  const [severity, text, detail] = {
    verified: ["done", "Patched", "The patch has checked that this is the game it was made for."],
    confirmed: ["done", "Patched", "The checksum that the patch writes is right for the result, so it suits this game."],
    unknown: ["warning", "Patched, but not verified", `This ${format} patch does not say which game it is for. Nothing looks wrong, but only playing it will tell.`],
    doubtful: ["error", "This patch seems to be for another game", "The new file may not work. The reason is below."],
    unchanged: ["warning", "Nothing was changed", "The game already has this patch."],
  }[fit];
  return [el("div", { className: "message verdict " + severity }, el("h2", {}, text), el("p", {}, detail), outputs.map(({ path }) => el("p", { className: "soft" }, "Wrote " + path)))];
}

const apply = jobForm("apply", {
  base: () => ({}),
  ownFields: true,
  headline: patchVerdict,
  show({ result }) {
    const [{ path }] = result.outputs, open = el("button", { type: "button", onclick() { showTab("dump"); openDump(path); } }, "Open the new game");
    return [result.pcsx2_crc ? el("p", { className: "soft" }, "The new PCSX2 CRC is " + result.pcsx2_crc) : "", el("div", { className: "actions" }, open)];
  },
});

// The name that romgraft last suggested, and the request for the next. A name that the user has given is left alone.
const patchedName = { suggested: "", asking: null };

async function suggestPatchedName() {
  const { image, patch, output, form } = apply.fields;
  patchedName.asking?.abort();
  output.dataset.extension = "";
  if (output.value !== patchedName.suggested) return;
  output.value = patchedName.suggested = "";
  if (!image.value || !patch.value) return;
  const { signal } = patchedName.asking = new AbortController();
  // If the files cannot be used, Apply will say why.
  const path = await ask("apply/name", { fields: { image: pathOf(image), patch: pathOf(patch), form: form.value } }, signal).catch(() => "");
  if (!signal.aborted) output.dataset.extension = extensionOf(path);
  if (!signal.aborted && !output.value && output !== document.activeElement) setPath(output, patchedName.suggested = path);
  apply.preview();
}

for (const name of ["image", "patch", "form"]) apply.fields[name].addEventListener("change", suggestPatchedName);

// A patch that has been chosen as the game is put in its own field, and the way here is shown.
function takeAsPatch(path) {
  setPath(apply.fields.patch, path);
  suggestPatchedName();
  notify("apply", { severity: "note", text: `${baseName(path)} is a patch, which has to be applied to a game` },
    el("button", { type: "button", className: "as-patch", onclick: () => showTab("apply") }, "Apply it →"));
}

const isNamedAsPatch = (path) => apply.fields.patch.placeholder.toLowerCase().split(/, | or /).includes(extensionOf(path).slice(1).toLowerCase());

document.addEventListener("game", () => {
  if ($("#notices .as-patch")) dismiss("apply");
  if (!chosen.info && isNamedAsPatch(chosen.image)) return takeAsPatch(chosen.image);
  if (!chosen.image || chosen.image === apply.fields.image.value) return;
  apply.clear();
  apply.fields.output.value = patchedName.suggested = "";
  setPath(apply.fields.image, chosen.image);
  suggestPatchedName();
});
