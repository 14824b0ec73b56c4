// Saving a table as CSV, from a page that has no server.

import { element } from "pages/dom.js";

/** `listRows` is called on the click, and gives the header and then each row. */
export function downloadButton(name, listRows) {
  const onclick = () => {
    const lines = Array.from(listRows(), (row) => `${row.map(formatCell).join(",")}\r\n`);
    // Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
    const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
    element("a", { href, download: `${name}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return element("button", { class: "download", "data-key": `download ${name}`, onclick }, `Download ${name}.csv`);
}

function formatCell(value) {
  const text = String(value ?? "");
  const isFormula = /^'*[=+\-@\t\r]/.test(text) && !/^[+-]?\d+(\.\d+)?$/.test(text);
  const safe = isFormula ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
