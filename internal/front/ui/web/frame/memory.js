// What is remembered about the open game.

let remembered = {};

const recall = (key, otherwise) => remembered[key] ?? otherwise;
const remember = (key, value) => { remembered[key] = value; };

document.addEventListener("game", () => { remembered = {}; });
