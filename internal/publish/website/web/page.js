// The page's three steps. Text from the pack or from a file only ever becomes a text node.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

// message returns a box with a headline. Its kind is good, bad or plain, and each further part is a paragraph's text or an element.
function message(kind, headline, ...parts) {
  const nodes = parts.filter(Boolean).map((part) => (typeof part === "string" ? element("p", {}, part) : part));
  return element("div", { className: `message ${kind}` }, element("p", { className: "headline" }, headline), ...nodes);
}

const inBytes = (size) => `${size.toLocaleString("en")} bytes`;

// factList returns a list of [name, value, isCode], without those that have no value.
function factList(...facts) {
  const rows = facts.filter(([, value]) => value);
  return element("dl", {}, ...rows.flatMap(([name, value, isCode]) => [element("dt", {}, name), element("dd", { className: isCode ? "code" : "" }, value)]));
}

function explain(error) {
  if (error instanceof Refusal) return message("bad", error.message, error.next);
  if (["NotReadableError", "NotFoundError"].includes(error.name)) {
    return message("bad", "The browser cannot read the file.",
      "It may be a folder, or have been moved or changed since you chose it. Choose it again. If it is a packed disc, make sure that your disk has room to unpack it.");
  }
  return message("bad", "This browser could not do it.", String(error), "Try a recent Firefox or Chrome, or use a patch file from below.");
}

function describeFinding(finding, site) {
  const { match, file } = finding;
  if (site.dumps.includes(match)) {
    const extra = finding.size - match.size;
    return message("good", `“${file}” is the right dump.`, factList(["Game", match.title], ["Form", finding.form]),
      extra > 0 && !finding.track && `It has ${inBytes(extra)} more at its end, which the modded game will not have.`,
      extra < 0 && `It lacks ${inBytes(-extra)} of filler at its end, which the modded game will have.`);
  }
  if (match) {
    const edition = site.editions.find((each) => each.builds.includes(match));
    return message("bad", `“${file}” is already modded.`, `It is the edition “${edition.name}”, ready to play. For another edition, choose your unmodded dump.`);
  }
  const sameGame = site.dumps.find((dump) => finding.serial && dump.serial === finding.serial && dump.name === finding.name);
  let headline = `“${file}” is not the dump that is needed.`, reason = "It names another game, region or revision.";
  if (sameGame) {
    headline = `“${file}” is the right game, but not the right dump.`;
    reason = finding.size < sameGame.size
      ? "It is too short, so it may be cut off. Copy or dump it again."
      : "It may be modded already, or be another revision, or have errors. Use an unmodded dump.";
  } else if (finding.form.startsWith("file")) {
    reason = "It is neither a Mega Drive ROM nor a disc image.";
  }
  const ofData = finding.track ? " of its data" : "";
  return message("bad", headline, `${reason} Compare yours with what is expected, below.`, factList(
    ["Form", finding.form], ["Calls itself", finding.name], ["Serial", finding.serial], ["Region", finding.region],
    [`Size${ofData}`, inBytes(finding.size)], ["CRC-32", finding.crc32, true], [`SHA-1${ofData}`, finding.sha1, true]));
}

// Steps holds what the player has chosen, and the work that is under way.
class Steps {
  #site;
  #finding; // of a dump that fits
  #running; // the AbortController of the work
  #links = []; // the addresses of the results, each of which keeps its blob alive

  constructor(site) {
    this.#site = site;
    this.#refresh();
  }

