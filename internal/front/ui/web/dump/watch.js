// Picks up changes to the files that builds read: the user's own pack, the game, and the folders that parameters name.

// edits is chosen.edits as the watch last left it. It falls behind when the page itself has changed a file, and has already said so.
const watching = { controller: null, subject: "", seen: null, edits: 0 };

function watchedFiles() {
  const isPath = (setting) => chosen.pack?.mods.some((mod) => mod.params.some((param) => param.type === "path" && setting.startsWith(`${mod.name}.${param.name}=`)));
  return { image: chosen.image, pack: packs.own || chosen.packName, set: chosen.set.filter(isPath) };
}

// romgraft answers each request when something has changed. A browser allows only a few open requests, so a hidden page makes none;
// it catches up when it is shown again.
async function watchFiles() {
  const files = watchedFiles(), subject = JSON.stringify(files), isWanted = chosen.info && !document.hidden;
  const isSame = subject === watching.subject && watching.edits === chosen.edits;
  if (isWanted && isSame && watching.controller) return;
  watching.controller?.abort();
  watching.controller = null;
  if (!isSame || !chosen.info) Object.assign(watching, { subject, seen: null, edits: chosen.edits });
  if (!isWanted) return;
  const { signal } = watching.controller = new AbortController();
  try {
    for (;;) {
      const stamps = await ask("dump/watch", { ...files, seen: watching.seen }, signal);
      if (watching.seen && stamps[chosen.image] !== watching.seen[chosen.image]) tellOfNewGameFile(stamps[chosen.image]);
      const found = watching.seen && packs.own && stamps[chosen.image] && await ask("dump/packs", { image: chosen.image, pack: packs.own }, signal);
      const hasChanged = !!watching.seen;
      watching.seen = stamps;
      if (found) usePackEdit(found);
      if (!hasChanged) continue;
      watching.edits = chosen.edits + 1;
      filesChanged();
    }
  } catch (error) {
    if (signal.aborted) return;
    watching.controller = null;
    if (!Array.isArray(error)) throw error;
    notify("watch", error[0]);
  }
}

// The game is not opened again unasked, since that would switch the console off.
function tellOfNewGameFile(exists) {
  const onclick = () => { showTab("dump"); openRecent({ path: chosen.image, missing: !exists }); };
  const again = el("button", { type: "button", className: "reopen", onclick }, exists ? "Open it again" : "Find it…");
  notify("watch", { severity: "warning", text: `${baseName(chosen.image)} has been ${exists ? "changed" : "moved or removed"} since it was opened` }, again);
}

for (const name of ["mods", "visibilitychange"]) document.addEventListener(name, watchFiles);
