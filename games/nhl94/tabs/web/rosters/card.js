// One player's card, with every field under its full name, and what can be done with him.

function rosterCard(editor) {
  const dialog = $("#roster-card"), fields = $("#roster-card-fields");
  let code, label, layout;

  function seat() {
    const team = editor.team(code), index = team.players?.findIndex((player) => player.label === label);
    return { team, index, player: team.players?.[index] };
  }

  function draw(faults, follow) {
    if (!dialog.open) return;
    label = follow(code, label);
    if (!seat().player) return dialog.close();
    const { team, index, player } = seat(), keys = ["name", "number", "position", ...editor.view.fields[player.position], "ratings", "note"];
    if (layout !== keys.join()) {
      const hadFocus = fields.contains(document.activeElement);
      fields.replaceChildren(...keys.map((field) => el("label", { className: "of-" + field }, rosterLabel(field), rosterCell(editor, seat, field))));
      if (hadFocus) $("select", fields).focus();
    }
    layout = keys.join();
    for (const control of $$("[data-field]", fields)) control.draw();
    $("#roster-card-name").textContent = `${player.name}, ${team.code}`;
    $("#roster-card-overall").textContent = "Overall " + player.overall;
    $("#roster-card-kept").textContent = player.kept ? `Updates keep his ${new Intl.ListFormat("en-GB").format(player.kept)}.` : "";
    $("#roster-card-release").hidden = !player.kept;
    if (rosterReplace($("#roster-card-faults"), [...problems(editor.refusal), ...faults(team, (fault) => fault.player === index)])) $(".close", dialog).focus();
  }

  const act = (action) => editor.edit({ do: action, team: code, player: label });
  $("#roster-card-release").onclick = () => { $(".close", dialog).focus(); act("release"); };
  $("#roster-card-remove").onclick = () => { dialog.close(); act("remove"); };
  $("#roster-card-trade").onclick = () => { dialog.close(); editor.openTrade(code, label); };

  return {
    draw,
    open(at) {
      [code, label, layout] = [at.team.code, at.player.label, ""];
      fields.replaceChildren();
      dialog.showModal();
      editor.draw();
    },
  };
}
