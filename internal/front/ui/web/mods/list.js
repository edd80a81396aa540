// The list of a pack's bundles and mods, with their parameters.

const EVIDENCE = { played: "seen working in the real game", "stand-in": "tested only on a stand-in", none: "untested" };

const labelOf = (param) => param.label || param.name;

function paramInput(param, key) {
  const common = { name: key, id: "param-" + key };
  switch (param.type) {
    case "boolean": return el("input", { ...common, type: "checkbox" });
    case "choice": return el("select", common, options(param.choices));
    case "integer": return el("input", { ...common, type: "number" });
  }
  // A pack's own path starts from the pack's folder, so it is not put where it could be taken for the user's.
  const input = el("input", common), row = el("span", { className: "path" }, input);
  input.dataset.browse = "any";
  addBrowseButton(input);
  return row;
}

function paramRow(mod, param) {
  const key = `${mod.name}.${param.name}`, help = "help-" + key;
  const reset = el("button", { type: "button", className: "reset", ariaLabel: "Reset " + labelOf(param) }, "Reset");
  const row = el("div", { className: "param" },
    el("div", { className: "param-line" }, el("label", { htmlFor: "param-" + key }, labelOf(param)), paramInput(param, key), el("span", { className: "range soft", id: "range-" + key }), reset),
    el("div", { id: help }, el("p", { className: "problem", role: "status" }),
      el("p", { className: "soft" }, param.about, " ", param.label && el("code", {}, `(${param.name})`))));
  $("[name]", row).setAttribute("aria-describedby", `range-${key} ${help}`);
  reset.onclick = () => {
    selection.values.delete(key);
    selection.planned.delete(key);
    selectionChanged();
    $("[name]", row).focus();
  };
  return row;
}

function tickRow(item, badge, ...more) {
  const box = el("input", { type: "checkbox", value: item.name, className: "tick" });
  return el("div", { className: "mod" }, el("label", {}, box, item.name, " ", badge && el("span", { className: "badge" }, badge)), el("p", {}, item.about), more);
}

function modRow(mod) {
  const ties = [mod.requires && "Brings in " + mod.requires.join(", "), mod.conflicts && "Conflicts with " + mod.conflicts.join(", ")].filter(Boolean);
  const row = tickRow(mod, unfit(mod) || (always().includes(mod.name) ? "always" : EVIDENCE[mod.evidence[chosen.fit.release]]),
    ties.length > 0 && el("p", { className: "soft" }, ties.join(". ")), el("div", { className: "params" }, mod.params.map((param) => paramRow(mod, param))));
  row.classList.toggle("unfit", !!unfit(mod));
  $(".tick", row).disabled = !!unfit(mod) || always().includes(mod.name);
  return row;
}

let listed;

// The list is left alone if an edit of the pack has not changed it, so that it keeps the focus. Returns whether it is new.
function listMods() {
  const { bundles, mods } = chosen.pack ?? {}, description = JSON.stringify([bundles, mods, chosen.fit]);
  const group = (title, rows) => rows?.length ? el("fieldset", {}, el("legend", {}, title), rows) : "";
  if (description === listed) return false;
  listed = description;
  $("#choices").replaceChildren(
    group("Bundles", bundles?.map((bundle) => tickRow(bundle, "", el("p", { className: "soft" }, bundle.mods.join(", "))))),
    group("Mods", mods?.map(modRow)));
  return true;
}

function showParam(param) {
  const input = $("#choices").elements[param.key], row = input.closest(".param"), problem = problemOf(param);
  const given = selection.values.get(param.key), otherwise = String(selection.planned.get(param.key) ?? param.default ?? "");
  if (param.type === "path") input.placeholder = otherwise;
  if (param.type === "boolean") input.checked = (given ?? otherwise) === "true";
  // What the user is typing is left as it is.
  else if (input !== document.activeElement || given === undefined && param.type !== "path") input.value = given ?? (param.type === "path" ? "" : otherwise);
  if (param.type === "integer") {
    Object.assign(input, { min: rangeOf(param).min, max: rangeOf(param).max });
    $(".range", row).textContent = rangeText(param);
  }
  input.ariaInvalid = !!problem;
  $(".problem", row).textContent = problem;
  $(".reset", row).hidden = given === undefined;
}

function showSelection() {
  for (const box of $$("#choices .tick")) {
    box.checked = isTicked(box.value);
    $(".params", box.closest(".mod"))?.toggleAttribute("hidden", !box.checked);
  }
  tickedParams().forEach(showParam);
  showPathEnds($("#choices"));
  const gone = [...selection.picked].filter((name) => !isAvailable(name));
  const forget = el("button", { type: "button", onclick() { gone.forEach((name) => tick(name, false)); selectionChanged(); } }, "Forget that");
  $("#mods-messages").replaceChildren(...(gone.length > 0
    ? [message({ severity: "warning", text: `You had chosen ${gone.join(" and ")}, which the pack no longer offers for this game.` }, forget)] : []));
}

function readParam(input) {
  const text = input.type === "checkbox" ? String(input.checked) : input.dataset.browse ? pathOf(input)
    : Number.isSafeInteger(input.valueAsNumber) ? String(input.valueAsNumber) : input.value;
  if (text === "" && input.dataset.browse) selection.values.delete(input.name);
  else selection.values.set(input.name, text);
  selection.planned.delete(input.name);
}

// A path counts once it is complete, and everything else as it is typed.
function choicesEdited({ type, target }) {
  if ((type === "change") !== !!target.dataset.browse) return;
  if (target.matches(".tick")) tick(target.value, target.checked);
  else readParam(target);
  selectionChanged();
}

$("#choices").onsubmit = (event) => event.preventDefault();
$("#choices").oninput = $("#choices").onchange = choicesEdited;
