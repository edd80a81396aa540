// The Play tab.

const display = $("#screen");
// console is what romgraft has said of the running game, with the choice that it was started from. It is null while it is off.
const play = { console: null, clock: null, speaker: null, pads: new Pads(), isStarting: false, crashed: false, counted: null };

const tell = (...messages) => $("#play-messages").replaceChildren(...messages);
const isRunning = () => !!play.clock?.isRunning;
const wantsSound = () => isRunning() && $("#sound").checked;
const updateSpeaker = () => play.speaker?.turn(wantsSound());
const playChoice = () => ({ ...($("#use-mods").checked ? withMods() : game()), adaptor: $("#adaptor").value });
const playsWhatIsChosen = () => !!play.console && JSON.stringify(playChoice()) === JSON.stringify(play.console.choice) && chosen.edits === play.console.edits;

// Browsers allow sound only if it is set up during a click or a key press.
function openSpeaker() {
  if ($("#sound").checked && window.AudioContext) play.speaker ??= new Speaker(new AudioContext({ sampleRate: SAMPLE_RATE }));
  updateSpeaker();
}

function showFrame(frame) {
  const { picture, sound, crash, count } = frame;
  if (wantsSound()) play.speaker?.play(sound);
  if (picture) {
    if (display.width !== picture.width || display.height !== picture.height) Object.assign(display, { width: picture.width, height: picture.height });
    display.getContext("2d").putImageData(picture, 0, 0);
  }
  display.dataset.frame = count;
  if (crash && !play.crashed) tell(message({ severity: "warning", text: "The game seems to have crashed: " + crash }));
  play.crashed = !!crash;
  if (isRunning()) {
    showSpeed(count);
    saveIfDue(frame);
  } else if (frame.unsaved && !isSaveLost()) {
    saveBattery(); // The last frames before a pause may have run after its save.
  }
}

function showSpeed(count) {
  const COUNTED_OVER = 2000, now = performance.now();
  play.counted ??= { count, since: now };
  if (now - play.counted.since < COUNTED_OVER) return;
  $("#speed").textContent = Math.round((count - play.counted.count) * 1000 / (now - play.counted.since)) + " frames a second";
  play.counted = null;
}

function showState() {
  $("#pause").disabled = $("#keep").disabled = !play.console;
  $("#power").textContent = play.console ? "Restart" : "Switch on";
  $("#pause").textContent = play.console && !isRunning() ? "Go on" : "Pause";
  // The button that stands out must never be the one that ends a game in progress.
  $("#power").classList.toggle("go", !play.console);
  $("#pause").classList.toggle("go", !!play.console && !isRunning());
  $("#screen-state").textContent = isRunning() ? "" : play.console ? "Paused" : "Switched off";
  $("#speed").textContent = "";
}

// Pauses the game or lets it go on. A pause saves, and returns a promise of that.
function setRunning(on) {
  if (!play.console || on === isRunning()) return;
  if (on && isSaveLost()) return void $("#save-lost").focus();
  if (on) play.clock.start();
  else play.clock.stop();
  play.counted = null;
  play.pads.releaseAll();
  updateSpeaker();
  showState();
  if (on) display.focus();
  else if (!isSaveLost()) return saveBattery();
}

function switchOff() {
  play.clock?.close();
  Object.assign(play, { console: null, clock: null, crashed: false });
  updateSpeaker();
  showState();
  display.getContext("2d").clearRect(0, 0, display.width, display.height);
  forgetSaving();
  tell();
}

// Switches on or restarts with the present choices, from power-on or from the position at a path.
async function playNow(from = "") {
  if (play.isStarting) return;
  play.isStarting = true;
  openSpeaker();
  // A game that is running stays, paused, if the new one cannot start.
  await Promise.all([setRunning(false), saves.naming]);
  const choice = playChoice(), edits = chosen.edits;
  try {
    const started = await ask("play/on", { ...choice, battery: pathOf($("#battery")), from });
    if (choice.image === chosen.image) switchOn({ ...started, choice, edits });
  } catch (error) {
    $("#battery-messages").replaceChildren();
    const areModsAtFault = choice.mods?.length > 0 && $("#mods .go").disabled;
    tell(...problems(error), areModsAtFault ? withoutModsButton("Play without the mods") : "");
    $("#play-messages").scrollIntoView({ block: "nearest" });
  }
  play.isStarting = false;
}

function withoutModsButton(label) {
  const onclick = () => {
    $("#use-mods").checked = false;
    playNow();
  };
  return el("button", { className: "without-mods", onclick }, label);
}

// Goes to this tab and plays the chosen mods. A paused game that has them goes on from where it is.
function playChosenMods() {
  showTab("play");
  $("#use-mods").checked = true;
  if (playsWhatIsChosen()) setRunning(true);
  else playNow();
}

