// The dialog for a trade of any number of players each way.

function rosterTrade(editor) {
  const dialog = $("#roster-trading"), form = $("form", dialog), [give, get] = [$("#roster-give"), $("#roster-get")];
  const ticked = (side) => $$("input:checked", side).map((box) => box.value);
  let code;

  function fill(side, team, chosenLabel) {
    side.replaceChildren(el("legend", {}, `From ${team.name}`), el("div", { className: "roster-list" }, team.players.map((player) =>
      el("label", {}, el("input", { type: "checkbox", value: player.label, checked: player.label === chosenLabel }),
        el("span", { className: "grow" }, player.label), el("span", { className: "soft" }, `${player.position} ${player.overall}`)))));
    $("input:checked", side)?.scrollIntoView({ block: "nearest" });
  }

  function describe() {
    const [going, coming] = [ticked(give), ticked(get)], other = editor.team(form.elements.with.value);
    const after = (team, change) => `${team.code} will have ${team.players.length + change} players`;
    $(".go", form).disabled = going.length + coming.length === 0;
    $("#roster-deal").textContent = $(".go", form).disabled ? "Tick who moves. A newcomer takes the places of a leaver of his position."
      : `${going.join(", ") || "Nobody"} for ${coming.join(", ") || "nobody"}. ${after(editor.team(code), coming.length - going.length)}, and ${after(other, going.length - coming.length)}.`;
  }

  form.oninput = ({ target }) => {
    if (target.name === "with") fill(get, editor.team(target.value));
    describe();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    editor.edit({ do: "trade", team: code, with: form.elements.with.value, give: ticked(give), get: ticked(get) });
  };

  // Opens the dialog for a team, perhaps with one of its players ticked.
  return (from, label) => {
    const others = editor.view.teams.filter((team) => team.code !== from && team.players), last = form.elements.with.value;
    code = from;
    form.elements.with.replaceChildren(...others.map((team) => el("option", { value: team.code, selected: team.code === last }, team.name)));
    dialog.showModal();
    fill(give, editor.team(code), label);
    fill(get, editor.team(form.elements.with.value));
    describe();
  };
}
