// The picture: the workload, the proxy and the hosts, with a line for each route that was taken.

const LANE = 54;
const FIRST_LANES = 10;
const MOST_LANES = 300;

/** Bypasses arc over the proxy, and allowed direct routes under it. Null holds an idle proxy's place. */
function arrange(unsorted) {
  // By name, so that a host keeps its place from one case to the next.
  const lines = [...unsorted].sort((a, b) => a.target.localeCompare(b.target));
  const proxied = lines.filter((line) => line.route === 'proxy');
  const direct = lines.filter((line) => line.route === 'direct');
  return [
    ...direct.filter((line) => line.violation),
    ...(proxied.length > 0 ? proxied : [null]),
    ...direct.filter((line) => !line.violation),
  ];
}

function curve(x1, y1, x2, y2) {
  const middle = (x1 + x2) / 2;
  return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
}

function station(name, box, y, state) {
  return svg(
    `g.station.${state}`,
    svg('rect', { x: box.left + 1, y: y - 17, width: box.right - box.left - 2, height: 34, rx: 8 }),
    svg('text', { x: (box.left + box.right) / 2, y }, name),
  );
}

/** One route. It ends in an arrow when something arrived, and at a barrier when nothing did. */
function wire(line, y, { workload, proxy, centre, width }) {
  const arrived = line.arrived > 0;
  const end = width - (arrived ? 9 : 12);
  const [from, bend] =
    line.route === 'proxy'
      ? [proxy.right, Math.min(end, proxy.right + 150)]
      : [workload.right, (proxy.left + proxy.right) / 2];
  const tip = arrived ? `M${end - 1} ${y - 5}l9 5l-9 5z` : `M${end} ${y - 9}h4v18h-4z`;
  return svg(
    `g.wire.${styleOf(line)}.via-${line.route}`,
    svg('path.line', { d: `${curve(from, centre, bend, y)}H${end}` }),
    svg('path.tip', { d: tip }),
  );
}

function drawing(lanes, hasProxy, width) {
  const roomy = width >= 300;
  const yOf = (index) => (index + 0.5) * LANE;
  const middle = lanes.flatMap((line, index) => (line?.route === 'direct' ? [] : [yOf(index)]));
  const centre = Math.min((middle[0] + middle.at(-1)) / 2, middle[0] + 4 * LANE);
  const workload = { left: 0, right: roomy ? 104 : 58 };
  const proxyLeft = Math.max(workload.right + 14, width * 0.56 - (roomy ? 44 : 20));
  const proxy = { left: proxyLeft, right: proxyLeft + (roomy ? 88 : 40) };
  const used = !lanes.includes(null);
  const trunk = { d: `M${workload.right} ${centre}H${proxy.left}` };
  return svg(
    roomy ? 'svg' : 'svg.tight',
    { height: lanes.length * LANE, 'aria-hidden': true },
    used && svg('g.wire.proxy', svg('path.line', trunk)),
    lanes.map((line, index) => line && wire(line, yOf(index), { workload, proxy, centre, width })),
    station('workload', workload, centre, 'source'),
    hasProxy && station('proxy', proxy, centre, used ? 'used' : 'idle'),
  );
}

function traffic(line) {
  const stopped = line.attempts - line.arrived;
  const way = line.route === 'proxy' ? 'via proxy' : 'direct';
  const fate = line.arrived === 0 ? ', none arrived' : `, ${number(stopped)} did not arrive`;
  return `${number(line.attempts)} ${way}${stopped > 0 ? fate : ''}`;
}

function hostView(line, choose) {
  const name = line.target || 'further hosts';
  const content = [
    el('code', { title: name }, name),
    el('span.muted', line.violation && el('b.tag.error', line.violation), traffic(line)),
  ];
  const attributes = { click: () => choose(line), 'data-key': laneKey(line) };
  return choose && line.target
    ? el(`button.host.${styleOf(line)}`, attributes, content)
    : el(`div.host.${styleOf(line)}`, content);
}

/** The hosts are real text beside the drawing, so the drawing needs no description of its own. */
function picture(run, count, choose) {
  const lanes = arrange(leading(run.routes, count));
  const frame = el('div.drawing', { draw: ({ target }) => fill(target, drawing(lanes, run.proxy, target.clientWidth)) });
  const idle = el('div.host.idle', run.proxy ? 'nothing came to the proxy' : 'there is no proxy');
  return el('div.picture', frame, el('div.hosts', lanes.map((line) => (line ? hostView(line, choose) : idle))));
}

/** Draws every picture at its present width. */
function drawPictures() {
  document.querySelectorAll('.drawing').forEach((frame) => frame.dispatchEvent(new Event('draw')));
}

function routesView(run, view) {
  const count = view.expanded.has('routes') ? MOST_LANES : FIRST_LANES;
  const choose = (line) =>
    view.narrow(`${line.target}, ${line.route}`, () => (row) => laneKey({ ...row.known, route: row.route }) === laneKey(line));
  const total = run.routes.length;
  const key = (style, route) =>
    el(
      'span',
      svg('svg.sample', { 'aria-hidden': true }, svg(`g.wire.${style}.via-${route}`, svg('path.line', { d: 'M0 6H26' }))),
      STYLES[style],
    );
  const more = total > MOST_LANES ? `Show ${MOST_LANES} of ${number(total)} routes` : `Show all ${total} routes`;
  return section(
    'routes',
    'Routes',
    el('div.legend', key('proxy', 'proxy'), key('direct', 'direct'), key('violation', 'direct')),
    el('div.card.padded', picture(run, count, choose), total > FIRST_LANES && view.expander('routes', more)),
  );
}

