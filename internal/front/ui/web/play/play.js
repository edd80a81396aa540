// The Play tab. romgraft runs the frames; this script does the timing, and reads the keyboard and the gamepads.

// Keys are named by their physical position, so that other keyboard layouts use the same two rows.
const KEYS = {
  ArrowUp: "Up", ArrowDown: "Down", ArrowLeft: "Left", ArrowRight: "Right",
  KeyZ: "A", KeyX: "B", KeyC: "C", KeyA: "X", KeyS: "Y", KeyD: "Z", Enter: "Start", KeyM: "Mode",
};
// Gamepad buttons are named by their number in the browser's standard layout.
const GAMEPAD = { 2: "A", 0: "B", 1: "C", 4: "X", 3: "Y", 5: "Z", 9: "Start", 8: "Mode", 12: "Up", 13: "Down", 14: "Left", 15: "Right" };
const STICK = 0.5, MOST_FRAMES = 10, SAVE_EVERY = 300;

const display = $("#screen");
const play = { console: null, run: null, naming: null, speaker: null, held: new Set(), tapped: new Set() };

const tell = (...messages) => $("#play-messages").replaceChildren(...messages);

function gamepadButtons(pad) {
  const [x = 0, y = 0] = pad?.axes ?? [];
  const stick = [x < -STICK && "Left", x > STICK && "Right", y < -STICK && "Up", y > STICK && "Down"];
  return [...stick, ...(pad?.buttons ?? []).map((button, i) => button.pressed && GAMEPAD[i])].filter(Boolean);
}

// A key that went down and up between two frames still counts once.
function pads() {
  const gamepads = [...navigator.getGamepads?.() ?? []].filter(Boolean);
  const bits = (names) => names.reduce((all, name) => all | 1 << play.console.buttons.indexOf(name), 0);
  const first = [...play.held, ...play.tapped, ...gamepadButtons(gamepads[0])];
  play.tapped.clear();
  return [bits(first), bits(gamepadButtons(gamepads[1]))];
}

async function advance(frames) {
  const response = await post("play/frames", { turn: play.console.turn, frames, pads: pads(), sound: !!play.speaker?.isOn });
  const frame = JSON.parse(response.headers.get("Frame"));
  const body = await response.arrayBuffer(), pixelBytes = body.byteLength - frame.samples * Int16Array.BYTES_PER_ELEMENT;
  const picture = new ImageData(new Uint8ClampedArray(body, 0, pixelBytes), frame.width);
  if (display.width !== picture.width || display.height !== picture.height) Object.assign(display, { width: picture.width, height: picture.height });
  display.getContext("2d").putImageData(picture, 0, 0);
  display.dataset.frame = frame.count;
  return { crash: frame.crash, sound: new Int16Array(body, pixelBytes) };
}

const wantsSound = () => !!play.run && $("#sound").checked;

// Browsers allow sound only if it is set up during a click or a key press.
function openSpeaker() {
  if ($("#sound").checked && window.AudioContext) play.speaker ??= new Speaker(new AudioContext({ sampleRate: SAMPLE_RATE }));
}

const updateSpeaker = () => play.speaker?.turn(wantsSound());

$("#sound").onchange = () => {
  openSpeaker();
  updateSpeaker();
  if (play.run) display.focus();
};

// Shows where the game is saved. Notes about the save, such as where a copy was kept, stay until the next restart.
function showSaving({ save, messages = [] }) {
  $("#saved-in").replaceChildren(...(save ? ["This game is saved in ", el("code", {}, save)] : ["This game has no battery RAM, so it saves nothing."]));
  addSaveMessages(messages);
}

// An error is shown only until the next try.
function addSaveMessages(list) {
  for (const earlier of $$("#save-messages .error")) earlier.remove();
  $("#save-messages").append(...problems(list));
}

const saveBattery = () => ask("play/save", { turn: play.console.turn }).then(showSaving, addSaveMessages);

// A name that is given while the game runs takes effect at once. play.naming lets a restart wait for that.
function nameSave() {
  $("#battery-messages").replaceChildren();
  if (!play.console) return;
  const show = (list) => $("#battery-messages").replaceChildren(...problems(list));
  play.naming = ask("play/move", { turn: play.console.turn, battery: $("#battery").value }).then(({ save, messages = [] }) => {
    showSaving({ save });
    show(messages);
  }, show);
}

for (const name of ["change", "picked"]) $("#battery").addEventListener(name, nameSave);

