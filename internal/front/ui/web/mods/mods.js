// The plan that follows the chosen mods, and the build.

const hex = (address) => "$" + address.toString(16).toUpperCase().padStart(6, "0");
const bytesIn = (edits) => edits.reduce((sum, edit) => sum + edit.new.replaceAll(" ", "").length / 2, 0);
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

function editsText(edits) {
  const lines = (sign, list) => (list ?? []).map((line) => `${sign} ${hex(line.address)}  ${line.text || line.bytes}`);
  return edits.map((edit) => [`${edit.kind} ${edit.site ?? ""} ${edit.file ?? ""}`, ...lines("-", edit.old_lines), ...lines("+", edit.new_lines)].join("\n")).join("\n\n");
}

const filesText = (files) => files.map((file) => `${file.added ? "adds" : "replaces"} ${file.file}, ${count(file.size, "byte")}`).join("\n");
const wholeFiles = (files) => files.length > 0 ? `, and ${count(files.length, "whole file")}` : "";

function planView(plan) {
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

// Takes from a plan the values that bundles have set, the ranges that this game allows, and a name for the new game.
function learnFrom(plan) {
  const byKey = (field) => new Map(plan.mods.flatMap((mod) => Object.entries(mod[field] ?? {}).map(([name, value]) => [`${mod.name}.${name}`, value])));
  Object.assign(selection, { planned: byKey("params"), limits: byKey("limits") });
  showSelection();
  build.fields.output.dataset.extension = extensionOf(plan.default_output);
  if (!build.fields.output.value && !build.fields.patches.value) setPath(build.fields.output, plan.default_output);
  build.preview();
}

const wrongParams = () => tickedParams().filter(problemOf);

const waitingFor = (params) => params.map((param) => message({ severity: "error", text: `Build waits for “${labelOf(param)}” of ${param.mod}. ${problemOf(param)}` },
  el("button", { type: "button", onclick: () => $("#choices").elements[param.key].focus() }, "Go to it")));

// Returns what to show as the plan, and whether it can be built.
async function makePlan(signal) {
  const notices = [], planWith = (set, watch) => runJob({ job: "plan", ...withMods(), set }, watch, signal);
  let refusal;
  if (wrongParams().length === 0) {
    try {
      const { result } = await planWith(chosen.set, (event) => event.message && notices.push(message(event.message)));
      learnFrom(result);
      return { shown: [...planView(result), ...notices], isGood: true };
    } catch (error) {
      refusal = error;
    }
  }
  // Only a plan that holds tells which ranges this game allows, so one is tried without the user's numbers.
  const withoutNumbers = settingsOf(tickedParams().filter((param) => param.type !== "integer"));
  if (withoutNumbers.length < chosen.set.length) await planWith(withoutNumbers).then(({ result }) => learnFrom(result), () => {});
  return { shown: wrongParams().length > 0 || !refusal ? waitingFor(wrongParams()) : problems(refusal), isGood: false };
}

let planning;

async function plan() {
  planning?.abort();
  const { signal } = planning = new AbortController(), button = $("form[data-job=build] .go");
  button.disabled = true;
  $("#plan").ariaBusy = true;
  const { shown, isGood } = chosen.mods.length > 0 ? await makePlan(signal) : { shown: [el("p", { className: "soft" }, "Tick a mod to see what it changes.")] };
  if (signal.aborted) return;
  button.disabled = !isGood;
  $("#plan").ariaBusy = false;
  $("#plan").replaceChildren(...shown);
  Object.assign($("#to-build"), { hidden: chosen.mods.length === 0, textContent: isGood ? "Go to Build ↓" : "See why it cannot be built ↓" });
}

const build = jobForm("build", {
  show: ({ result }) => [el("p", { className: "soft" }, result.digests.sha1 ? "SHA-1 " + result.digests.sha1 : "The new PCSX2 CRC is " + result.digests.pcsx2_crc)],
});

$("#to-build").onclick = () => {
  $("#mods .side").scrollIntoView();
  $("#mods .go:enabled, #plan button")?.focus();
};

offerTab("mods", () => chosen.pack);
document.addEventListener("game", () => {
  recallSelection();
  build.clear();
  build.fields.output.value = build.fields.output.dataset.extension = build.fields.patches.value = "";
  listMods();
  publishSelection();
});
document.addEventListener("pack", () => {
  if (listMods()) publishSelection();
});
document.addEventListener("mods", plan);

// Other tabs say which mods they work with.
document.addEventListener("mods", () => {
  const text = `With ${chosen.mods.join(", ")}${chosen.without.length ? ", without " + chosen.without.join(", ") : ""}.`;
  for (const line of $$(".with-mods")) line.textContent = chosen.mods.length ? text : line.dataset.none ?? "No mod is chosen.";
});
