// Forms that run a job.

// Makes a form run its job. The form's fields are sent on top of base(); with ownFields, they are sent apart, as "fields".
// show(event) returns what to put in place of the report.
function jobForm(job, { base = withMods, show, ownFields = false } = {}) {
  const form = $(`form[data-job=${job}]`);
  const [go, cancel, progress, command, messages, result] = [".go", ".cancel", ".progress", ".command", ".messages", ".result"].map((name) => $(name, form));
  let running, previews = 0;

  function choice() {
    const fields = Object.fromEntries(new FormData(form));
    for (const input of $$("[data-browse][name]", form)) fields[input.name] = pathOf(input);
    if (ownFields) return { job, ...base(), fields };
    return { job, ...base(), ...fields, patches: fields.patches ? [fields.patches] : [] };
  }

  async function preview() {
    const mine = ++previews;
    const reply = choice().image || job === "standin" ? await ask("command", choice()).catch(() => ({})) : {};
    if (mine === previews) command.textContent = reply.command ?? "";
  }

  function watch(event) {
    if (event.message) messages.append(message(event.message));
    if (!event.progress) return;
    $("span", progress).textContent = event.progress.label;
    Object.assign($("progress", progress), { max: event.progress.total, value: event.progress.done });
  }

  function busy(on) {
    const hadFocus = document.activeElement === cancel;
    cancel.hidden = progress.hidden = !on;
    form.setAttribute("aria-busy", on);
    if (hadFocus && !on) go.focus();
    $("span", progress).textContent = "";
    $("progress", progress).removeAttribute("value");
  }

  async function finish(event, agreed) {
    if (event.exists) {
      const replace = el("button", { type: "button", className: "replace", onclick: () => run([...agreed, ...event.exists]) }, "Replace");
      messages.append(message({ severity: "warning", text: "There is already a file " + event.exists.join(" and a file ") }, replace));
      return replace.focus();
    }
    messages.append(...(event.result.outputs ?? []).map(({ path }) => message({ severity: "done", text: "Wrote " + path })));
    if (show) result.replaceChildren(...await show(event));
    else if (event.html) result.innerHTML = event.html; // romgraft has escaped it
    else result.replaceChildren(el("pre", {}, event.text));
  }

  // replace lists the files that the user has agreed to replace, in this one run.
  async function run(replace = []) {
    clear();
    const mine = running = new AbortController();
    busy(true);
    preview();
    try {
      await finish(await runJob({ ...choice(), replace }, watch, mine.signal), replace);
    } catch (error) {
      if (!mine.signal.aborted) messages.append(...problems(error));
    }
    if (mine === running) busy(false);
  }

  function clear() {
    running?.abort();
    messages.replaceChildren();
    result.replaceChildren();
  }

  form.onsubmit = (event) => { event.preventDefault(); run(); };
  form.oninput = () => {
    $(".replace", messages)?.closest(".message").remove(); // the question was about other names
    preview();
  };
  cancel.onclick = () => { clear(); messages.append(message({ severity: "note", text: "Cancelled. No unfinished file was left." })); };
  document.addEventListener("mods", preview);
  return { fields: form.elements, run, clear, preview };
}
