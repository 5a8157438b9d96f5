// When each route was used. Entries that fall close together share one mark.

const SLOTS = 120;
const TIMELINE_LANES = 10;

/** Round times along the axis, in milliseconds. */
function ticks(span) {
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5];
  const step = steps.find((each) => span / each <= 5) ?? Math.ceil(span / 5 / 36e5) * 36e5;
  return Array.from({ length: Math.floor(span / step) + 1 }, (_, index) => index * step);
}

function timelineLanes(run, span) {
  const lane = (name, style) => ({ name, style, slots: new Map() });
  const lines = arrange(leading(run.routes, TIMELINE_LANES)).filter(Boolean);
  const lanes = new Map(lines.map((line) => [laneKey(line), lane(line.target, styleOf(line))]));
  for (const style of Object.keys(STYLES)) {
    lanes.set(style, lane(style === 'other' ? STYLES.other : 'further hosts', style));
  }
  for (const row of run.entries) {
    const key = laneKey({ target: row.known.target, route: row.route, violation: row.violation });
    const { slots } = lanes.get(key) ?? lanes.get(row.style);
    const index = Math.floor(((row.at - run.began) / span) * SLOTS);
    const slot = slots.get(index) ?? slots.set(index, { first: row, count: 0, until: 0 }).get(index);
    slot.count++;
    slot.until = Math.max(slot.until, row.at + (row.known.durationMs ?? 0));
  }
  return [...lanes.values()].filter(({ slots }) => slots.size > 0);
}

function timelineView(run, view) {
  const span = Math.max(run.span, 1);
  const percent = (millis) => `${Math.min(100, (100 * millis) / span)}%`;
  const slotView = ({ first, count, until }, style) => {
    const left = percent(first.at - run.began);
    const width = percent(Math.min(until, run.began + span) - first.at);
    const title = `${first.what}${count > 1 ? ` and ${number(count - 1)} more` : ''}`;
    return [
      el(`i.span.${style}`, { style: { left, width } }),
      el(`i.mark.${style}`, { style: { left }, title, click: () => view.journal.reveal(first.entry.seq) }),
    ];
  };
  const grid = () => ticks(span).map((at) => el('i.rule', { style: { left: percent(at) } }));
  const laneView = ({ name, style, slots }) => {
    const marks = [...slots.values()];
    const total = marks.reduce((sum, slot) => sum + slot.count, 0);
    const [from, to] = [marks[0].first.at, marks.at(-1).until].map((at) => duration(at - run.began));
    const label = `${counted(total, 'entry', 'entries')}, ${STYLES[style]}, from ${from} to ${to}`;
    return [
      el(style === 'other' ? 'span.muted' : 'code', { title: name }, name),
      el('div.track', { role: 'img', 'aria-label': label }, grid(), marks.map((slot) => slotView(slot, style))),
    ];
  };
  const axis = ticks(span).map((at) => el('span', { style: { left: percent(at) } }, at ? duration(at) : '0'));
  return section(
    'timeline',
    'Timeline',
    el('div.legend', ['proxy', 'direct', 'violation'].map((style) => el('span', mark(style), STYLES[style]))),
    el('div.card.padded.lanes', timelineLanes(run, span).map(laneView), el('span'), el('div.axis', axis)),
  );
}