  get #edition() {
    return this.#site.editions[$("[name=edition]:checked").value];
  }

  #buildOf(edition) {
    return edition.builds.find((build) => this.#site.dumps[build.dump] === this.#finding?.match);
  }

  // refresh shows which editions the dump can have, and what Make is waiting for.
  #refresh() {
    $$("[name=edition]").forEach((radio) => {
      const isMissing = Boolean(this.#finding) && !this.#buildOf(this.#site.editions[radio.value]);
      radio.closest(".edition").querySelector(".missing").hidden = !isMissing;
    });
    const isReady = Boolean(this.#buildOf(this.#edition));
    $("#make").disabled = !isReady || Boolean(this.#running);
    $("#make").hidden = this.#links.length > 0;
    $("#waiting").textContent = isReady ? "" : this.#finding ? `“${this.#edition.name}” is not made for your dump. Choose another edition.` : "First add your dump.";
  }

  #dropResult() {
    this.#links.splice(0).forEach((link) => URL.revokeObjectURL(link));
    $("#result").replaceChildren();
  }

  // run does some work in place of any other, with its progress before an element, and then its message in that element.
  // The work returns a function that makes the message, so that work which has been overtaken changes nothing.
  async #run(outcome, work) {
    this.#running?.abort();
    const running = (this.#running = new AbortController()), bar = $("#work progress");
    const start = (label, total) => {
      running.signal.throwIfAborted();
      $("#stage").textContent = `${label}…`;
      Object.assign(bar, { max: total || 1, value: 0 });
      return (amount) => running.signal.aborted || (bar.value += amount);
    };
    this.#dropResult();
    outcome.replaceChildren();
    outcome.before($("#work"));
    $("#work").hidden = false;
    const hadFocus = document.activeElement === $("#make");
    this.#refresh();
    if (hadFocus) $("#cancel").focus();
    const show = await work({ signal: running.signal, start }).catch((error) => () => explain(error));
    if (this.#running !== running) return;
    const losesFocus = document.activeElement === $("#cancel");
    this.#running = undefined;
    $("#work").hidden = true;
    outcome.append(running.signal.aborted ? message("plain", "Cancelled.", running.signal.reason.next) : show());
    this.#refresh();
    if (losesFocus) ($("#result a") ?? $(this.#finding ? "#make" : "#dump")).focus();
  }

  cancel(why) {
    this.#running?.abort({ next: why });
  }

  chooseEdition() {
    this.#dropResult();
    if (this.#finding) this.cancel("You have chosen another edition.");
    this.#refresh();
  }

  chooseFiles(files) {
    if (files.length === 0) return;
    this.#finding = undefined;
    this.#run($("#finding"), async (task) => {
      const finding = await identify(files, this.#site, task);
      return () => {
        this.#finding = this.#site.dumps.includes(finding.match) ? finding : undefined;
        $("#expected").open = !this.#finding;
        return describeFinding(finding, this.#site);
      };
    });
  }

  make() {
    const edition = this.#edition, build = this.#buildOf(edition);
    this.#run($("#result"), async (task) => {
      const { files, notes } = await makeGame(this.#finding, edition, build, task);
      return () => {
        const links = files.map(({ name, blob }) => {
          this.#links.push(URL.createObjectURL(blob.slice(0, blob.size, "application/octet-stream")));
          return element("a", { className: "button", href: this.#links.at(-1), download: name }, `Save ${name}`);
        });
        return message("good", `“${edition.name}” is ready.`, "It has been read back, and is the game that the author built.",
          element("p", { className: "saves" }, ...links), factList(["Size", inBytes(files[0].blob.size)], ["SHA-1", build.sha1, true]), ...notes,
          this.#finding.match.medium === "disc" && "Until it is saved, keep this page open and your dump where it is.");
      };
    });
  }
}

function start() {
  const steps = new Steps(JSON.parse($("#facts").textContent));
  $("#editions").addEventListener("change", () => steps.chooseEdition());
  $("#make").addEventListener("click", () => steps.make());
  $("#cancel").addEventListener("click", () => steps.cancel());
  $("#dump").addEventListener("change", ({ target }) => {
    steps.chooseFiles([...target.files]);
    target.value = ""; // Otherwise choosing the same file again would do nothing.
  });
  $("#dump").disabled = false;
  // A file may be dropped anywhere, since a browser would otherwise leave the page to show it.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      $("#drop").classList.toggle("over", kind === "dragover");
      if (kind === "drop") steps.chooseFiles([...event.dataTransfer.files]);
    });
  }
}
