// The games that have been opened before.

async function openRecent({ path, missing }) {
  const found = missing ? await choosePath({ title: "Find " + baseName(path), start: path }) : path;
  if (found) openDump(found);
}

function recentRow(recent) {
  const name = baseName(recent.path);
  const open = el("button", { type: "button", className: "open", ariaCurrent: recent.game === memory.game, onclick: () => openRecent(recent) },
    el("strong", {}, name),
    el("span", { className: "soft" }, [recent.title, folderOf(recent.path)].filter(Boolean).join(" · ")),
    recent.missing && el("span", { className: "moved" }, "It has been moved or removed. Find it, and your choices come back."));
  const unlist = el("button", { type: "button", className: "unlist", ariaLabel: `Take ${name} off the list`, title: "Take it off the list" }, "✕");
  unlist.onclick = async () => {
    await listRecent(recent.path);
    ($("#recent .open") ?? dump.fields.image).focus();
  };
  return el("li", {}, open, unlist);
}

// Shows the list, and returns it. unlist is the path of a game to take off it first.
async function listRecent(unlist = "") {
  const list = await ask("dump/recent", { unlist }).catch(([problem]) => notify("recent", problem));
  if (!list) return [];
  const hadFocus = $("#recent").contains(document.activeElement);
  $("#recent").hidden = list.length === 0;
  $("#recent ul").replaceChildren(...list.map(recentRow));
  if (hadFocus) $("#recent .open")?.focus();
  return list;
}
