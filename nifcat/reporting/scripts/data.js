// The report's data, with its numbers turned back into references. Python made every verdict and
// wrote out every score: see score_data.py and outcome_data.py.

const packed = JSON.parse(document.getElementById("data").textContent);

export const { systems, ratios, scopes, averages, slices, notRun } = packed;
export const rows = packed.rows.map((row, number) => ({ ...row, number }));
export const benchmarks = scopes.slice(1);
export const entities = packed.entities.map(([name, href]) => ({ name, href }));
export const documents = packed.documents.map((doc) => ({ ...doc, key: `${doc.corpus}/${doc.id}`, outcomes: [] }));

export const OTHER_ALTERNATIVE = "alternative of another category";
export const kinds = [...packed.kinds, OTHER_ALTERNATIVE];

const alternatives = packed.alternatives.map((list) =>
  list.map(([entity, categories]) => ({ entity: entities[entity], categories: packed.lists[categories].map((row) => rows[row]) })));

const spots = packed.spots.map(([doc, begin, end, words, gold, isGold]) =>
  ({ doc: documents[doc], order: doc, begin, end, words, gold: alternatives[gold], isGold: Boolean(isGold) }));

const entityLists = [];
const listEntities = (number) => (entityLists[number] ??= packed.lists[number].map((entity) => entities[entity]));

const unsorted = packed.outcomes.map(([spot, kind, predicted, counted, right, otherSpans]) => ({
  spot: spots[spot],
  kind: kinds[kind],
  predicted: listEntities(predicted),
  rows: packed.lists[counted],
  rightRows: packed.lists[right],
  otherSpans,
  systems: [],
}));

/** For each system, its outcomes. */
export const bySystem = packed.bySystem.map((numbers) => numbers.map((number) => unsorted[number]));
bySystem.forEach((own, system) => own.forEach((outcome) => outcome.systems.push(system)));

export const inTextOrder = (one, other) =>
  one.spot.order - other.spot.order || one.spot.begin - other.spot.begin || other.spot.end - one.spot.end;

/** Each distinct outcome once, with the `systems` that have it. */
export const outcomes = unsorted.sort(inTextOrder);
for (const outcome of outcomes) outcome.spot.doc.outcomes.push(outcome);

export const findKind = (outcome, row) =>
  outcome.kind === "correct" && !outcome.rightRows.includes(row.number) ? OTHER_ALTERNATIVE : outcome.kind;

/** Offsets count code points, and JavaScript's strings do not. */
export function sliceText(doc, begin, end) {
  doc.characters ??= /[\ud800-\udfff]/.test(doc.text) ? Array.from(doc.text) : doc.text ?? "";
  const piece = doc.characters.slice(Math.max(0, begin), end);
  return typeof piece === "string" ? piece : piece.join("");
}

/** The test of two systems on a row, with the difference as `one` minus `other`. */
export function findTest(scope, row, one, other) {
  const tests = scope.tests[row.number];
  const [difference, p, isSignificant] = tests[`${one} ${other}`] ?? tests[`${other} ${one}`] ?? [];
  if (!p) return null;
  const opposite = (difference[0] === "+" && Number(difference) ? "-" : "+") + difference.slice(1);
  return { difference: one < other ? difference : opposite, p, isSignificant: Boolean(isSignificant) };
}
