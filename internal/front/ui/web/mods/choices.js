// The mods and the parameters that are chosen. The list on the page only shows them, so they outlast an edit of the pack.

const selection = {
  picked: new Set(), // the bundles and mods that are ticked by name
  dropped: new Set(), // the mods of a ticked bundle that are unticked
  values: new Map(), // by MOD.PARAM, the text that the user has given. The others keep the value from their bundle or their default.
  planned: new Map(), // by MOD.PARAM, the value in the last plan
  limits: new Map(), // by MOD.PARAM, the range that this game allows, if a plan has narrowed it
};

const modNamed = (name) => chosen.pack?.mods?.find((mod) => mod.name === name);
const bundleNamed = (name) => chosen.pack?.bundles?.find((bundle) => bundle.name === name);
const always = () => chosen.pack?.releases.find((release) => release.name === chosen.fit.release).always ?? [];

function membersOf(name, seen = new Set()) {
  if (seen.has(name)) return [];
  seen.add(name);
  return bundleNamed(name)?.mods.flatMap((member) => membersOf(member, seen)) ?? [name];
}

const bundled = () => new Set([...selection.picked].filter(bundleNamed).flatMap((name) => membersOf(name)));

function unfit(mod) {
  if (!mod.evidence[chosen.fit.release]) return "not for this release";
  return mod.exact && !chosen.fit.exact ? "needs the exact dump" : "";
}

const isAvailable = (name) => !!bundleNamed(name) || !!modNamed(name) && !unfit(modNamed(name));
const isTicked = (name) => isAvailable(name) && (always().includes(name) || selection.picked.has(name) || bundled().has(name) && !selection.dropped.has(name));

// Unticking a mod that a ticked bundle has drops it from the bundle.
function tick(name, on) {
  const inBundle = bundled().has(name);
  selection.picked.delete(name);
  selection.dropped.delete(name);
  if (on !== inBundle) (on ? selection.picked : selection.dropped).add(name);
  for (const dropped of selection.dropped) if (!bundled().has(dropped)) selection.dropped.delete(dropped);
}

// The parameters of the ticked mods, each with its mod and its key, MOD.PARAM.
const tickedParams = () => (chosen.pack?.mods ?? []).filter((mod) => isTicked(mod.name))
  .flatMap((mod) => mod.params.map((param) => ({ ...param, mod: mod.name, key: `${mod.name}.${param.name}` })));

const rangeOf = (param) => selection.limits.get(param.key) ?? param;

// A pack that sets no range gets that of 32 bits, which is not worth showing.
function rangeText(param) {
  const { min, max } = rangeOf(param), hasMin = min > -(2 ** 31), hasMax = max < 2 ** 32 - 1;
  const text = hasMin && hasMax ? `${min} to ${max}` : hasMin ? `${min} or more` : hasMax ? `${max} or less` : "";
  return min > param.min || max < param.max ? `${text} on this ${hasConsole() ? "ROM" : "disc"}` : text;
}

// Says what is wrong with the value that the user has given a parameter, or returns "".
function problemOf(param) {
  const text = selection.values.get(param.key), { min, max } = rangeOf(param);
  if (param.type === "path") return text || param.default || isSetByABundle(param) ? "" : "Choose a file or a folder.";
  if (text === undefined || param.type === "boolean") return "";
  if (param.type === "choice") return param.choices.includes(text) ? "" : "Choose one from the list.";
  return /^-?\d+$/.test(text) && +text >= min && +text <= max ? "" : `Give a whole number${rangeText(param) && ": " + rangeText(param)}.`;
}

const isSetByABundle = (param) => bundled().has(param.mod) && chosen.pack.bundles.some((bundle) => bundle.set?.[param.key]);

// A wrong value is passed on as it is, so that every job refuses it and none falls back on the default.
const settingsOf = (params) => params.filter(({ key }) => selection.values.has(key)).map(({ key }) => `${key}=${selection.values.get(key)}`);

// Tells the other views what is chosen.
function publishSelection() {
  Object.assign(chosen, { mods: [...selection.picked].filter(isAvailable), without: [...selection.dropped].filter(modNamed), set: settingsOf(tickedParams()) });
  showSelection();
  announce("mods");
}

// Each pack has its own choices for a game.
function selectionChanged() {
  const { picked, dropped, values } = selection;
  remember("mods", { ...recall("mods", {}), [chosen.pack.name]: { mods: [...picked], without: [...dropped], values: Object.fromEntries(values) } });
  publishSelection();
}

// What has been stored may have been edited by hand, so only text is taken from it.
function recallSelection() {
  const { mods, without, values } = recall("mods", {})[chosen.pack?.name] ?? {}, isText = (value) => typeof value === "string";
  Object.assign(selection, {
    picked: new Set([mods].flat().filter(isText)), dropped: new Set([without].flat().filter(isText)),
    values: new Map(Object.entries(values ?? {}).filter(([, value]) => isText(value))), planned: new Map(), limits: new Map(),
  });
}

// Ticks a mod and sets some of its parameters, as the user would.
function chooseMod(name, params = {}) {
  if (!isTicked(name)) tick(name, true);
  for (const [param, value] of Object.entries(params)) selection.values.set(`${name}.${param}`, String(value));
  selectionChanged();
}
