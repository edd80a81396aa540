// Forms that run a job. A job runs to its end, whatever is changed meanwhile, unless the user cancels it. Its result is then
// marked as out of date.

const wroteMessages = ({ outputs }) => (outputs ?? []).map(({ path }) => message({ severity: "done", text: "Wrote " + path }));

// Asks whether files may be replaced. The answer holds only for those.
function askToReplace(messages, paths, replace) {
  const button = el("button", { type: "button", className: "replace", onclick: replace }, "Replace");
  messages.append(message({ severity: "warning", text: "There is already a file " + paths.join(" and a file ") }, button));
  button.focus();
}

// Returns the controls that save a report which romgraft still holds. choice is what it was made from.
function reportSaver(report, choice, extension) {
  const messages = el("div", { className: "saved", role: "status" }), button = el("button", { type: "button", className: "save-report" }, "Save the report…");

  async function save(output, replace = []) {
    messages.replaceChildren();
    button.focus();
    try {
      const event = await ask("report", { image: choice.image, report, output, replace });
      if (event.exists) askToReplace(messages, event.exists, () => save(output, event.exists));
      else messages.append(...(event.errors ? problems(event.errors) : wroteMessages(event.result)));
    } catch (error) {
      messages.append(...problems(error));
    }
  }

  button.onclick = async () => {
    const output = await choosePath({ kind: "new", title: "Save the report, as .html or .md", start: `${stem(choice.image)}-${choice.job}${extension}`, extension });
    if (output) save(output);
  };
  return el("div", {}, el("div", { className: "actions" }, button), messages);
}

// Makes a form run its job. The form's fields are sent on top of base(); with ownFields, they are sent apart, as "fields".
//   show(event)      returns what to put in place of the report.
//   headline(result) returns the messages that come first. By default, they name the files that were written.
//   describe()       returns what a result depends on. By default, that is all that is sent but the names of the outputs.
//   version()        returns a value that changes whenever a file that the job reads does.
//   restarts         is for a job that writes nothing, so that its button may start it over.
//   reportExtension  is the one that a saved report is offered with.
function jobForm(job, { base = withMods, show, headline = wroteMessages, describe, version = () => 0, ownFields = false, restarts = false, reportExtension = ".html" } = {}) {
  const form = $(`form[data-job=${job}]`), panel = form.closest("#views > *");
  const [go, cancel, progress, command, outcome, messages, result] =
    [".go", ".cancel", ".progress", ".command", ".outcome", ".messages", ".result"].map((name) => $(name, form));
  const upToDate = freshness(outcome, describe ?? (() => ({ ...choice(false), version: version() })));
  let running = null, previews = 0;

  function choice(withOutputs = true) {
    const fields = Object.fromEntries(new FormData(form));
    for (const input of $$("[data-browse][name]", form)) fields[input.name] = withOutputs || input.dataset.browse !== "new" ? pathOf(input) : "";
    if (ownFields) return { job, ...base(), fields };
    return { job, ...base(), ...fields, patches: fields.patches ? [fields.patches] : [] };
  }

  async function preview() {
    const mine = ++previews, now = choice();
    const reply = (now.fields?.image ?? now.image) !== "" ? await ask("command", now).catch(() => ({})) : {};
    if (mine === previews) command.textContent = reply.command ?? "";
  }

  function watch(event) {
    if (event.message) messages.append(message(event.message));
    if (!event.progress) return;
    $("span", progress).textContent = event.progress.label;
    Object.assign($("progress", progress), { max: event.progress.total, value: event.progress.done });
  }

  function setRunning(controller) {
    const hadFocus = document.activeElement === cancel;
    running = controller;
    cancel.hidden = progress.hidden = !running;
    form.ariaBusy = !!running;
    go.ariaDisabled = !!running && !restarts;
    if (!restarts) $("#tab-" + panel.id).classList.toggle("busy", !!running);
    if (hadFocus && !running) go.focus();
    $("span", progress).textContent = "";
    $("progress", progress).removeAttribute("value");
  }

  async function finish(event, sent, signal) {
    if (event.exists) return askToReplace(messages, event.exists, () => run([...sent.replace, ...event.exists]));
    messages.prepend(...headline(event.result));
    if (show) {
      const shown = await show(event, signal);
      if (!signal.aborted) result.replaceChildren(...shown);
    } else if (event.html) {
      result.innerHTML = event.html; // romgraft has escaped it
      result.prepend(reportSaver(event.report, sent, reportExtension));
    } else {
      result.replaceChildren(el("pre", {}, event.text));
    }
  }

  // The user may be on another tab by the time that a job ends.
  function tellElsewhere() {
    if (restarts || !panel.hidden) return;
    const [severity, how] = $(".error", messages) ? ["error", "has failed"] : $(".replace", messages) ? ["warning", "has a question"] : ["note", "has ended"];
    const canShow = !$("#tab-" + panel.id).hidden, notes = $$(".message:not(.note) > p:first-child", messages).slice(0, 3).map((line) => line.textContent);
    notify(job, { severity, text: `“${go.textContent}” ${how}`, notes }, canShow && el("button", { type: "button", onclick: () => showTab(panel.id) }, "Show"));
  }

  // replace lists the files that the user has agreed to replace, in this one run.
  async function run(replace = []) {
    stop();
    const mine = new AbortController(), sent = { ...choice(), replace };
    setRunning(mine);
    upToDate.fresh();
    preview();
    try {
      await finish(await runJob(sent, watch, mine.signal), sent, mine.signal);
    } catch (error) {
      if (!mine.signal.aborted) messages.append(...problems(error));
    }
    if (mine !== running) return;
    setRunning(null);
    upToDate.check();
    tellElsewhere();
  }

  function stop() {
    running?.abort();
    setRunning(null);
    messages.replaceChildren();
    result.replaceChildren();
    upToDate.check();
    dismiss(job);
  }

  // Takes away the last result. A job that is still running goes on, unless it is one that restarts.
  function clear() {
    if (!running || restarts) stop();
  }

  function changed() {
    $(".replace", messages)?.closest(".message").remove(); // The question was about other choices.
    preview();
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    if (!running || restarts) run();
  };
  form.oninput = changed;
  cancel.onclick = () => {
    stop();
    messages.append(message({ severity: "note", text: "Cancelled. No unfinished file was left." }));
  };
  document.addEventListener("mods", changed);
  panel.addEventListener("shown", () => dismiss(job));
  return { fields: form.elements, run, clear, preview };
}

// Leaving the page would end its jobs, so the browser asks first.
addEventListener("beforeunload", (event) => $("[role=tab].busy") && event.preventDefault());
