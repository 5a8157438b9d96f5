// What the words in the journal's filter mean.

function searchText({ entry, known, what, result }) {
  // The lab's own counters would match almost any number.
  const { v, seq, time, settings, connectionId, process, ...fields } = entry;
  return printable([what, result, known.violation, known.target, known.process, ...Object.values(fields)].join(' '));
}

/** A number matches only as a whole, so 403 is not found in 14030 or in a hash. */
function wordPattern(word) {
  const neighbour = /^\d+$/.test(word) ? '[\\da-z]' : '\\d';
  const before = /^\d/.test(word) ? `(?<!${neighbour})` : '';
  const after = /\d$/.test(word) ? `(?!${neighbour})` : '';
  return new RegExp(before + word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after, 'i');
}

function within(textOf, word) {
  const pattern = wordPattern(word);
  return (row) => pattern.test(textOf(row) ?? '');
}

/** For each name that may stand before a colon, the test of a row for what follows it. */
const FIELDS = new Map([
  [
    'status',
    (word) =>
      /^\dxx$/.test(word)
        ? (row) => String(row.entry.status ?? '').startsWith(word[0])
        : within((row) => row.route && `${row.entry.status ?? ''} ${row.result} ${row.entry.outcome}`, word),
  ],
  ['route', (word) => (row) => (row.route ?? row.entry.kind).startsWith(word)],
  ['host', (word) => within((row) => row.known.target ?? row.entry.host, word)],
  ['client', (word) => within(({ entry }) => `${entry.clientName ?? ''} ${entry.clientAddress ?? ''}`, word)],
  ['process', (word) => within((row) => row.known.process, word)],
]);

function termTest(term) {
  if (/^-./.test(term)) {
    const test = termTest(term.slice(1));
    return test && ((row) => !test(row));
  }
  const [, name, word] = /^(\w+):(.*)$/.exec(term) ?? [];
  if (!FIELDS.has(name)) return within((row) => (row.text ??= searchText(row)), term);
  // A name whose word is yet to be typed hides nothing.
  return word ? FIELDS.get(name)(word) : null;
}

/** Every term must fit a row; one that starts with a minus sign must not. */
function matcher(query) {
  const tests = query.toLowerCase().split(/\s+/).filter(Boolean).map(termTest).filter(Boolean);
  return (row) => tests.every((test) => test(row));
}
