// The one dialog that chooses and names files. An input with data-browse gets a button for it. The kinds are:
//   "file"    a file that exists
//   "new"     a file to write, which the user names
//   "folder"  a folder, or a new one inside it
//   "any"     a file or a folder that exists

const browser = { dialog: $("#browser"), name: $("#browser-name"), kind: "", extension: "", folder: null, turn: 0, settle: null };

function sizeText(bytes) {
  const unit = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${+(bytes / 1024 ** unit).toFixed(1)} ${["bytes", "KiB", "MiB", "GiB"][unit]}`;
}

function closeBrowser(path) {
  browser.dialog.close();
  browser.settle?.(path);
  browser.settle = null;
}

function pickFile({ name, path }) {
  if (browser.kind !== "new") return closeBrowser(path);
  browser.name.value = name;
  browser.name.focus();
}

function listFolder({ path, parent, entries, more, places }) {
  const row = (name, detail, onclick) => el("li", {},
    el("button", { type: "button", tabIndex: -1, onclick }, el("span", {}, name), el("span", { className: "soft" }, detail)));
  const rows = entries.filter((entry) => entry.folder || browser.kind !== "folder").map((entry) =>
    entry.folder ? row(entry.name + "/", "", () => browse(entry.path)) : row(entry.name, sizeText(entry.size), () => pickFile(entry)));
  $("#browser-list").replaceChildren(...(parent ? [row("..", "the folder above", () => browse(parent))] : []), ...rows);
  $("#browser-list").scrollTop = 0;
  $("#browser-messages").replaceChildren(...(more ? [message({ severity: "note", text: `${more} more are not shown; type the path instead` })] : []));
  $("#browser-places").replaceChildren(...[...(chosen.info ? [{ name: "The game's folder", path: baseFolder() }] : []), ...places].map((place) =>
    el("button", { type: "button", onclick: () => browse(place.path) }, place.name)));
  $("#browser-path").value = path;
  $("#browser-path").scrollLeft = $("#browser-path").scrollWidth;
}

// The list is one stop of the Tab key, however long it is.
function focusRow(button) {
  for (const earlier of $$("#browser-list [tabindex='0']")) earlier.tabIndex = -1;
  if (button) button.tabIndex = 0;
  button?.focus();
}

// Shows a folder, or the one that holds a file. It returns false if that cannot be read.
async function browse(path) {
  const turn = ++browser.turn;
  try {
    const folder = await ask("files", { path });
    if (turn !== browser.turn) return true;
    listFolder(browser.folder = folder);
    focusRow($("#browser-list button"));
    return true;
  } catch (error) {
    $("#browser-messages").replaceChildren(...problems(error));
    return false;
  }
}

// Asks for a path, and resolves to it, or to "" if the user cancels. start is a path to begin at, which need not exist.
// A new file is given the extension if it is named without one.
function choosePath({ kind = "file", title = "Choose a file", start = "", extension = "" }) {
  const suggestion = baseName(start) || (extension && stem(baseName(chosen.image)) + extension);
  Object.assign(browser, { kind, extension, folder: null });
  Object.assign(browser.name, { value: kind === "new" ? suggestion : "", required: kind === "new", placeholder: kind === "new" ? "" : "optional" });
  $("#browser-title").textContent = title;
  $("#browser-name-label").textContent = kind === "new" ? "File name" : "A new folder in it";
  $("#browser-name-row").hidden = kind !== "new" && kind !== "folder";
  Object.assign($("#browser-here"), { hidden: kind === "file", textContent: kind === "new" ? "Use this name" : "Use this folder" });
  for (const list of $$("#browser-list, #browser-messages")) list.replaceChildren();
  browser.dialog.showModal();
  (async () => {
    for (const path of [start, folderOf(start), baseFolder(), PLACES.home].filter(Boolean)) if (await browse(path)) break;
    if (kind !== "new") return;
    browser.name.focus();
    browser.name.setSelectionRange(0, stem(browser.name.value).length);
  })();
  return new Promise((settle) => { browser.settle = settle; });
}

function addBrowseButton(input) {
  const button = el("button", { type: "button", className: "browse" }, "Browse…");
  button.onclick = async () => {
    const title = input.labels[0]?.firstChild.textContent.trim() || input.ariaLabel || undefined;
    const path = await choosePath({ kind: input.dataset.browse, title, start: pathOf(input), extension: input.dataset.extension });
    if (!path) return;
    setPath(input, path);
    for (const name of ["input", "change", "picked"]) input.dispatchEvent(new Event(name, { bubbles: true }));
  };
  input.spellcheck = false;
  input.autocomplete = "off";
  input.after(button);
}

$$("[data-browse]").forEach(addBrowseButton);
$("#browser-close").onclick = () => closeBrowser("");
browser.dialog.oncancel = () => closeBrowser("");

// The path of a file can be pasted in place of a folder's.
$("#browser-go").onsubmit = async (event) => {
  event.preventDefault();
  const path = fullPath($("#browser-path").value, browser.folder?.path);
  if (await browse(path) && browser.folder.file && browser.kind !== "folder") pickFile({ name: baseName(path), path: browser.folder.file });
};

$("#browser-use").onsubmit = (event) => {
  event.preventDefault();
  if (!browser.folder) return;
  const path = fullPath(browser.name.value, browser.folder.path);
  if (browser.kind !== "new") return closeBrowser(path || browser.folder.path);
  if (browser.folder.entries.some((entry) => entry.folder && entry.path === path)) return browse(path);
  if (path) closeBrowser(withExtension(path, browser.extension));
};

// The arrows, Home and End move through the list, and a letter goes to the next name that starts with it.
$("#browser-list").onkeydown = (event) => {
  const rows = $$("#browser-list button"), at = rows.indexOf(event.target), isLetter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey;
  const next = isLetter ? [...rows.slice(at + 1), ...rows].find((row) => row.textContent.toLowerCase().startsWith(event.key.toLowerCase()))
    : { ArrowDown: rows[at + 1], ArrowUp: rows[at - 1], Home: rows[0], End: rows.at(-1) }[event.key];
  if (!next) return;
  event.preventDefault();
  focusRow(next);
};
