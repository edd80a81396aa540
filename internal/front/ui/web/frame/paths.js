// Paths, as the page reads and shows them. In every field, a relative path starts from the folder of the open game, or from the
// folder that romgraft was started in while no game is open. The field then shows the full path, so that nothing is left to guess.

const stem = (path) => path.replace(/\.[^./\\]*$/, "");
const baseName = (path) => path.replace(/^.*[/\\]/, "");
const extensionOf = (path = "") => path.match(/\.[a-z0-9]+$/i)?.[0] ?? "";
const folderOf = (path) => path.replace(/[^/\\]*$/, "");
const joinPath = (folder, name) => (folder.endsWith(PLACES.separator) ? folder : folder + PLACES.separator) + name;
const baseFolder = () => (chosen.info ? folderOf(chosen.image) : PLACES.start);

// Takes a path as people type or paste it: perhaps in quotes, as a file: link, or starting with ~.
function fullPath(typed, from = baseFolder()) {
  let path = typed.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (path.startsWith("file:///")) {
    try {
      path = decodeURIComponent(path.slice(PLACES.separator === "/" ? "file://".length : "file:///".length));
    } catch {
      return path; // It is not a link after all, and romgraft will say that there is no such file.
    }
  }
  if (/^~($|[/\\])/.test(path)) return PLACES.home + path.slice(1);
  const isFull = PLACES.separator === "/" ? path.startsWith("/") : /^([a-z]:|[/\\])/i.test(path);
  return path === "" || isFull ? path : joinPath(from, path.replace(/^\.[/\\]/, ""));
}

const withExtension = (path, extension = "") => (baseName(path) && stem(path) === path ? path + extension : path);

// The path that an input names. A job's output that is named without an extension gets the input's, since emulators list files by it.
const pathOf = (input) => withExtension(fullPath(input.value), input.dataset.browse === "new" && input.name ? input.dataset.extension : "");

// The end of a long path says most, so that is the part to show.
function showPathEnds(within = document) {
  for (const input of $$("[data-browse]", within)) if (input !== document.activeElement) input.scrollLeft = input.scrollWidth;
}

// A suggestion can arrive just as someone starts to type in the empty field. It is then selected, so that their text replaces it.
function setPath(input, path) {
  const isAwaitingText = input === document.activeElement && !input.value;
  input.value = path;
  if (isAwaitingText) input.select();
  showPathEnds(input.parentElement);
}

// This listens on the way down, so that the input's own listeners see the full path.
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-browse]") && target.value !== pathOf(target)) setPath(target, pathOf(target));
}, true);
document.addEventListener("focusout", () => requestAnimationFrame(() => showPathEnds()));
addEventListener("resize", () => showPathEnds());
