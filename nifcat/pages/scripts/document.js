// The view of an annotated document, for pages that draw it in the browser. It has the same boxes
// as templates/document.html, from the pieces that `pack_pieces` in document_view.py gives.

import { element } from "pages/dom.js";

const PIECES_IN_A_PART = 3000;

/** A book is shown a part at a time. Each part has its pieces and its offsets, and cuts no mention. */
export function splitIntoParts(pieces) {
  const parts = [{ begin: 0, end: 0, pieces: [] }];
  let depth = 0;
  for (const piece of pieces) {
    let part = parts.at(-1);
    if (!depth && part.pieces.length >= PIECES_IN_A_PART) {
      part = { begin: part.end, end: part.end, pieces: [] };
      parts.push(part);
    }
    part.pieces.push(piece);
    if (typeof piece === "number") part.end += piece;
    else depth += piece ? 1 : -1;
  }
  return parts;
}

/**
 * `drawText(begin, end)` gives the nodes for a stretch of the text, and `finishMention(box, begin,
 * end)` may add to the box of a mention.
 */
export function drawDocument(part, language, drawText, finishMention) {
  const root = element("p", { class: "document", dir: "auto", lang: language });
  const open = [{ box: root }];
  let offset = part.begin;
  for (const piece of part.pieces) {
    if (typeof piece === "number") {
      open.at(-1).box.append(...drawText(offset, offset + piece));
      offset += piece;
    } else if (piece) {
      const [begin, end, height] = piece;
      const box = element("span", { class: `mention height${height}${begin < offset ? " continued" : ""}` });
      open.at(-1).box.append(box);
      open.push({ box, begin, end });
    } else {
      const { box, begin, end } = open.pop();
      if (end === offset) finishMention(box, begin, end);
    }
  }
  return root;
}