// Adds some seconds' worth to the frames that are due. After a stall, the game catches up by MOST_FRAMES at most.
const framesDue = (due, seconds, perSecond, speaker) => Math.min(due + seconds * perSecond * (speaker?.pace ?? 1), MOST_FRAMES);

// At each screen refresh, runs the frames that are due. Stops when play.run is replaced.
async function runConsole(run) {
  let last = performance.now(), due = 0, since = last, counted = 0, unsaved = 0, crashed = false;
  while (play.run === run) {
    await new Promise(requestAnimationFrame);
    if (play.run !== run) return;
    const now = performance.now();
    due = framesDue(due, (now - last) / 1000, play.console.frames_per_second, play.speaker);
    last = now;
    const frames = Math.round(due);
    if (frames < 1) continue;
    const { crash, sound } = await advance(frames);
    if (play.run === run && wantsSound()) play.speaker?.play(sound);
    [due, counted, unsaved] = [due - frames, counted + frames, unsaved + frames];
    if (crash && !crashed) tell(message({ severity: "warning", text: "The game seems to have crashed: " + crash }));
    crashed = !!crash;
    if (unsaved >= SAVE_EVERY) {
      unsaved = 0;
      saveBattery();
    }
    if (now - since >= 2000) {
      $("#speed").textContent = Math.round(counted * 1000 / (now - since)) + " frames a second";
      [since, counted] = [now, 0];
    }
  }
}

function setRunning(on) {
  if (!play.console || on === !!play.run) return;
  play.run = on ? {} : null;
  play.held.clear();
  updateSpeaker();
  $("#pause").textContent = on ? "Pause" : "Go on";
  $("#speed").textContent = on ? "" : "paused";
  if (!on) return saveBattery();
  display.focus();
  const run = play.run;
  runConsole(run).catch((error) => {
    if (play.run !== run) return; // a restart has overtaken its last frames
    switchOff();
    tell(...problems(error));
  });
}

function switchOff() {
  play.console = play.run = null;
  updateSpeaker();
  $("#pause").disabled = $("#keep").disabled = true;
  $("#power").textContent = "Switch on";
  $("#speed").textContent = "";
  display.getContext("2d").clearRect(0, 0, display.width, display.height);
  for (const line of $$("#saved-in, #save-messages, #battery-messages")) line.replaceChildren();
  tell();
}

$("#power").onclick = async () => {
  openSpeaker();
  updateSpeaker();
  // A game that is running stays, paused, if the new one cannot start.
  await Promise.all([setRunning(false), play.naming]);
  let started;
  try {
    started = await ask("play/on", { ...withMods(), battery: $("#battery").value });
  } catch (error) {
    $("#battery-messages").replaceChildren();
    return tell(...problems(error));
  }
  switchOff();
  play.console = started;
  showSaving(started);
  $("#pause").disabled = $("#keep").disabled = false;
  $("#power").textContent = "Restart";
  setRunning(true);
};

$("#pause").onclick = () => setRunning(!play.run);

$("#keep").onclick = async () => {
  if (play.run) display.focus();
  try {
    const { path, portable } = await ask("play/keep", { turn: play.console.turn, states: $("#states").value });
    measure.fields.states.value = $("#states").value;
    measure.preview();
    tell(portable ? message({ severity: "done", text: `Kept ${path}. Measure now starts from the positions in that folder.` })
      : message({ severity: "warning", text: `Kept ${path}, but the game is inside a mod's own code, so it suits only this build.` }));
  } catch (error) {
    tell(...problems(error));
  }
};

display.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || !play.console) return;
  if (event.code === "Escape") setRunning(!play.run);
  else if (event.code === "Tab") return void setRunning(false);
  else if (event.code === "KeyK" && !event.repeat) $("#keep").click();
  else if (event.code === "KeyO" && !event.repeat) $("#sound").click();
  else if (KEYS[event.code]) for (const keys of [play.held, play.tapped]) keys.add(KEYS[event.code]);
  else return;
  event.preventDefault();
};
display.onkeyup = (event) => play.held.delete(KEYS[event.code]);
display.onblur = () => play.held.clear();

$("#play").addEventListener("left", () => setRunning(false));
document.addEventListener("visibilitychange", () => document.hidden && setRunning(false));
document.addEventListener("mods", () => play.console && tell(message({ severity: "note", text: "The mods have changed. Restart to play with them." })));
document.addEventListener("game", () => {
  setRunning(false);
  switchOff();
  $("#states").value = stem(chosen.image) + "-positions";
  $("#battery").value = "";
});

offerTab("play", hasConsole);
