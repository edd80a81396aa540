// The Prove tab.

const prove = jobForm("prove", { ownFields: true });

offerTab("prove", () => chosen.pack?.proofs?.length);
document.addEventListener("game", prove.clear);
document.addEventListener("pack", () => {
  setOptions(prove.fields.name, [el("option", { value: "" }, "all"), ...options(chosen.pack?.proofs)]);
  prove.preview();
});
