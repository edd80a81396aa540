// What romgraft remembers about the open game. It goes by the dump's SHA-1, so it is found again after the file has moved.

const memory = { game: "", values: {} };

const recall = (key, otherwise) => memory.values[key] ?? otherwise;

function remember(key, value = null) {
  if (!memory.game || JSON.stringify(recall(key, null)) === JSON.stringify(value)) return;
  memory.values[key] = structuredClone(value);
  post("dump/remember", { game: memory.game, key, value, order: performance.timeOrigin + performance.now() }, undefined, true)
    .catch(([problem]) => notify("memory", { ...problem, severity: "warning" }));
}

// Fetches what is remembered about a game that is being opened. The caller assigns the result to memory.
async function memoryOf(info, title) {
  const { values, messages } = await ask("dump/recall", { game: info.sha1, path: info.path, title });
  dismiss("memory");
  if (messages) notify("memory", { ...messages[0], notes: messages.flatMap((each) => each.notes ?? []) });
  return { game: info.sha1, values };
}

// What this tab of the browser was showing. It lasts over a reload, but not over a restart, which gives another link.
const shownBefore = (key) => sessionStorage.getItem(location.search + key);
const noteShown = (key, value) => sessionStorage.setItem(location.search + key, value);
