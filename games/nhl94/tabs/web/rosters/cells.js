// The controls that edit one value of a player. The grid and the player's card both use them.

// Each field has a heading and a label. Some have a step for + and - other than 1.
const ROSTER_FIELDS = {
  number: ["#", "Number"], name: ["Name", "Name"], position: ["Pos", "Position"], overall: ["Ovr", "Overall"], team: ["Team", "Team"],
  weight: ["Lb", "Weight", 8], hand: ["Hand", "Hand"], agility: ["Agl", "Agility"], speed: ["Spd", "Speed"],
  offensive_awareness: ["Off", "Offensive awareness"], defensive_awareness: ["Def", "Defensive awareness"],
  shot_power: ["Pow", "Shot power"], shot_accuracy: ["Acc", "Shot accuracy"], shot_bias: ["Bias", "Bias to shoot"],
  endurance: ["End", "Endurance"], stick_handling: ["Stk", "Stick handling"], checking: ["Chk", "Checking"],
  aggressiveness: ["Agr", "Aggressiveness"], pass_accuracy: ["Pass", "Pass accuracy"], fighting: ["Fgt", "Fighting", 2],
  puck_control: ["Puck", "Puck control"], stick_left: ["Stk L", "Stick left"], stick_right: ["Stk R", "Stick right"],
  glove_left: ["Glv L", "Glove left"], glove_right: ["Glv R", "Glove right"],
  ratings: ["", "All ratings, as other editors write them"], note: ["", "Your note"],
};

const rosterLabel = (field) => ROSTER_FIELDS[field]?.[1] ?? field;

function rosterValue(view, player, field) {
  const at = view.fields[player.position].indexOf(field);
  return String(at < 0 ? player[field] : player.values[at]);
}

// Whether this is a hack that rates from 0 to 15, where a skill can take two keys.
const rosterHasLongSkills = ({ teams, fields }) => teams.some(({ players }) => players?.some(({ position, values }) =>
  values.some((value, i) => value.length > 1 && !["weight", "fighting"].includes(fields[position][i]))));

// Replaces an element's children unless they are the same, and tells whether the focus was in those that went. Leaving a cell
// redraws the editor, and the button that is being clicked has to outlast that.
function rosterReplace(home, nodes) {
  if (nodes.length === home.children.length && nodes.every((node, i) => node.isEqualNode(home.children[i]))) return false;
  const hadFocus = home.contains(document.activeElement);
  home.replaceChildren(...nodes);
  return hadFocus;
}

// Has a control send its value with each keystroke. They make one edit, until the control is left.
function rosterTyping(editor, control, edit) {
  let before;
  const send = () => editor.edit({ ...edit(), typing: control.dataset.typing ||= String(Math.random()) });
  control.addEventListener("focus", () => { before = control.value; });
  control.addEventListener("input", send);
  control.addEventListener("blur", () => {
    if (!control.dataset.typing) return;
    delete control.dataset.typing;
    editor.draw(); // What was typed gives way to what the game will have.
  });
  control.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !control.dataset.typing || control.closest("dialog")) return;
    control.value = before;
    send();
  });
}

// Shows a value, unless the user is typing another, and marks the control if one of the faults is about it.
function rosterShow(control, value, faults = []) {
  if (!control.dataset.typing && control.value !== value) {
    control.value = value;
    if (control === document.activeElement) control.select?.();
  }
  const fault = faults.find(({ severity }) => severity === "error") ?? faults[0];
  control.dataset.fault = fault?.severity ?? "";
  control.ariaInvalid = fault?.severity === "error";
  control.title = fault?.text ?? "";
}

// Returns the control for a field of whoever seat() gives as { team, index, player }. Its draw() brings it up to date.
function rosterCell(editor, seat, field) {
  const isText = ["name", "note", "ratings", "hand"].includes(field), step = ROSTER_FIELDS[field]?.[2] ?? 1;
  const isSkill = !isText && step === 1 && !["number", "position"].includes(field);
  const control = field === "position" ? el("select", {}, options(["G", "F", "D"]))
    : el("input", { inputMode: isText ? "text" : "numeric", autocomplete: "off", spellcheck: false });
  control.dataset.field = field;
  rosterTyping(editor, control, () => {
    const { team, player } = seat();
    return { do: "set", team: team.code, player: player.label, field, value: control.value };
  });
  control.addEventListener("focus", () => control.select?.());
  control.addEventListener("input", () => {
    if (field === "hand" || isSkill && !rosterHasLongSkills(editor.view)) control.select(); // One key is a whole value, so the next replaces it.
  });
  control.addEventListener("beforeinput", (event) => {
    const by = { "+": step, "=": step, "-": -step }[event.data];
    if (!by || isText) return;
    event.preventDefault();
    control.value = Math.max((parseInt(control.value) || 0) + by, 0);
    control.select();
    control.dispatchEvent(new Event("input"));
  });
  control.draw = () => {
    const { team, index, player } = seat(), value = rosterValue(editor.view, player, field);
    rosterShow(control, value, team.faults?.filter((fault) => fault.player === index && fault.field === field));
    if (isSkill) control.dataset.level = value;
  };
  return control;
}
