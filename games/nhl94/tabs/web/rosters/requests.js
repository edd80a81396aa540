// Sends the editor's requests one at a time, in order. The page is drawn again only when all have been answered, since until then
// the cells are newer than any answer. answered() hears of each answer, and finished() of the last.

function rosterRequests(editor, answered, finished) {
  const queue = [];
  let sending, latest;
  let labels = {}; // by team, what the players who are on the screen are called in the latest answer

  const labelsOf = (view, code) => view?.teams.find((team) => team.code === code)?.players?.map((player) => player.label) ?? [];

  // A new name or number can change labels, but moves nobody.
  function followLabels(edit, view) {
    if (edit?.do !== "set" || edit.field === "position") return;
    const [before, after] = [labelsOf(latest, edit.team), labelsOf(view, edit.team)];
    labels[edit.team] = (labels[edit.team] ?? labelsOf(editor.view, edit.team)).map((label) => after[before.indexOf(label)] ?? label);
  }

  const labelNow = (code, label) => labels[code]?.[labelsOf(editor.view, code).indexOf(label)] ?? label;

  async function drain() {
    const edits = [];
    let refusal;
    [latest, labels] = [editor.view, {}];
    $("#rosters").ariaBusy = true;
    for (let next; (next = queue.shift()); ) {
      const { route, body, then, done, base } = next, edit = body.edit && { ...body.edit, player: labelNow(body.edit.team, body.edit.player) };
      try {
        const view = await ask("rosters/" + route, { ...base, ...body, edit });
        refusal = view.refused ?? undefined;
        if (base.image === chosen.image) {
          followLabels(edit, view);
          answered(view, route, latest);
          latest = view;
          if (!refusal) then(view);
        }
      } catch (error) {
        refusal = error;
      }
      if (base.image !== chosen.image) latest = refusal = undefined; // Another game has been opened meanwhile.
      edits.push(edit);
      done(refusal);
    }
    const follow = Object.fromEntries(Object.keys(labels).map((code) => [code, new Map(labelsOf(editor.view, code).map((label) => [label, labelNow(code, label)]))]));
    sending = undefined;
    finished({ view: latest, refusal, onlyTyping: edits.every((edit) => edit?.typing), follow: (code, label) => follow[code]?.get(label) ?? label });
    $("#rosters").ariaBusy = false;
  }

  return {
    // A promise while requests are under way.
    sending: () => sending,
    // The promise gives the messages of a refusal, or nothing. then(view) is called if there is none.
    send: (route, body = {}, then = () => {}) => new Promise((done) => {
      const typing = body.edit?.typing;
      if (typing && queue.at(-1)?.body.edit?.typing === typing) queue.pop().done(); // A later keystroke says it all.
      queue.push({ route, body, then, done, base: editor.request() });
      sending ??= drain();
    }),
  };
}
