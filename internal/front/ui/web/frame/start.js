// The tabs, and what happens first.

const tabs = $$("#tabs [role=tab]");

function showTab(id, focus = true) {
  for (const tab of tabs) {
    const view = document.getElementById(tab.getAttribute("aria-controls")), on = view.id === id, changes = view.hidden === on;
    view.hidden = !on;
    tab.ariaSelected = on;
    if (changes) view.dispatchEvent(new Event(on ? "shown" : "left"));
  }
  arrangeTabs();
  if ($("#tab-" + id).closest("#authors")) showAuthors(true);
  if (focus) $("#tab-" + id).focus();
  showPathEnds();
  noteShown("tab", id);
}

const offeredIn = (group) => $$("[role=tab]:not([hidden])", group);

// Each group of tabs is one stop of the Tab key, and the arrows move within it.
function arrangeTabs() {
  for (const group of $$("#tabs [role=tablist]")) {
    const open = offeredIn(group), stop = open.find((tab) => tab.ariaSelected === "true") ?? open[0];
    for (const tab of open) tab.tabIndex = tab === stop ? 0 : -1;
  }
  $("#authors").hidden = offeredIn($("#authors")).length === 0;
}

// On a narrow screen, the authors' tabs are folded away until they are asked for.
const showAuthors = (on) => { $("#authors-switch").ariaExpanded = on; };

$("#authors-switch").onclick = ({ target }) => showAuthors(target.ariaExpanded !== "true");

for (const tab of tabs) {
  tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = (event) => {
    const open = offeredIn(tab.parentElement), at = open.indexOf(tab);
    const next = open.at({ ArrowRight: (at + 1) % open.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key] ?? open.length);
    if (next) event.preventDefault();
    next?.click();
  };
}

document.addEventListener("pack", () => {
  for (const [name, isOffered] of Object.entries(offers)) $("#tab-" + name).hidden = !isOffered();
  if ($("#tabs [aria-selected=true]")?.hidden) showTab("dump", false);
  arrangeTabs();
  showPathEnds();
  $("#subject").textContent = chosen.info ? baseName(chosen.image) + (chosen.fit?.stand_in ? " (a stand-in)" : "") : "";
});

// Goes back to the game and the tab that were shown before a reload. After a restart, it opens the last game.
async function start() {
  const tab = shownBefore("tab");
  showTab("dump", false);
  await openFirstGame();
  const isUntouched = document.activeElement === document.body && shownBefore("tab") === "dump";
  if (isUntouched && $("#tab-" + tab)?.hidden === false) showTab(tab, false);
}

start();
