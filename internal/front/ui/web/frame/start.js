// The tabs, and what happens first.

const tabs = $$("[role=tab]");

function showTab(id, focus = true) {
  for (const tab of tabs) {
    const view = document.getElementById(tab.getAttribute("aria-controls")), on = view.id === id;
    if (view.hidden === on) view.dispatchEvent(new Event(on ? "shown" : "left"));
    view.hidden = !on;
    tab.setAttribute("aria-selected", on);
    tab.tabIndex = on ? 0 : -1;
    if (on && focus) tab.focus();
  }
}

for (const tab of tabs) {
  tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = (event) => {
    const open = tabs.filter((each) => !each.hidden), at = open.indexOf(tab);
    open.at({ ArrowRight: (at + 1) % open.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key] ?? open.length)?.click();
  };
}

document.addEventListener("game", () => {
  for (const [name, isOffered] of Object.entries(offers)) $("#tab-" + name).hidden = !isOffered();
  $("#subject").textContent = baseName(chosen.image) + (chosen.fit?.stand_in ? " (a stand-in)" : "");
});

showTab("dump", false);
nameStandIn();
dump.fields.pack.value = START.pack;
openDump(START.image);
