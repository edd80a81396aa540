// The mods' list, the plan that follows it, and the build.

const EVIDENCE = { played: "seen working in the real game", "stand-in": "tested only on a stand-in", none: "untested" };

const picked = new Set(), dropped = new Set(); // what --mod and --without name

function membersOf(name, seen = new Set()) {
  const bundle = chosen.pack.bundles?.find((each) => each.name === name);
  if (seen.has(name)) return [];
  seen.add(name);
  return bundle ? bundle.mods.flatMap((member) => membersOf(member, seen)) : [name];
}

const bundled = () => new Set([...picked].filter((name) => !chosen.pack.mods.some((mod) => mod.name === name)).flatMap((name) => membersOf(name)));
const always = () => chosen.pack.releases.find((release) => release.name === chosen.fit.release).always ?? [];

function unfit(mod) {
  if (!mod.evidence[chosen.fit.release]) return "not for this release";
  return mod.exact && !chosen.fit.exact ? "needs the exact dump" : "";
}

function paramInput(mod, param) {
  const name = `${mod.name}.${param.name}`;
  switch (param.type) {
    case "boolean": return el("input", { name, type: "checkbox", checked: param.default });
    case "choice": return el("select", { name }, param.choices.map((choice) => el("option", { selected: choice === param.default }, choice)));
    case "integer": return el("input", { name, type: "number", min: param.min, max: param.max, value: param.default });
  }
  const input = el("input", { name, value: param.default }), row = el("span", { className: "path" }, input);
  input.dataset.browse = "any";
  addBrowseButton(input);
  return row;
}

function tickRow(item, badge, ...more) {
  const box = el("input", { type: "checkbox", value: item.name, className: "tick" });
  return el("div", { className: "mod" }, el("label", {}, box, item.name, badge && el("span", { className: "badge" }, badge)), el("p", {}, item.about), more);
}

function modRow(mod) {
  const params = mod.params.map((param) => el("label", { className: "param" }, el("code", {}, param.name), paramInput(mod, param), el("span", { className: "soft" }, param.about)));
  const ties = [mod.requires && "Brings in " + mod.requires.join(", "), mod.conflicts && "Conflicts with " + mod.conflicts.join(", ")].filter(Boolean);
  const row = tickRow(mod, unfit(mod) || (always().includes(mod.name) ? "always" : EVIDENCE[mod.evidence[chosen.fit.release]]),
    ties.length > 0 && el("p", { className: "soft" }, ties.join(". ")), el("div", { className: "params" }, params));
  row.classList.toggle("unfit", !!unfit(mod));
  $(".tick", row).disabled = !!unfit(mod) || always().includes(mod.name);
  return row;
}

function listMods() {
  picked.clear();
  dropped.clear();
  const { bundles, mods } = chosen.pack ?? {};
  const group = (title, rows) => rows?.length ? el("fieldset", {}, el("legend", {}, title), rows) : "";
  $("#choices").replaceChildren(
    group("Bundles", bundles?.map((bundle) => tickRow(bundle, "", el("p", { className: "soft" }, bundle.mods.join(", "))))),
    group("Mods", mods?.map(modRow)));
  build.clear();
  build.fields.output.value = build.fields.patches.value = "";
  readChoices();
}

// Unticking a mod that a ticked bundle has drops it from the bundle.
function tick({ value: name, checked }) {
  const inBundle = bundled().has(name);
  picked.delete(name);
  dropped.delete(name);
  if (checked !== inBundle) (checked ? picked : dropped).add(name);
}

function readChoices() {
  const offered = chosen.pack ? bundled() : new Set(), set = [];
  for (const name of dropped) if (!offered.has(name)) dropped.delete(name);
  for (const box of $$("#choices .tick")) {
    const row = box.closest(".mod"), params = $(".params", row);
    box.checked = box.disabled ? always().includes(box.value) : picked.has(box.value) || offered.has(box.value) && !dropped.has(box.value);
    if (params) params.hidden = !box.checked;
    // Only what has been edited is sent, so that a bundle's own values hold.
    for (const input of box.checked ? $$("[data-edited]", row) : []) {
      if (input.value !== "") set.push(`${input.name}=${input.type === "checkbox" ? input.checked : input.value}`);
    }
  }
  Object.assign(chosen, { mods: [...picked], without: [...dropped], set });
  announce("mods");
}

