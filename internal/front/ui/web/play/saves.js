// The Play tab's battery save: where it is, the notice that it has been written, and the question when it cannot be.

// A change is saved at once, and then no more often than this, in milliseconds. The folder is looked for as often.
const SAVE_EVERY = 5000;
const saves = { askedAt: 0, wroteAt: 0, naming: null, noticeTimer: 0 };

const isSaveLost = () => !$("#save-lost").hidden;

// The file that the running game saves in, or else the one that is named for the next. It is empty for the game's default.
const playedSave = () => play.console?.save || pathOf($("#battery"));

// Notes about the save, such as where a copy was kept, stay until the next restart.
function showSaving({ save, wrote, lost, messages = [] }) {
  play.console.save = save;
  const when = wrote ? `Saved at ${new Date().toLocaleTimeString()} in ` : "This game is saved in ";
  if (wrote || $("#saved-in code")?.textContent !== save) {
    $("#saved-in").replaceChildren(...(save ? [when, el("code", {}, save)] : ["This game has no battery RAM, so it saves nothing."]));
  }
  $("#save-messages").append(...problems(messages));
  if (lost) return askForAnotherPlace(lost);
  $("#save-lost").hidden = true;
  if (!wrote) return;
  saves.wroteAt = performance.now();
  showNotice("Saved");
  announce("saved");
}

// Shows a few words over the picture for a moment.
function showNotice(text) {
  const SHOWN_FOR = 2500;
  $("#saved-notice").textContent = "✓ " + text;
  clearTimeout(saves.noticeTimer);
  saves.noticeTimer = setTimeout(() => $("#saved-notice").replaceChildren(), SHOWN_FOR);
}

function askForAnotherPlace({ why, rescue, suggestion }) {
  const wasAsked = isSaveLost();
  $("#save-lost").hidden = false;
  $("#saved-notice").replaceChildren();
  setRunning(false);
  $("#save-lost-why").replaceChildren(why[0].toUpperCase() + why.slice(1) + ". ",
    ...(rescue ? ["Nothing is lost: a copy is in ", el("code", {}, rescue)] : ["Leave romgraft running until it is saved."]));
  if (wasAsked) return;
  $("#save-lost-messages").replaceChildren();
  setPath($("#new-save"), suggestion);
  // The player's fingers are still on the keys, so the focus must not land where they would type or answer.
  $("#save-lost").focus();
}

// Writes the save if it has changed. A tab that has lost the console learns that from its next frame.
function saveBattery() {
  const mine = play.console;
  saves.askedAt = performance.now();
  return ask("play/save", { turn: mine.turn }).then((saving) => play.console === mine && showSaving(saving), () => {});
}

function saveIfDue({ unsaved }) {
  const SOONEST_RETRY = 1000, now = performance.now(), sinceAsked = now - saves.askedAt;
  if (sinceAsked > SAVE_EVERY || unsaved && sinceAsked > SOONEST_RETRY && now - saves.wroteAt > SAVE_EVERY) saveBattery();
}

// Makes the running game save to the file in an input, and returns whether it does. A refusal goes into messages.
async function moveSave(input, messages) {
  const path = pathOf(input), mine = play.console;
  messages.replaceChildren();
  try {
    const saving = await ask("play/move", { turn: mine.turn, path });
    if (play.console !== mine) return false;
    showSaving(saving);
  } catch (error) {
    messages.replaceChildren(...problems(error));
    return false;
  }
  return true;
}

function forgetSaving() {
  $("#save-lost").hidden = true;
  for (const line of $$("#saved-in, #save-messages, #battery-messages, #saved-notice")) line.replaceChildren();
  saves.askedAt = saves.wroteAt = -Infinity;
}

// A name that is given while the game runs takes effect at once. saves.naming lets a restart wait for that.
$("#battery").addEventListener("change", () => {
  remember("play.battery", pathOf($("#battery")));
  $("#battery-messages").replaceChildren();
  if (play.console) saves.naming = moveSave($("#battery"), $("#battery-messages"));
});

$("#save-lost").onsubmit = async (event) => {
  event.preventDefault();
  if (!await moveSave($("#new-save"), $("#save-lost-messages"))) return;
  setPath($("#battery"), pathOf($("#new-save")));
  remember("play.battery", pathOf($("#battery")));
  setRunning(true);
};

$("#save-again").onclick = async () => {
  await saveBattery();
  if (isSaveLost()) $("#save-lost-messages").replaceChildren(el("p", {}, "It still cannot be saved there."));
  else setRunning(true);
};
