// The players of one team, or those that a search finds, as two tables that sort, and that the arrow keys move in.

function rosterGrid(editor) {
  const MOST_FOUND = 50, home = $("#roster-grid");
  const groups = [{ title: "Skaters", positions: "FD" }, { title: "Goalies", positions: "G" }];
  const fold = (text) => text.normalize("NFD").replace(/[^a-z0-9 ]/gi, "").toLowerCase();
  let rows = [], shape, wanted;

  function seatAt(code, index) {
    const team = editor.team(code);
    return { team, index, player: team.players[index] };
  }

  function found(group) {
    const words = fold(editor.query).split(" ").filter(Boolean);
    const seats = (editor.isLeague() ? editor.view.teams : [editor.team()]).flatMap((team) => (team.players ?? []).map((_, index) => seatAt(team.code, index)))
      .filter(({ team, player }) => group.positions.includes(player.position) && words.every((word) => fold(`${player.name} ${team.code}`).includes(word) || word === String(player.number)));
    const { field, down } = sortOf(group);
    const value = ({ team, player }) => field === "team" ? team.code : field === "name" ? player.name.replace(/^\S* /, "") : rosterValue(editor.view, player, field);
    return field ? seats.sort((a, b) => value(a).localeCompare(value(b), "en", { numeric: true }) * (down ? -1 : 1)) : seats;
  }

  const sortOf = (group) => group.sort ?? (editor.isLeague() ? { field: "overall", down: true } : {});

  // A first click puts the best or the first on top, a second turns that round, and a third goes back to the game's order.
  function heading(group, field) {
    const { field: sorted, down } = sortOf(group), firstDown = !["name", "number", "position", "team", "hand"].includes(field);
    const button = el("button", {
      ariaLabel: `Sort ${group.title.toLowerCase()} by ${rosterLabel(field).toLowerCase()}`, title: rosterLabel(field), tabIndex: -1,
      onclick() {
        group.sort = sorted !== field ? { field, down: firstDown } : down === firstDown ? { field, down: !down } : undefined;
        editor.draw();
      },
    }, ROSTER_FIELDS[field]?.[0] ?? field);
    button.dataset.field = field;
    return el("th", { scope: "col", className: "of-" + field, ariaSort: sorted === field ? (down ? "descending" : "ascending") : null }, button);
  }

  function cell(seat, field) {
    if (field !== "overall" && field !== "team") return rosterCell(editor, seat, field);
    const button = el("button", { onclick: () => field === "team" ? editor.choose(seat().team.code) : editor.openCard(seat()) });
    button.dataset.field = field;
    button.draw = () => { button.textContent = field === "team" ? seat().team.code : seat().player.overall; };
    return button;
  }

  function row(fields, { team: { code }, index }) {
    const seat = () => seatAt(code, index), controls = fields.map((field) => cell(seat, field));
    const more = el("button", { onclick: () => editor.openCard(seat()) }, "…");
    more.dataset.field = "more";
    const tr = el("tr", {}, controls.map((control) => el("td", { className: "of-" + control.dataset.field }, control)), el("td", {}, more));
    for (const control of [...controls, more]) control.tabIndex = -1;
    return Object.assign(tr, {
      seat,
      draw() {
        const { player } = seat();
        Object.assign(tr.dataset, { team: code, player: player.label });
        tr.classList.toggle("roster-kept", !!player.kept);
        more.ariaLabel = `${player.name}: trade, remove and more`;
        for (const control of controls) {
          const { field } = control.dataset;
          control.draw();
          control.ariaLabel = `${player.name}: ${rosterLabel(field).toLowerCase()}${control.matches("button") ? " " + control.textContent : ""}`;
        }
      },
    });
  }

  function table(group) {
    const seats = found(group), fields = ["name", "overall", ...editor.isLeague() ? ["team"] : [], "number", "position", ...editor.view.fields[group.positions[0]]];
    if (seats.length === 0) return [];
    const body = seats.slice(0, MOST_FOUND).map((seat) => row(fields, seat));
    rows.push(...body);
    return [
      el("h3", {}, group.title, seats.length > MOST_FOUND && el("span", { className: "soft" }, ` the first ${MOST_FOUND} of ${seats.length}`)),
      el("div", { className: "scroll" }, el("table", { ariaLabel: group.title },
        el("thead", {}, el("tr", {}, fields.map((field) => heading(group, field)), el("td"))), el("tbody", {}, body))),
    ];
  }

  // Lays the tables out anew. The focus stays with its player, and so does what is being typed.
  function rebuild(follow) {
    const focused = home.contains(document.activeElement) && document.activeElement, old = focused && focused.closest("tr"), at = lines().indexOf(old);
    const { dataset: { field, typing } = {}, value, selectionStart, selectionEnd } = focused;
    rows = [];
    const tables = groups.flatMap(table);
    home.replaceChildren(...tables.length > 0 ? tables : [el("p", { className: "soft" }, editor.query ? "No player has that name or number." : "")]);
    for (const each of rows) each.draw();
    const find = (team, player) => player && rows.find(({ dataset }) => dataset.team === team && dataset.player === player);
    const same = focused && find(old.dataset.team, follow(old.dataset.team, old.dataset.player));
    const line = wanted ? find(wanted.team, wanted.player) : focused && (same ?? lines()[at] ?? rows.at(-1));
    const control = line && ($(`[data-field=${wanted ? "name" : field}]`, line) ?? $("[data-field]", line));
    wanted = undefined;
    const first = control || $("tbody [data-field]", home);
    if (first) first.tabIndex = 0;
    if (control) control.focus();
    if (typing && same && line === same && control.dataset.field === field) {
      Object.assign(control, { value }).dataset.typing = typing;
      control.setSelectionRange?.(selectionStart, selectionEnd);
    }
  }

  // The rows stay where they are while cells are edited, even if that puts them out of order or out of the search.
  function draw(follow) {
    const now = JSON.stringify([editor.code, editor.query, editor.moves, groups, editor.view.teams.map((team) => team.players?.map((player) => player.position).join(""))]);
    if (now === shape && !wanted) return rows.forEach((each) => each.draw());
    shape = now;
    rebuild(follow);
  }

  const lines = () => $$("tr", home);

  // The tables are one stop for Tab.
  home.addEventListener("focusin", ({ target }) => {
    for (const other of $$("[tabindex='0']", home)) other.tabIndex = -1;
    target.tabIndex = 0;
  });

  home.addEventListener("keydown", (event) => {
    const { target, key } = event, line = target.closest("tr");
    if (!line || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey && key !== "Enter") return;
    const inLine = (tr) => $$("[data-field]", tr), column = inLine(line).indexOf(target), at = lines().indexOf(line);
    // In a name, the keys move the caret until it reaches an end.
    const inName = target.matches("input[data-field=name]") && target.selectionEnd - target.selectionStart < target.value.length;
    if (inName && (key === "Home" || key === "End" || key === "ArrowLeft" || key === "ArrowRight" && target.selectionStart < target.value.length)) return;
    if (key === "F2") return target.setSelectionRange?.(target.value.length, target.value.length);
    const enter = target.matches("input") && [event.shiftKey ? -1 : 1, 0];
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity], PageUp: [-10, 0], PageDown: [10, 0], Enter: enter }[key];
    if (!move) return;
    event.preventDefault();
    const within = (list, index) => list[Math.min(Math.max(index, 0), list.length - 1)];
    const next = within(inLine(within(lines(), at + move[0])), column + move[1]);
    next.focus({ preventScroll: true });
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
  });

  return { draw, focusOn(team, player) { wanted = { team, player }; } };
}
