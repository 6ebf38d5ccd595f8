// The findings, and the small pieces that the page is built from. Text only ever becomes text nodes.

const report = JSON.parse(document.getElementById('data').textContent);
const datasets = report.findings.datasets;
const rules = datasets.flatMap(dataset => dataset.rules.map(rule => Object.assign(rule, {dataset})));

// Worst first. Each has a shape and a word of its own, so that none is told by colour alone.
const STATUSES = {
  error: {label: 'Could not run', shape: 'M5 1h6l4 4v6l-4 4H5l-4-4V5z', mark: 'M8 4.5v4M8 11.4v.1'},
  failed: {label: 'Failed', shape: 'M3 1.5h10L14.5 3v10L13 14.5H3L1.5 13V3z', mark: 'M5.5 5.5l5 5M10.5 5.5l-5 5'},
  uncertain: {label: 'Uncertain', shape: 'M8 .8l7.8 14H.2z', mark: 'M8 6v3.5M8 12.2v.1'},
  passed: {label: 'Passed', shape: 'M8 1a7 7 0 100 14A7 7 0 008 1z', mark: 'M5 8.2l2.1 2.1L11 6'},
  off: {label: 'Switched off', shape: 'M8 1a7 7 0 100 14A7 7 0 008 1z', mark: 'M5 8h6'},
};
const SEVERITIES = {critical: 'Critical', warning: 'Warning', info: 'Info'};

const rank = (scale, name) => Object.keys(scale).indexOf(name);
const worst = some => Object.keys(STATUSES).find(status => some.some(rule => rule.status === status)) ?? 'passed';
const hasFindings = rule => rule.failed > 0 || rule.status === 'error';
const judgesWhole = rule => rule.definition.kind === 'measure' || rule.observed != null;
const sum = (items, figure) => items.reduce((total, item) => total + figure(item), 0);
const number = new Intl.NumberFormat('en-US').format;
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
const moment = iso => `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`;

/** A share that is never rounded to all or to nothing. */
function percent(part, whole) {
  const share = whole ? 100 * part / whole : 0;
  if (share > 0 && share < 0.1) return '<0.1%';
  return share > 99.9 && share < 100 ? '>99.9%' : `${Number(share.toFixed(1))}%`;
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return groups;
}

/** An element from `tag.class.class`, then optionally its attributes and listeners, then its children. */
function build(create, selector, parts) {
  const [tag, ...classes] = selector.split('.');
  const element = create(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(Infinity)) {
    if (part?.constructor === Object) {
      for (const [name, value] of Object.entries(part)) {
        if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
        else if (value != null) element.setAttribute(name, value);
      }
    } else if (part != null && part !== false) {
      element.append(part);
    }
  }
  return element;
}
const h = (selector, ...parts) => build(tag => document.createElement(tag), selector, parts);
const svg = (selector, ...parts) => build(tag => document.createElementNS('http://www.w3.org/2000/svg', tag), selector, parts);

const icon = (status, place = {}) =>
  svg(`svg.icon.${status}`, {viewBox: '0 0 16 16', width: 16, height: 16, 'aria-hidden': true, ...place},
    svg('path.shape', {d: STATUSES[status].shape}), svg('path.mark', {d: STATUSES[status].mark}));
const statusOf = status => h(`span.status.${status}`, icon(status), STATUSES[status].label);
const severityOf = rule => h(`span.severity.${rule.severity}`, SEVERITIES[rule.severity]);

/** A staged value, with whatever would be invisible made visible: it is often the very fault. */
function valueOf(text) {
  if (text == null || text === '') return h('span.absent', text == null ? 'no value' : 'empty text');
  const unseen = /(^ +| +$|(?![\n\u200c\u200d])[\p{Cc}\p{Cf}\u00a0\u2028\u2029])/u;
  return h('bdi.value', text.split(unseen).map((part, i) => {
    if (i % 2 === 0) return part;
    return part[0] === ' '
      ? h('span.space', {title: count(part.length, 'space')}, part)
      : h('span.control', `U+${part.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
  }));
}

/** A table that scrolls on its own when it is too wide. A heading is text, or a cell made by `figureHeading`. */
const tableOf = (kind, headings, rows) =>
  h('div.scroll', h(`table.${kind}`,
    h('thead', h('tr', headings.map(heading => heading instanceof Node ? heading : h('th', {scope: 'col'}, heading)))),
    h('tbody', rows)));
const figureHeading = title => h('th.figure', {scope: 'col'}, title);
const figure = n => h(n ? 'td.figure' : 'td.figure.quiet', number(n));
