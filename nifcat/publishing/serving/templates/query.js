// After Back, a browser keeps what was typed into the page. It must not stand beside an old answer.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.reset();
});
