// A team's lines, each laid out as on the ice, with a list of players at every place.

function rosterLines(editor) {
  const SLOTS = { lw: "Left wing", c: "Centre", rw: "Right wing", ld: "Left defence", rd: "Right defence", extra: "Extra, for a pulled goalie" };
  const HINTS = { starting: "The only line if Line Changes is off.", penalty_kill1: "The right wing only stands in.", penalty_kill2: "The right wing only stands in." };
  const home = $("#roster-lines");
  let shape, drawers = [];

  function choices(team, positions) {
    const titles = { G: "Goalies", F: "Forwards", D: "Defencemen" };
    return [...positions].map((position) => el("optgroup", { label: titles[position] },
      team.players.filter((player) => player.position === position).sort((a, b) => b.overall - a.overall || a.label.localeCompare(b.label))
        .map((player) => el("option", { value: player.label }, `${player.label} (${player.overall})`))));
  }

  // holder() gives the index of the player who has the place now.
  function place(title, field, positions, holder, edit) {
    const select = el("select", {}, choices(editor.team(), positions));
    select.dataset.field = field;
    rosterTyping(editor, select, () => ({ ...edit, team: editor.code, player: select.value }));
    drawers.push((team) => rosterShow(select, team.players[holder(team)]?.label ?? "", team.faults?.filter((fault) => fault.field === field)));
    return el("label", {}, title, select);
  }

  function card(title, key, isKept, ...parts) {
    const release = el("button", { className: "plain", onclick: () => editor.edit({ do: "release", team: editor.code, field: key }) }, "Let updates change it");
    const kept = el("p", { className: "soft" }, "Updates keep this. ", release);
    drawers.push((team) => { kept.hidden = !isKept(team); });
    return el("fieldset", { className: "roster-line" }, el("legend", {}, title), parts, kept);
  }

  function lineCard({ key, title }, at, lines) {
    const average = el("span", { className: "badge" }), slots = Object.entries(SLOTS);
    const hint = key === "scoring1" && at === 0 ? "Also the only line if Line Changes is off." : HINTS[key];
    drawers.push((team) => {
      const onIce = team.lines[at].players.filter((index, slot) => index >= 0 && slots[slot][0] !== "extra" && !(key.startsWith("penalty") && slots[slot][0] === "rw"));
      average.textContent = "average " + Math.round(onIce.reduce((sum, index) => sum + team.players[index].overall, 0) / (onIce.length || 1));
    });
    const places = slots.map(([slot, name], i) =>
      place(name, `${key}.${slot}`, slot.endsWith("d") ? "DF" : "FD", (team) => team.lines[at].players[i], { do: "place", field: `${key}.${slot}` }));
    const copy = key === "starting" && el("button", { className: "plain", onclick: () => editor.edit({ do: "copy", team: editor.code }) }, "Make it a copy of " + lines[1].title);
    return card(el("span", {}, title, average), key, (team) => team.lines[at].kept, el("div", { className: "roster-rink" }, places), hint && el("p", { className: "soft" }, hint, " ", copy));
  }

  function rebuild(team) {
    const spares = el("p", { className: "soft" }), focused = home.contains(document.activeElement) && document.activeElement;
    drawers = [(now) => {
      const dressed = new Set(now.lines.filter(({ key }) => /^(scoring|checking)/.test(key)).flatMap((line) => line.players));
      spares.textContent = "In no even-strength line: " + (now.players.filter((player, index) => player.position !== "G" && !dressed.has(index)).map((player) => player.label).join(", ") || "nobody") + ".";
    }];
    home.replaceChildren(el("p", { className: "soft" }, "Choose a player for a place. If he may not have both places, he swaps with the one whom he replaces."),
      el("div", { className: "roster-cards" }, team.lines.map(lineCard),
        card("In goal", "goalie", (now) => now.kept_starter, place("Starting goalie", "goalie", "G", () => 0, { do: "start" }), spares)));
    if (focused) ($(`[data-field="${focused.dataset.field}"]`, home) ?? $("select", home)).focus();
  }

  return {
    draw() {
      const team = editor.team(), now = JSON.stringify([team.code, team.lines.length, team.players.map(({ label, position, overall }) => [label, position, overall].join()).sort()]);
      if (now !== shape) rebuild(team);
      shape = now;
      for (const draw of drawers) draw(team);
    },
  };
}
