// The dialog that fetches an update, shows who would change, and writes it only when that is accepted.

function rosterUpdate(editor) {
  const dialog = $("#roster-updating"), form = $("form", dialog), proposal = $("#roster-proposal"), progress = $(".progress", form);
  const OTHERS = { unchanged: "Already up to date", manual: "Left alone, as you asked", "not in the league": "Not in today's league", "not updated": "Could not be updated" };
  let running;

  function teamChanges({ team, joined = [], left = [], changed = [], new_starter: starter, new_lines: lines = [] }, _, all) {
    const now = editor.team(team), who = (player) => `${player.name}, ${player.position}${player.overall ? ", overall " + player.overall : ""}`;
    const list = (title, items) => items.length > 0 && el("div", {}, el("h3", {}, title), el("ul", {}, items.map((item) => el("li", {}, item))));
    const titles = now.lines.filter((line) => lines.includes(line.key)).map((line) => line.title);
    return el("details", { open: all.length === 1 },
      el("summary", {}, now.name, el("span", { className: "soft" }, ` ${joined.length} in, ${left.length} out, ${changed.length} changed`)),
      el("div", { className: "roster-sides" }, list("Joins", joined.map(who)), list("Leaves", left.map(who))),
      list("Changes", changed.map(({ name, what }) => `${name}: ${what.join(", ").replaceAll("->", "→").replaceAll("_", " ")}`)),
      starter && el("p", {}, `${starter} starts in goal.`), titles.length > 0 && el("p", {}, `New lines: ${titles.join(", ")}.`));
  }

  async function accept(preview) {
    const refused = await editor.write("accept", { preview });
    if (refused) proposal.replaceChildren(...problems(refused));
    else dialog.close();
  }

  function show({ teams, preview }, notices) {
    const withStatus = (status) => teams.filter((team) => team.status === status), updated = withStatus("updated");
    const errors = notices.filter(({ severity }) => severity === "error"), remarks = notices.filter(({ severity }) => severity !== "error");
    const button = updated.length > 0 && el("button", { className: "go", id: "roster-accept", onclick: () => accept(preview) }, "Accept and save");
    proposal.append(el("div", {},
      el("h2", { tabIndex: -1 }, updated.length === 0 ? "No team would change" : `${updated.length} ${updated.length === 1 ? "team" : "teams"} would change`),
      problems(errors), updated.map(teamChanges),
      Object.entries(OTHERS).map(([status, title]) => withStatus(status).length > 0 && el("p", {}, `${title}: ${withStatus(status).map(({ team }) => team).join(", ")}.`)),
      remarks.length > 0 && el("details", {}, el("summary", {}, `Notes and warnings (${remarks.length})`), problems(remarks)),
      button && el("div", { className: "actions" }, button, el("span", { className: "soft" }, "This cannot be undone here, but the teams as they were are kept as files."))));
    $("h2", proposal).focus();
    $("h2", proposal).scrollIntoView();
  }

  function clear() {
    running?.abort();
    progress.hidden = true;
    proposal.replaceChildren();
  }

  form.oninput = dialog.onclose = clear;
  form.onsubmit = async (event) => {
    event.preventDefault();
    clear();
    const { signal } = running = new AbortController(), fields = Object.fromEntries(new FormData(form)), notices = [];
    const source = { ...fields, teams: fields.teams ? [fields.teams] : [], offline: !!fields.offline, refresh: !!fields.refresh };
    progress.hidden = false;
    $("progress", progress).removeAttribute("value");
    try {
      await editor.settled();
      const { result } = await runJob({ ...editor.request(), source }, (step) => {
        if (step.message) notices.push(step.message);
        if (step.progress) Object.assign($("progress", progress), { max: step.progress.total, value: step.progress.done });
      }, signal, "rosters/preview");
      show(result, notices);
    } catch (error) {
      if (!signal.aborted) proposal.append(...problems(error));
    }
    if (!signal.aborted) progress.hidden = true;
  };

  return () => {
    const team = editor.team();
    form.elements.teams.replaceChildren(el("option", { value: "" }, "All"), team ? el("option", { value: team.code }, "Only " + team.name) : "");
    dialog.showModal();
  };
}
