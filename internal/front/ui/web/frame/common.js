// What every view uses: building elements, talking to romgraft, and forms that run a job.

const $ = (selector, within = document) => within.querySelector(selector);
const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

// Text is only ever added as text, since names come from packs and ROMs.
function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const options = (names) => (names ?? []).map((name) => el("option", {}, name));

// What has been chosen. Views listen for "game" and "mods" on the document.
const chosen = { image: "", info: null, fit: null, packName: "", pack: null, mods: [], without: [], set: [], edits: 0 };
const announce = (name) => document.dispatchEvent(new Event(name));

const hasConsole = () => chosen.info?.platform === "megadrive";

// A tab is shown only while its condition holds. The conditions are looked at after each "game".
const offers = {};
const offerTab = (name, isOffered) => { offers[name] = isOffered; };

function game() {
  // Only a derivative can fit several releases.
  return { image: chosen.image, pack: chosen.packName, release: chosen.info?.fits.length > 1 ? chosen.fit.release : "" };
}

const withMods = () => ({ ...game(), mods: chosen.mods, without: chosen.without, set: chosen.set });
const stem = (path) => path.replace(/\.[^./\\]*$/, "");
const baseName = (path) => path.replace(/^.*[/\\]/, "");

// A refusal is thrown as a list of messages.
async function post(path, body, signal) {
  let response;
  try {
    response = await fetch(path + location.search, { method: "POST", body: JSON.stringify(body), signal });
  } catch (error) {
    if (signal?.aborted) throw error;
    throw [{ severity: "error", text: "romgraft has stopped", next: ["start `romgraft ui` again, and open its new link"] }];
  }
  if (response.ok) return response;
  throw response.status === 400 ? await response.json() : [{ severity: "error", text: await response.text() }];
}

const ask = async (path, body) => (await post(path, body)).json();

// Runs a job, and returns its last event. The others go to watch.
async function runJob(choice, watch = () => {}, signal, route = "job") {
  const reader = (await post(route, choice, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const event of lines.map((line) => JSON.parse(line))) {
      if (event.errors) throw event.errors;
      if (event.result || event.exists) return event;
      watch(event);
    }
  }
  throw [{ severity: "error", text: "romgraft ended before the job did", next: ["see what it printed, and start `romgraft ui` again"] }];
}

function message({ severity, text, place, notes, next }, ...more) {
  const at = place?.line ? ` (${place.file}:${place.line})` : "";
  return el("div", { className: "message " + severity },
    el("p", {}, text, el("span", { className: "soft" }, at)),
    notes && el("pre", {}, notes.join("\n")),
    next && el("pre", { className: "soft" }, next.map((step) => "next: " + step).join("\n")),
    more);
}

const problems = (error) => (Array.isArray(error) ? error : [{ severity: "error", text: String(error) }])
  .toSorted((a, b) => (b.severity === "error") - (a.severity === "error")).map((m) => message(m));

// Marks what an element shows as out of date whenever describe() gives something else than it did at the last fresh().
// It looks after each change of the game or the mods, and after each input on the page.
function freshness(element, describe = withMods) {
  const note = message({ severity: "warning", text: "Out of date: this was made before your last change." });
  let made;
  note.classList.add("stale-note");

  function check() {
    const stale = element.hasChildNodes() && made !== undefined && made !== JSON.stringify(describe());
    element.classList.toggle("stale", stale);
    if (!stale) note.remove();
    else if (!note.isConnected) element.before(note);
  }

  for (const name of ["game", "mods", "input"]) document.addEventListener(name, check);
  return { check, fresh(description = describe()) { made = JSON.stringify(description); check(); } };
}

// Says that a file which builds read has changed, so that the plan is made again.
function filesChanged() {
  chosen.edits++;
  announce("mods");
}
