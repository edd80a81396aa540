// The dialog that browses this computer's folders, for every input with data-browse: "file", "new", "folder" or "any".

const browser = { dialog: $("#browser"), input: null, folder: null };

function sizeText(bytes) {
  const unit = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${+(bytes / 1024 ** unit).toFixed(1)} ${["bytes", "KiB", "MiB", "GiB"][unit]}`;
}

// The path that an input names.
const pathOf = (input) => input.value;

function pick(path) {
  browser.dialog.close();
  browser.input.value = path;
  for (const name of ["input", "picked"]) browser.input.dispatchEvent(new Event(name, { bubbles: true }));
}

async function browse(path) {
  try {
    browser.folder = await ask("files", { path });
  } catch (error) {
    $("#browser-messages").replaceChildren(...problems(error));
    return false;
  }
  const { parent, entries, more } = browser.folder;
  const row = (name, detail, onclick) => el("li", {}, el("button", { onclick }, el("span", {}, name), el("span", { className: "soft" }, detail)));
  const rows = entries.filter((entry) => entry.folder || browser.input.dataset.browse !== "folder").map((entry) =>
    entry.folder ? row(entry.name + "/", "", () => browse(entry.path)) : row(entry.name, sizeText(entry.size), () => pick(entry.path)));
  $("#browser-list").replaceChildren(...(parent ? [row("..", "the folder above", () => browse(parent))] : []), ...rows);
  $("#browser-messages").replaceChildren(...(more ? [message({ severity: "note", text: `${more} more are not shown; type the path instead` })] : []));
  $("#browser-path").value = browser.folder.path;
  $("#browser-list button")?.focus();
  return true;
}

function addBrowseButton(input) {
  input.after(el("button", {
    type: "button",
    className: "browse",
    async onclick() {
      browser.input = input;
      $("#browser-here").hidden = input.dataset.browse === "file";
      browser.dialog.showModal();
      // What the input names may not be there yet.
      for (const path of [input.value || chosen.image, chosen.image, ""]) if (await browse(path)) break;
    },
  }, "Browse…"));
}

$$("[data-browse]").forEach(addBrowseButton);
$("#browser-go").onsubmit = (event) => { event.preventDefault(); browse($("#browser-path").value); };
$("#browser-close").onclick = () => browser.dialog.close();
$("#browser-here").onclick = () => {
  const { input, folder } = browser;
  const name = baseName(input.value) || (input.dataset.extension ? stem(baseName(chosen.image)) + input.dataset.extension : "");
  pick(input.dataset.browse === "new" ? folder.path + (folder.path.includes("\\") ? "\\" : "/") + name : folder.path);
};

// Up and Down move through the list.
$("#browser-list").onkeydown = (event) => {
  const row = event.target.closest("li");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (next) {
    event.preventDefault();
    $("button", next).focus();
  }
};
