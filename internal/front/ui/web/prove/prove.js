// The Prove tab.

const prove = jobForm("prove", { ownFields: true });

offerTab("prove", () => chosen.pack?.proofs?.length);
document.addEventListener("game", () => {
  prove.clear();
  prove.fields.name.replaceChildren(el("option", { value: "" }, "all"), ...options(chosen.pack?.proofs));
  prove.preview();
});