$("#choices").onsubmit = (event) => event.preventDefault();
$("#choices").oninput = ({ target }) => {
  if (target.matches(".tick")) tick(target);
  else target.dataset.edited = "";
  readChoices();
};

const hex = (address) => "$" + address.toString(16).toUpperCase().padStart(6, "0");
const bytesIn = (edits) => edits.reduce((sum, edit) => sum + edit.new.replaceAll(" ", "").length / 2, 0);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

function editsText(edits) {
  const lines = (sign, list) => (list ?? []).map((line) => `${sign} ${hex(line.address)}  ${line.text || line.bytes}`);
  return edits.map((edit) => [`${edit.kind} ${edit.site ?? ""} ${edit.file ?? ""}`, ...lines("-", edit.old_lines), ...lines("+", edit.new_lines)].join("\n")).join("\n\n");
}

const filesText = (files) => files.map((file) => `${file.added ? "adds" : "replaces"} ${file.file}, ${count(file.size, "byte")}`).join("\n");
const wholeFiles = (files) => files.length > 0 ? `, and ${count(files.length, "whole file")}` : "";

function showPlan(plan) {
  // The values that a bundle has set.
  for (const mod of plan.mods) {
    for (const [name, value] of Object.entries(mod.params)) {
      const input = $("#choices").elements[`${mod.name}.${name}`];
      if (!("edited" in input.dataset)) input[input.type === "checkbox" ? "checked" : "value"] = value;
    }
  }
  if (!build.fields.output.value && !build.fields.patches.value) build.fields.output.value = plan.default_output;
  build.preview();
  const allFiles = plan.files ?? [], owners = [...new Set([...plan.edits, ...allFiles].map((change) => change.owner))].sort();
  return [
    el("p", { id: "plan-total" }, `${count(plan.edits.length, "edit")} of ${count(bytesIn(plan.edits), "byte")} in all${wholeFiles(allFiles)}. Every guard holds.`),
    ...owners.map((owner) => {
      const edits = plan.edits.filter((edit) => edit.owner === owner), files = allFiles.filter((file) => file.owner === owner);
      const text = [editsText(edits), filesText(files)].filter(Boolean).join("\n\n");
      return el("details", {}, el("summary", {}, owner, el("span", { className: "soft" }, ` ${count(edits.length, "edit")}, ${count(bytesIn(edits), "byte")}${wholeFiles(files)}`)), el("pre", {}, text));
    }),
  ];
}

let planning;

async function plan() {
  planning?.abort();
  const { signal } = planning = new AbortController(), notices = [], button = $("form[data-job=build] .go");
  let shown = [el("p", { className: "soft" }, "Tick a mod to see what it changes.")];
  button.disabled = true;
  try {
    if (chosen.mods.length > 0) {
      const { result } = await runJob({ job: "plan", ...withMods() }, (event) => event.message && notices.push(message(event.message)), signal);
      shown = [...showPlan(result), ...notices];
      button.disabled = false;
    }
  } catch (error) {
    shown = problems(error);
  }
  if (!signal.aborted) $("#plan").replaceChildren(...shown);
}

const build = jobForm("build", {
  show: ({ result }) => [el("p", { className: "soft" }, result.digests.sha1 ? "SHA-1 " + result.digests.sha1 : "The new PCSX2 CRC is " + result.digests.pcsx2_crc)],
});

document.addEventListener("game", listMods);
document.addEventListener("mods", plan);
document.addEventListener("mods", build.clear);

offerTab("mods", () => chosen.pack);

// Other tabs say which mods they work with.
document.addEventListener("mods", () => {
  const text = `With ${chosen.mods.join(", ")}${chosen.without.length ? ", without " + chosen.without.join(", ") : ""}.`;
  for (const line of $$(".with-mods")) line.textContent = chosen.mods.length ? text : line.dataset.none ?? "No mod is chosen.";
});