function switchOn(started) {
  switchOff();
  play.console = started;
  play.clock = new FrameClock({
    perSecond: started.frames_per_second,
    speaker: () => play.speaker,
    request: () => ({ turn: started.turn, pads: play.pads.read(started), sound: !!play.speaker?.isOn }),
    onFrame: showFrame,
    onError(error) {
      switchOff();
      tell(...problems(error));
    },
  });
  showSaving(started);
  setRunning(true);
  if ($("#play").hidden) setRunning(false);
  checkPlayChoice(); // The mods may have changed while the game was being built.
}

// Says so while the running game is not the one that the controls describe.
function checkPlayChoice() {
  $("#use-mods-label").hidden = !chosen.mods.length;
  $("#use-mods-label span").hidden = !chosen.pack?.experiments?.length;
  $("#play-messages .restart")?.closest(".message").remove();
  if (!play.console || playsWhatIsChosen()) return;
  tell(message({ severity: "note", text: "The mods or the adaptor have changed. Restart to play with them." },
    el("button", { className: "restart", onclick: () => playNow() }, "Restart")));
}

async function keepPosition() {
  const folder = pathOf($("#states")), isModded = play.console.choice.mods?.length;
  if (isRunning()) display.focus();
  let kept;
  try {
    kept = await ask("play/keep", { turn: play.console.turn, path: folder });
  } catch (error) {
    return tell(...problems(error));
  }
  const name = stem(baseName(kept.path));
  showNotice("Kept " + name);
  remember("play.kept", folder);
  notePositionEdit(folder);
  playPositions.refresh();
  if (!isModded) return tell(message({ severity: "done", text: `Kept ${name}.` }));
  const notes = [kept.portable ? "" : "The game is inside a mod's own code, so it suits only this build.",
    chosen.pack?.experiments?.length ? "Measure will leave it out, since the mods have shaped it." : ""];
  tell(message({ severity: "done", text: [`Kept ${name}.`, ...notes].join(" ") }, notes[1] && withoutModsButton("Restart without the mods")));
}

// The default folder is beside the dump. If the dump has moved and its positions have not, they are used where they are.
async function findEarlierPositions() {
  const usual = $("#states").value, earlier = recall("play.kept", usual), { image } = chosen;
  if (earlier === usual || recall("play.positions")) return;
  const hasAny = (folder) => ask("play/positions", { folder }).then(({ positions }) => positions.length > 0, () => false);
  if (await hasAny(usual) || !await hasAny(earlier) || chosen.image !== image || $("#states").value !== usual) return;
  setPath($("#states"), earlier);
  playPositions.refresh();
}

const playPositions = new PositionList($("#play-positions"), {
  folder: () => pathOf($("#states")),
  summary: (positions) => positions.length ? "" : "None yet. Press K while you play, and you can come back to that moment.",
  onPlay: ({ path }) => playNow(path),
});

$("#power").onclick = () => playNow();
$("#pause").onclick = () => setRunning(!isRunning());
$("#keep").onclick = keepPosition;
$("#use-mods").onchange = checkPlayChoice;
$("#adaptor").onchange = () => {
  remember("play.adaptor", $("#adaptor").value);
  checkPlayChoice();
};
$("#sound").onchange = () => {
  remember("play.sound", $("#sound").checked);
  openSpeaker();
  if (isRunning()) display.focus();
};
$("#states").onchange = () => {
  remember("play.positions", pathOf($("#states")) || null);
  playPositions.refresh();
};

play.pads.attachTouchPad();
display.onclick = () => play.console ? setRunning(true) : playNow();
display.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !play.console) return;
  if (event.code === "Tab") return void setRunning(false);
  const command = { Escape: "#pause", KeyK: "#keep", KeyO: "#sound" }[event.code];
  if (!command && !KEYS[event.code]) return;
  event.preventDefault();
  if (command && !event.repeat) $(command).click();
  else if (!command && isRunning()) play.pads.hold(event.code, [KEYS[event.code]]);
};
display.onkeyup = (event) => play.pads.release(event.code);
display.onblur = () => play.pads.releaseAll();

$("#play").addEventListener("left", () => setRunning(false));
document.addEventListener("visibilitychange", () => document.hidden && setRunning(false));
document.addEventListener("mods", () => {
  $("#use-mods").checked = true; // Whoever has just chosen mods expects to play them.
  checkPlayChoice();
});
document.addEventListener("game", () => {
  switchOff(); // romgraft saves when the frames' socket closes.
  setPath($("#states"), recall("play.positions", stem(chosen.image) + "-positions"));
  setPath($("#battery"), recall("play.battery", ""));
  $("#adaptor").value = recall("play.adaptor", "");
  $("#sound").checked = recall("play.sound", true);
  if (!$("#play").hidden) playPositions.refresh();
  findEarlierPositions();
});

offerTab("play", hasConsole);
