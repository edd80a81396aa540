// The season in a save: standings, leaders and goalies.

// Whether the open game is NHL '94, by its pack's three mods of these names, and can have one of them.
function isNHL94With(name) {
  const mod = (wanted) => chosen.pack?.mods.find((each) => each.name === wanted);
  return ["rosters", "season", "boot-check"].every(mod) && !!mod(name).evidence[chosen.fit.release];
}

const seasonRequest = (save) => ({ ...withMods(), save: save || playedSave() });

// Whether Play's save has a season with other players than the chosen mods have.
const seasonIsBehind = () => ask("season/show", seasonRequest()).then((reply) => !!reply.moves, () => false);

{
  const MOST_LEADERS = 30, panel = $("#season");
  const TITLES = {
    gp: "Games played", w: "Wins", otw: "Overtime wins", l: "Losses", otl: "Overtime losses", t: "Ties", pts: "Points", gf: "Goals for", ga: "Goals against",
    g: "Goals", a: "Assists", sog: "Shots on goal", sa: "Shots against", sv: "Save percentage",
  };
  const sorts = { Skaters: "pts", Goalies: "w" };
  let season, requests = 0, checks = 0;

  // A share is rounded from the counts, as on the game's screen.
  const figure = (row, key) => key !== "sv" ? row[key] : row.sa ? (Math.round(1000 * (row.sa - row.ga) / row.sa) / 1000).toFixed(3).replace(/^0/, "") : "-";

  // lead(row) gives the cells before the figures. With sort, each heading is a button.
  function table(title, rows, keys, lead, sort) {
    const heading = (key) => {
      const text = key === "sv" ? "SV%" : key.toUpperCase();
      return el("th", { scope: "col", className: "r of-" + key, title: TITLES[key], ariaSort: sort && sorts[title] === key ? "descending" : null },
        sort ? el("button", { ariaLabel: `Sort ${title.toLowerCase()} by ${TITLES[key].toLowerCase()}`, id: `season-${title}-${key}`, onclick: () => sort(key) }, text) : text);
    };
    return el("div", { className: "scroll", tabIndex: sort ? -1 : 0, role: "group", ariaLabel: title }, el("table", {},
      el("thead", {}, el("tr", {}, el("th", { scope: "col" }, title), keys.map(heading))),
      el("tbody", {}, rows.map((row) => el("tr", { className: row.team === season.own_team && !(sort && $("#season-of").value) ? "marked" : "" },
        el("td", {}, lead(row)), keys.map((key) => el("td", { className: "r of-" + key + ((sort ? sorts[title] : "pts") === key ? " sorted" : "") }, figure(row, key))))))));
  }

  function players(title, all, keys, counts) {
    const code = $("#season-of").value, key = sorts[title];
    const rows = all.filter((player) => code ? player.team === code : counts(player)).sort((a, b) => b[key] - a[key] || (b.g ?? 0) - (a.g ?? 0)).slice(0, MOST_LEADERS);
    const sort = (by) => { sorts[title] = by; drawPlayers(); document.getElementById(`season-${title}-${by}`).focus(); };
    return el("div", {}, table(title, rows, keys, (row) => [row.name, el("span", { className: "soft" }, " " + (code ? row.position ?? "" : row.team))], sort),
      rows.length === 0 && el("p", { className: "soft" }, "Nobody yet."));
  }

  function drawPlayers() {
    const moves = season.teams.find(({ team }) => team === $("#season-of").value)?.roster_moves, leastGames = sorts.Goalies === "sv" ? Math.ceil(season.played / 4) : 0;
    const skaters = players("Skaters", season.teams.flatMap((team) => team.skaters), ["g", "a", "pts", "sog"], (player) => player[sorts.Skaters] > 0);
    const goalies = players("Goalies", season.teams.flatMap(({ team, goalies: own }) => own.map((goalie) => ({ ...goalie, team }))), ["gp", "w", "ga", "sa", "sv"],
      (goalie) => goalie.gp >= Math.max(leastGames, 1));
    if (moves) skaters.append(el("p", { className: "soft" }, `Roster moves: the team has ${Math.abs(moves)} ${moves > 0 ? "more" : "fewer"} goals than these players.`));
    if (leastGames > 1 && !$("#season-of").value) goalies.append(el("p", { className: "soft" }, `Of those with ${leastGames} games or more.`));
    $("#season-players").replaceChildren(skaters, goalies);
  }

  function drawTables() {
    const nameOf = (code) => season.teams.find(({ team }) => team === code).name, own = season.teams.find(({ team }) => team === season.own_team), { next } = season;
    const place = season.divisions.find(({ name }) => name === own.division).standings.findIndex(({ team }) => team === own.team) + 1;
    const coming = !next ? "The season is over." : next.home === own.team ? `Next: ${nameOf(next.away)}, at home.` : `Next: ${nameOf(next.home)}, away.`;
    $("#season-team").textContent = own.name;
    $("#season-state").textContent = `${season.played} of ${season.games} games played. ` + (season.played > 0
      ? `${place}${[, "st", "nd", "rd"][place] ?? "th"} in the ${own.division}, with ${own.pts} ${own.pts === 1 ? "point" : "points"}. ` : "") + coming;
    Object.assign($("#season-played"), { max: season.games, value: season.played });
    $("#season-standings").replaceChildren(...season.divisions.map(({ name, standings }) => table(name, standings, ["gp", "pts", "w", "otw", "l", "otl", "t", "gf", "ga"],
      (row) => [el("span", { className: "long" }, row.name), el("span", { className: "short" }, row.team)])));
    const select = $("#season-of"), last = select.value;
    select.replaceChildren(el("option", { value: "" }, "the whole league"), ...season.teams.map(({ team, name }) => el("option", { value: team, selected: team === last }, name)));
    drawPlayers();
  }

  function carryOver({ traded, renamed, left }) {
    const notes = [...traded.map((move) => `${move.name} takes his figures from ${move.from} to ${move.to}.`), ...renamed.map((move) => `${move.name} is taken to be ${move.new_name}.`),
      ...left.map((move) => `${move.name} has left ${move.from}: his figures go, and the team's stay.`)];
    return message({ severity: "warning", text: "This season was played with other players than the chosen mods have. The game continues it only once it has been carried over." },
      el("div", {}, notes.length > 0 && el("details", { open: notes.length < 8 }, el("summary", {}, "What would happen"), el("ul", {}, notes.map((note) => el("li", {}, note)))),
        el("div", { className: "actions" }, el("button", { id: "season-carry", onclick: () => load("carry") }, "Carry the season over"))));
  }

  async function load(route = "show") {
    if (!offers.season()) return;
    const mine = ++requests;
    const reply = await ask("season/" + route, seasonRequest(pathOf($("#season-save")))).catch((messages) => ({ messages }));
    if (mine !== requests) return;
    season = reply.season;
    $("#season-messages").replaceChildren(...problems(reply.messages ?? []), reply.moves ? carryOver(reply.moves) : "");
    $("#season-none").hidden = !!season || !reply.save;
    $("#season-built-in").hidden = !reply.built_in;
    $("#season-tables").hidden = !season;
    $("#season-from").textContent = reply.save ? `${season ? "Read from" : "There is no season in"} ${reply.save}.${season?.stand_in ? " It was played on a stand-in, not the real game." : ""}` : "";
    if (season) drawTables();
    if (route === "carry") remindOfCarrying();
  }

  // The game would offer only a new season, which a player could take for the loss of the old one.
  async function remindOfCarrying() {
    const mine = ++checks, isBehind = offers.season() && isTicked("season") && await seasonIsBehind();
    if (mine === checks) remind("season", isBehind ? "Your season was played with other players. The game continues it only once it has been carried over." : "", "season");
  }

  const refresh = () => { if (!panel.hidden) load(); };
  panel.addEventListener("shown", () => load());
  addEventListener("focus", refresh); // Another emulator may have saved meanwhile.
  document.addEventListener("saved", refresh);
  document.addEventListener("mods", remindOfCarrying);
  $("#play").addEventListener("shown", remindOfCarrying);
  $("#battery").addEventListener("change", remindOfCarrying);
  $("#season-of").oninput = drawPlayers;
  $("#season-save").onchange = ({ target }) => { remember("season.save", pathOf(target)); load(); };
  $("#season-begin").onclick = () => {
    if ($("#season-built-in").hidden) chooseMod("season");
    playChosenMods();
  };

  offerTab("season", () => isNHL94With("season"));
  document.addEventListener("game", () => {
    $("#season-save").value = recall("season.save", "");
    $("#season-none").hidden = $("#season-tables").hidden = true;
    for (const part of $$("#season-messages, #season-from")) part.replaceChildren();
    requests++; // An answer that is under way is about the game before.
    refresh();
  });
}
