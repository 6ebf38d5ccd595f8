// The datasets' dependencies as a picture: each dataset stands to the right of those that it needs.

const NODE = {height: 46, gap: 14, lane: 6, between: 44, longestLabel: 32};

/** Columns of slots. An arrow that passes a column gets a lane there, so that it runs behind no dataset. */
function layOut(dependencies) {
  const needs = groupBy(dependencies, edge => edge.dataset);
  const columns = [];
  const slots = new Map();
  const add = slot => ((columns[slot.column] ??= []).push(slot), slot);
  function place(code) {
    if (!slots.has(code)) {
      slots.set(code, null); // Breaks a cycle, which plain SQL can register.
      const sources = (needs.get(code) ?? []).map(edge => place(edge.needs)).filter(Boolean);
      const column = Math.max(-1, ...sources.map(source => source.column)) + 1;
      const from = sources.map(source => {
        while (source.column < column - 1) source = source.lane ??= add({column: source.column + 1, from: [source]});
        return source;
      });
      slots.set(code, add({code, column, from}));
    }
    return slots.get(code);
  }
  dependencies.forEach(edge => place(edge.dataset));

  const size = slot => (slot.code == null ? NODE.lane : NODE.height) + NODE.gap;
  const height = Math.max(...columns.map(column => sum(column, size)));
  let x = 2;
  for (const column of columns) {
    const pull = slot => sum(slot.from, source => source.y) / (slot.from.length || 1);
    const longest = Math.min(NODE.longestLabel, Math.max(...column.map(slot => slot.code?.length ?? 0)));
    const width = Math.max(130, 24 + 7.6 * longest);
    let y = (height - sum(column, size)) / 2;
    for (const slot of column.sort((a, b) => pull(a) - pull(b))) {
      Object.assign(slot, {x, width, y: y + size(slot) / 2});
      y += size(slot);
    }
    x += width + NODE.between;
  }
  return {slots: columns.flat(), width: x - NODE.between + 2, height};
}

function arrow(from, to) {
  const start = from.x + from.width;
  const bend = start + NODE.between / 2 - 3;
  const end = to.code == null ? `H${to.x + to.width}` : `H${to.x - 1}m-5 -4l5 4l-5 4`;
  return svg('path.edge', {d: `M${start} ${from.y}C${bend} ${from.y} ${bend} ${to.y} ${to.x - 7} ${to.y}${end}`});
}

function node(slot) {
  const dataset = datasets.find(each => each.code === slot.code);
  const status = dataset ? worst(dataset.rules) : 'off';
  const label = slot.code.length > NODE.longestLabel ? `${slot.code.slice(0, NODE.longestLabel - 1)}…` : slot.code;
  return svg(`g.node.${status}`, {transform: `translate(${slot.x} ${slot.y - NODE.height / 2})`},
    svg('title', slot.code),
    svg('rect', {width: slot.width, height: NODE.height, rx: 6}),
    svg('text.name', {x: 11, y: 19}, label),
    icon(status, {x: 11, y: 26, width: 13, height: 13}),
    svg('text.state', {x: 29, y: 37}, dataset ? STATUSES[status].label : 'Not in this report'));
}

function graph() {
  const {dependencies} = report.findings;
  if (!dependencies.length) return null;
  const {slots, width, height} = layOut(dependencies);
  const alone = datasets.filter(dataset => !slots.some(slot => slot.code === dataset.code)).length;
  const spoken = dependencies.map(edge => `${edge.dataset} needs ${edge.needs}`).join('; ');
  return h('figure.card', {id: 'graph'},
    h('div.scroll', svg('svg', {width, height, viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': spoken},
      slots.map(slot => slot.from.map(source => arrow(source, slot))),
      slots.filter(slot => slot.code != null).map(node))),
    h('figcaption', 'An arrow leads to the dataset that depends on it.', alone > 0 && ` Not drawn: ${count(alone, 'dataset')} with no dependency.`));
}
