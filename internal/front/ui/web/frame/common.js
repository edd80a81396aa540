// What every view uses: building elements, what has been chosen, talking to romgraft, and showing its messages.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// Text is only ever added as text, since names come from packs and ROMs.
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const options = (names) => (names ?? []).map((name) => el("option", {}, name));

// Gives a list new options, and keeps its choice if that is among them.
function setOptions(select, list) {
  const { value } = select;
  select.replaceChildren(...list);
  if (list.some((option) => option.value === value)) select.value = value;
}

// What has been chosen. Views listen on the document for these events:
//   "game"  Another game, or none, is open, or it is seen through another pack.
//   "pack"  chosen.pack is new. This follows each "game", and each edit of the user's own pack.
//   "mods"  The mods, their parameters, or the files that they are built from have changed.
//   "positions"  The page has changed a folder of kept positions.
// release is empty unless it has to be named. edits counts the changes to the files.
const chosen = { image: "", info: null, fit: null, packName: "", pack: null, release: "", mods: [], without: [], set: [], edits: 0 };
const announce = (name) => document.dispatchEvent(new Event(name));

const hasConsole = () => chosen.info?.platform === "megadrive";
const game = () => ({ image: chosen.image, pack: chosen.packName, release: chosen.release });
const withMods = () => ({ ...game(), mods: chosen.mods, without: chosen.without, set: chosen.set });

// Says that a file which builds read has changed, so that the plan is made again.
function filesChanged() {
  chosen.edits++;
  announce("mods");
}

// A tab is shown only while its condition holds. The conditions are looked at after each "pack".
const offers = {};
const offerTab = (name, isOffered) => { offers[name] = isOffered; };

// A refusal is thrown as a list of messages. With keepalive, the request outlives the page.
async function post(path, body, signal, keepalive = false) {
  let response;
  try {
    response = await fetch(path + location.search, { method: "POST", body: JSON.stringify(body), signal, keepalive });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw [{ severity: "error", text: "romgraft has stopped", next: ["start it again, and use the page that it opens"] }];
  }
  if (response.ok) return response;
  throw response.status === 400 ? await response.json() : [{ severity: "error", text: await response.text() }];
}

const ask = async (path, body, signal) => (await post(path, body, signal)).json();

// Runs a job, and returns its last event. The others go to watch.
async function runJob(choice, watch = () => {}, signal, route = "job") {
  const reader = (await post(route, choice, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  const read = () => reader.read().catch((error) => (signal?.aborted ? Promise.reject(error) : { done: true }));
  for (let rest = "", part; !(part = await read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.errors) throw event.errors;
      if (event.result || event.exists) return event;
      watch(event);
    }
  }
  throw [{ severity: "error", text: "romgraft ended before the job did", next: ["start it again, and use the page that it opens"] }];
}

function message({ severity, text, place, source, notes, next }, ...more) {
  const at = place?.file && (place.line || !text.includes(baseName(place.file))) ? ` (${place.line ? `${place.file}:${place.line}` : baseName(place.file)})` : "";
  const details = [source ?? [], notes ?? []].flat();
  return el("div", { className: "message " + severity },
    el("p", {}, text, el("span", { className: "soft" }, at)),
    details.length > 0 && el("pre", {}, details.join("\n")),
    [...new Set(next)].map((step) => el("p", { className: "step" }, step)),
    more);
}

const problems = (error) => (Array.isArray(error) ? error : [{ severity: "error", text: String(error) }])
  .toSorted((a, b) => (b.severity === "error") - (a.severity === "error")).map((m) => message(m));

// Tells of something above all the tabs, until it is dismissed. It replaces the earlier notice on the same topic.
function notify(topic, what, ...more) {
  dismiss(topic);
  const notice = message(what, el("div", { className: "actions" }, more, el("button", { type: "button", onclick: () => dismiss(topic) }, "Dismiss")));
  notice.dataset.topic = topic;
  $("#notices").append(notice);
}

const dismiss = (topic) => $$("#notices > *").find((notice) => notice.dataset.topic === topic)?.remove();

// Tells of something that a build would lack, wherever one can be started, until the topic is given no text.
// tab is the one on which it can be mended.
function remind(topic, text, tab) {
  for (const place of $$(".reminders")) {
    const earlier = [...place.children].find((each) => each.dataset.topic === topic);
    if (earlier?.firstChild.textContent === text) continue;
    earlier?.remove();
    if (!text) continue;
    const reminder = message({ severity: "warning", text }, el("button", { type: "button", onclick: () => showTab(tab) }, "Go to " + tab[0].toUpperCase() + tab.slice(1)));
    reminder.dataset.topic = topic;
    place.append(reminder);
  }
}

// Marks what an element shows as out of date whenever describe() gives something else than it did at the last fresh().
// What was made with a pack is also out of date once that has been edited.
function freshness(element, describe = withMods) {
  const note = message({ severity: "warning", text: "Out of date: this was made before your last change." });
  const stamp = (description) => JSON.stringify([description, description?.pack ? chosen.edits : 0]);
  let made;
  note.classList.add("stale-note");
  note.role = "status";

  function check() {
    const isFilled = element.textContent.trim() || $("img, canvas", element);
    const stale = !!isFilled && made !== undefined && made !== stamp(describe());
    element.classList.toggle("stale", stale);
    if (!stale) note.remove();
    else if (!note.isConnected) element.before(note);
  }

  function fresh(description = describe()) {
    made = stamp(description);
    check();
  }

  // This waits for the other listeners, which may clear the element or change what is described.
  for (const name of ["game", "mods", "positions", "input", "change"]) document.addEventListener(name, () => queueMicrotask(check));
  return { check, fresh };
}
