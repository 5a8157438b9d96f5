// Turns a run's data into what the views need. Nothing here judges: the lab has done that.

/** The ways in which a row or a route is drawn. Each has a shape of its own as well as a colour. */
const STYLES = {
  violation: 'fails the verdict',
  proxy: 'through the proxy',
  direct: 'direct, allowed or known',
  other: 'DNS and events',
};

function styleOf({ violation, route }) {
  return violation ? 'violation' : (route ?? 'other');
}

async function unpack(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(stream).json();
}

/** What and result for an entry that is no attempt. */
function describe(entry) {
  switch (entry.kind) {
    case 'dns':
      return [`${entry.type} ${entry.host}`, entry.refused ? 'refused' : entry.answers.join(' ')];
    case 'start':
      return [`The run began (${entry.placement})`, ''];
    case 'end':
      return [`The run ended (${entry.stop})`, entry.exit == null ? '' : `exit ${entry.exit}`];
    case 'lease':
      return [`DHCP lease for ${entry.name ?? entry.mac}`, entry.address];
    case 'node':
      return [entry.name, entry.step];
    default:
      return [entry.reason ?? entry.remedy ?? entry.name ?? entry.kind, ''];
  }
}

function toRow([entry, known]) {
  const [what, result] = known.what ? [known.what, known.result] : describe(entry);
  const row = { entry, known, what, result, at: Date.parse(entry.time) };
  // An event may have a field named route; only an attempt has a target.
  row.route = known.target ? entry.route : undefined;
  row.violation = known.violation;
  row.style = styleOf(row);
  row.key = `${entry.seq}-${row.at}`;
  return row;
}

function inOrder(a, b) {
  return a.at - b.at || a.entry.seq - b.entry.seq;
}

/** Gives the run its `entries` in order of time, unpacking them on first use. */
async function load(run) {
  if (!run.entries) {
    const pairs = run.packed ? run.rows.concat(await unpack(run.packed)) : run.rows;
    run.entries = pairs.map(toRow).sort(inOrder);
    run.began = run.entries[0]?.at ?? 0;
    run.span = (run.entries.at(-1)?.at ?? 0) - run.began;
  }
  return run;
}

/** The errors that only say that something has yet to happen. */
function isPending(finding) {
  return ['not-seen', 'node-missing'].includes(finding.code);
}

/** Whether a running lab has had no traffic, and nothing has gone wrong since it was set up. */
function isWaiting({ verdict, capturing }) {
  const expected = (finding) => isPending(finding) || (finding.code === 'blind-spot' && !capturing);
  const errors = verdict.findings.filter((finding) => finding.severity === 'error');
  return verdict.attempts.proxy + verdict.attempts.direct === 0 && errors.every(expected);
}

/** Names a finding from one verdict to the next, although its place and its counts change. */
function findingKey({ code, host, rule, entries }) {
  return `${code} ${host} ${rule} ${entries[0]}`;
}

/** pass, fail, waiting, or reproduced for a case that failed in the way that it set out to show. */
function toneOf(run) {
  if (run.waiting) return 'waiting';
  if (!run.succeeded) return 'fail';
  return run.verdict.passed ? 'pass' : 'reproduced';
}

function laneKey({ target, route, violation }) {
  return `${route} ${violation ?? ''} ${target}`;
}

/** The routes that matter most: violations, then the busiest. */
function leading(routes, count) {
  const rank = (a, b) => Boolean(b.violation) - Boolean(a.violation) || b.attempts - a.attempts;
  const chosen = new Set([...routes].sort(rank).slice(0, count));
  return routes.filter((line) => chosen.has(line));
}

function mark(style) {
  return el(`i.mark.${style}`, { 'aria-hidden': true });
}

