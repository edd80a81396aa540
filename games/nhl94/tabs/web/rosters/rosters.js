// The roster editor. romgraft holds the edits and checks the rules; the page sends each edit, and draws what comes back.
{
  const panel = $("#rosters"), LEAGUE = "all";
  let part = "players", seasonNote;

  const editor = {
    view: null, code: "", query: "",
    refusal: [], // the messages of the last request, if it changed nothing
    moves: 0, // counts the changes after which the grid is laid out anew
    team: (code = editor.code) => editor.view?.teams.find((team) => team.code === code),
    isLeague: () => editor.code === LEAGUE || editor.query !== "",
    request: () => ({ ...withMods(), dir: folder() }),
    settled: () => sending(),
    edit: (edit) => send("edit", { edit }),
    draw, write,
    openCard: (seat) => card.open(seat),
    choose(code) {
      editor.code = code;
      editor.query = $("#roster-search").value = "";
      editor.refusal = [];
      remember("rosters.team", code);
      draw();
    },
  };
  const { send, sending } = rosterRequests(editor, answered, finished);
  const grid = rosterGrid(editor), lines = rosterLines(editor), card = rosterCard(editor), openUpdate = rosterUpdate(editor);
  editor.openTrade = rosterTrade(editor);

  // The folder is the one that the mod builds from, so that the two tabs cannot disagree.
  const folder = () => chosen.set.find((value) => value.startsWith("rosters.dir="))?.slice("rosters.dir=".length) ?? recall("rosters.folder", "");

  function answered(view, route, before) {
    const said = { edit: view.undo !== before?.undo && view.undo, undo: "Undone: " + view.redo, redo: view.undo, save: "Saved.", accept: "Updated and saved.", discard: "Discarded." }[route];
    if (route !== "view" || view.unsaved !== before?.unsaved) $("#roster-said").textContent = !view.refused && said || "";
    if (view.unsaved !== recall("rosters.unsaved", false)) remember("rosters.unsaved", view.unsaved);
    markTab();
  }

  function finished({ view, refusal = [], onlyTyping, follow }) {
    const labels = (each) => JSON.stringify(each?.teams.map((team) => team.players?.map((player) => player.label)));
    if (!onlyTyping && labels(view) !== labels(editor.view)) editor.moves++;
    Object.assign(editor, { view, refusal });
    if (view && editor.code !== LEAGUE && !editor.team()) editor.code = view.teams[0].code;
    draw(follow);
  }

  // The other tabs build from the saved files, so they say what is missing from those.
  function markTab() {
    const isUnsaved = offers.rosters() && recall("rosters.unsaved", false), hasNoTeams = offers.rosters() && wrongParams().some(({ key }) => key === "rosters.dir");
    $("#tab-rosters").textContent = isUnsaved ? "Rosters (unsaved)" : "Rosters";
    remind("rosters", isUnsaved ? "Your last roster edits are not saved, so the game will not have them."
      : hasNoTeams ? "The mod rosters has no teams yet. Edit or update them under Rosters, and save." : "", "rosters");
  }

  // Writes team files, and has the mod build from them.
  function write(route, body, changesFiles = true) {
    return send(route, body, (view) => {
      if (folder()) remember("rosters.folder", view.folder);
      if (view.has_files) chooseMod("rosters", { dir: view.folder });
      if (changesFiles) filesChanged();
    });
  }

  function faults(team, keep = () => true) {
    return (team.faults ?? []).filter(keep).map(({ severity, text, next, allow }) =>
      el("div", { className: "message " + severity }, el("p", {}, team.code === editor.code ? "" : team.code + ": ", text, el("span", { className: "soft" }, next && ` (${next}) `),
        allow && el("button", { className: "plain", value: team.code + allow, onclick: () => editor.edit({ do: "allow", team: team.code, value: allow }) }, "Allow it"))));
  }

  function clashes({ clashes: list }) {
    const settle = (mine, title) => el("button", { id: mine ? "roster-mine" : "roster-theirs", onclick: () => send("settle", { mine }) }, title);
    return [message({ severity: "warning", text: "The team files have been changed meanwhile, in places that you have edited too", notes: list },
      el("div", { className: "actions" }, settle(false, "Keep what the files have"), settle(true, "Keep my edits")))];
  }

  function drawTeams({ teams }) {
    const select = $("#roster-team"), mark = (team) => team.unreadable || team.faults?.some(({ severity }) => severity === "error") ? " (needs mending)" : team.unsaved ? " (unsaved)" : "";
    const entries = [...teams.map((team) => [team.code, team.name + mark(team)]), [LEAGUE, "All teams"]];
    if (select.length !== entries.length) select.replaceChildren(...options(entries));
    entries.forEach(([value, text], i) => Object.assign(select.options[i], { value, text }));
    select.value = editor.code;
  }

  function drawFreeAgents({ free }) {
    const home = $("#roster-free");
    const button = (action, title, { label }) => el("button", { ariaLabel: `${title}: ${label}`, onclick: () => editor.edit({ do: action, team: editor.code, player: label }) }, title);
    const hadFocus = rosterReplace(home, free && !editor.isLeague() ? [el("h3", {}, "Free agents ", el("span", { className: "soft" }, "whom you have removed. Updates leave them out, unless you forget them.")),
      ...free.map((player) => el("div", { className: "actions" }, button("sign", "Sign", player), button("forget", "Forget", player), `${player.label}, ${player.position}, overall ${player.overall}`))] : []);
    if (hadFocus) ($("button", home) ?? $("#roster-add button")).focus();
  }

  function drawDetails(team) {
    const club = $("#roster-details [data-field=club]");
    if (club.length === 0) club.append(el("option", { value: "" }), ...options(editor.view.clubs));
    club.options[0].text = team.in_nhl ? "its own club" : "no club: it is not in today's league";
    for (const control of $$("#roster-details [data-field]")) {
      const { field } = control.dataset;
      if (field === "manual") control.checked = team.manual;
      else rosterShow(control, team.values[field], team.faults?.filter((fault) => fault.player < 0 && fault.field === field));
    }
  }

  function drawTeam(team, follow) {
    const players = team?.players, count = (position) => players.filter((player) => player.position === position).length, shown = players ? part : "players";
    $("#roster-name").textContent = team?.name ?? (editor.query ? "Players found" : "All teams");
    $("#roster-counts").textContent = players ? `${players.length} players: ${count("G")} G, ${count("F")} F, ${count("D")} D` : "";
    $("#roster-parts").hidden = $("#roster-add").hidden = $("#roster-trade").disabled = !players;
    for (const button of $$("#roster-parts button")) {
      button.ariaPressed = button.dataset.part === shown;
      $("#roster-" + button.dataset.part).hidden = button.dataset.part !== shown;
    }
    if (shown === "lines") return lines.draw();
    if (shown === "details") return drawDetails(team);
    grid.draw(follow);
    drawFreeAgents(editor.view);
  }

  function drawDock(view, team) {
    // A trade can break a rule on the other team, so the errors of every edited team are shown.
    const others = view.teams.filter((other) => other !== team && other.unsaved), home = $("#roster-faults");
    const list = [...faults(team ?? {}), ...others.flatMap((other) => faults(other, ({ severity }) => !team || severity === "error"))];
    const hadFocus = rosterReplace(home, [...view.clashes ? clashes(view) : problems(editor.refusal), ...list, ...seasonNote ? [seasonNote] : []]);
    const edits = view.edits?.length, state = $("#roster-state");
    state.textContent = edits ? `${edits} unsaved ${edits === 1 ? "edit" : "edits"}` : "Unsaved edits";
    state.hidden = !view.unsaved && !edits;
    // These stay in the order of Tab when there is nothing for them to do, so that they keep the focus.
    Object.assign($("#roster-undo"), { ariaDisabled: !view.undo, title: view.undo });
    Object.assign($("#roster-redo"), { ariaDisabled: !view.redo, title: view.redo });
    $("#roster-save").ariaDisabled = !view.unsaved;
    $("#roster-play").textContent = view.unsaved ? "Save and play" : "Play";
    if (hadFocus) ($("button", home) ?? $("#roster-undo")).focus();
  }

  // follow(code, label) gives the present label of a player who is on the screen.
  function draw(follow = (code, label) => label) {
    if (sending()) return;
    const { view } = editor, team = editor.isLeague() ? undefined : editor.team();
    $("#roster-editor").hidden = $("#roster-dock").hidden = $("#roster-update").disabled = !view;
    if (!view) return $("#roster-messages").replaceChildren(...problems(editor.refusal));
    $("#roster-messages").replaceChildren(...problems([...view.messages ?? [], ...team?.unreadable ?? []]));
    $("#roster-kept-in").textContent = `Saving writes to ${view.folder}. The dump is never changed.`;
    $("#roster-room").textContent = `Room in the ROM: the edited teams take ${sizeText(view.room.used)}, and leave ${sizeText(Math.max(view.room.free - view.room.used, 0))} for other mods.`;
    if (!$("#roster-where").contains(document.activeElement)) $("#roster-folder").value = folder();
    drawTeams(view);
    drawTeam(team, follow);
    drawDock(view, team);
    card.draw(faults, follow);
  }

  // Saves, and goes on to next() unless the save has taken the players from under a running season.
  async function save(next) {
    const wasUnsaved = editor.view.unsaved || !!sending();
    seasonNote = undefined;
    if (await write("save", {}, wasUnsaved)) return;
    if (!wasUnsaved || !await seasonIsBehind()) return next?.();
    seasonNote = message({ severity: "warning", text: "Your season was played with the earlier players. The game continues it only once it has been carried over." },
      el("div", { className: "actions" }, el("button", { id: "roster-to-season", onclick: () => showTab("season") }, "Go to the season")));
    draw();
  }

  // Leaves the cell that is being typed in, so that it shows what the step makes of it.
  function step(route) {
    delete document.activeElement.dataset.typing;
    const says = editor.view[route];
    if (says || sending()) send(route, {}, () => { if (says && !editor.isLeague()) editor.code = says.split(",")[0]; });
  }

  $("#roster-team").oninput = ({ target }) => editor.choose(target.value);
  $("#roster-search").oninput = ({ target }) => { editor.query = target.value.trim(); draw(); };
  $("#roster-search").onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "Enter") return;
    event.preventDefault();
    $("#roster-grid tbody input")?.focus();
  };
  $("#roster-trade").onclick = () => editor.openTrade(editor.code);
  $("#roster-update").onclick = openUpdate;
  $("#roster-undo").onclick = () => step("undo");
  $("#roster-redo").onclick = () => step("redo");
  $("#roster-save").onclick = () => save();
  $("#roster-build").onclick = () => save(() => showTab("mods"));
  $("#roster-play").onclick = () => save(playChosenMods);
  $("#roster-state").onclick = () => {
    $("#roster-history ol").replaceChildren(...(editor.view.edits ?? ["Saved edits have been undone."]).map((text) => el("li", {}, text)));
    $("#roster-history").showModal();
  };
  $("#roster-discard").onclick = () => { $("#roster-history").close(); send("discard"); };
  for (const button of $$("dialog .close", panel)) button.onclick = () => button.closest("dialog").close();
  for (const button of $$("#roster-parts button")) button.onclick = () => { part = button.dataset.part; draw(); };
  for (const button of $$("#roster-add button")) {
    const { position } = button.dataset;
    button.onclick = () => {
      const { code } = editor, newcomer = ({ teams }) => teams.find((team) => team.code === code).players.findLast((player) => player.position === position);
      send("edit", { edit: { do: "add", team: code, value: position } }, (view) => grid.focusOn(code, newcomer(view).label));
    };
  }
  for (const control of $$("#roster-details [data-field]")) {
    const { field } = control.dataset;
    rosterTyping(editor, control, () => ({ do: "set", team: editor.code, field, value: field === "manual" ? String(control.checked) : control.value }));
  }

  $("#roster-folder").onchange = ({ target }) => {
    remember("rosters.folder", pathOf(target));
    send("view", { dir: pathOf(target) }, (view) => { if (view.has_files || folder() !== pathOf(target)) chooseMod("rosters", { dir: view.folder }); });
  };

  document.addEventListener("keydown", (event) => {
    if (panel.hidden || !editor.view || !event.ctrlKey && !event.metaKey || event.altKey || $("dialog[open]:not(#roster-card)")) return;
    const key = event.key.toLowerCase(), route = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
    if (key !== "s" && (!route || event.target.matches("#roster-search, #roster-folder, dialog *"))) return;
    event.preventDefault();
    if (route) step(route);
    else save();
  });

  // The files may have been changed while the user was away.
  const refresh = () => { if (offers.rosters()) send("view"); };
  panel.addEventListener("shown", () => { seasonNote = undefined; refresh(); });
  addEventListener("focus", () => { if (!panel.hidden) refresh(); });

  offerTab("rosters", () => isNHL94With("rosters"));
  document.addEventListener("mods", markTab);
  document.addEventListener("game", () => {
    Object.assign(editor, { view: null, code: recall("rosters.team", ""), query: "", refusal: [], moves: editor.moves + 1 });
    $("#roster-search").value = $("#roster-said").textContent = "";
    markTab();
    draw();
    if (!panel.hidden) refresh();
  });
}
