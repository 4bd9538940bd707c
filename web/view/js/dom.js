// The page is a function of its state. Text is only ever set as text, so no name or comment can become markup.

const SVG = "http://www.w3.org/2000/svg";
/** The user changes these, so they are compared with the element and not with the last drawing. */
const LIVE = ["value", "checked"];

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();
let draw = () => {};
let isDue = false;

/**
 * Describes an element. A new `key` gets a new element, and `ref` is called with it after each drawing.
 * @param {string} name
 * @param {Attributes} [attributes]
 * @param {...Content} content
 * @returns {Tag}
 */
export function h(name, attributes = {}, ...content) {
  return { name, attributes, children: flatten(content) };
}

/**
 * Keeps a description until its `key` changes, so that it is neither made nor compared again.
 * @template [T=Tag]
 * @returns {(key: string, describe: () => T) => T}
 */
export function memo() {
  /** @type {{ key: string, value: T } | undefined} */
  let kept;
  return (key, describe) => (kept?.key === key ? kept : (kept = { key, value: describe() })).value;
}

/**
 * What is absent keeps its place as an empty text, so that its siblings keep their elements and the focus.
 * @param {Content} content
 * @param {(Tag | string)[]} flat
 */
function flatten(content, flat = []) {
  if (Array.isArray(content)) content.forEach((item) => flatten(item, flat));
  else flat.push(typeof content === "number" ? String(content) : content || "");
  return flat;
}

/**
 * Draws `page()` into the root now, after each event that it handles, and on `redraw`.
 * @param {() => Content} page
 */
export function mount(page) {
  const root = /** @type {HTMLElement} */ (document.getElementById("root"));
  draw = () => render(root, page());
  addEventListener("click", ignoreDoubleClick, { capture: true });
  draw();
}

/** @type {Element | null | undefined} */
let lastClicked;

/**
 * The first click of a double click may put something else under the second. So the second counts only on the same
 * element if that is marked `data-repeats`, or on another cell of the board, where quick taps lie close together.
 * @param {MouseEvent} event
 */
function ignoreDoubleClick(event) {
  const first = lastClicked;
  const second = event.target instanceof Element ? event.target.closest("[data-repeats], [data-cell]") : null;
  const counts =
    first === second
      ? second?.hasAttribute("data-repeats")
      : [first, second].every((one) => one?.hasAttribute("data-cell"));
  if (event.detail <= 1 || counts) return void (lastClicked = second);
  event.preventDefault();
  event.stopPropagation();
}

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    draw();
  });
}

/**
 * @param {Element} parent
 * @param {Content} content
 */
export function render(parent, content) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(parent, flatten(content), afterwards);
  afterwards.forEach((call) => call());
}

/**
 * @param {Element} parent
 * @param {(Tag | string)[]} children
 * @param {(() => void)[]} afterwards
 */
function patchChildren(parent, children, afterwards) {
  let old = parent.firstChild;
  for (const child of children) {
    const node = old && fits(old, child) ? old : create(parent, child);
    if (typeof child !== "string") patch(/** @type {Element} */ (node), child, afterwards);
    else if (node.nodeValue !== child) node.nodeValue = child;
    if (!old) parent.appendChild(node);
    else if (node !== old) parent.replaceChild(node, old);
    old = node.nextSibling;
  }
  while (old?.nextSibling) old.nextSibling.remove();
  old?.remove();
}

/**
 * @param {Node} node
 * @param {Tag | string} child
 */
function fits(node, child) {
  if (typeof child === "string") return node instanceof Text;
  const old = drawn.get(node);
  return old?.name === child.name && old.attributes.key === child.attributes.key;
}

/**
 * @param {Element} parent
 * @param {Tag | string} child
 */
function create(parent, child) {
  if (typeof child === "string") return new Text();
  return document.createElementNS(child.name === "svg" ? SVG : parent.namespaceURI, child.name);
}

/**
 * @param {Element} element
 * @param {Tag} tag
 * @param {(() => void)[]} afterwards
 */
function patch(element, tag, afterwards) {
  const last = drawn.get(element);
  if (last === tag) return;
  const old = last?.attributes ?? {};
  drawn.set(element, tag);
  // First, as a select can take only the value of an option that it has.
  patchChildren(element, tag.children, afterwards);
  for (const name in old) if (!(name in tag.attributes)) element.removeAttribute(name);
  for (const name in tag.attributes) {
    const value = tag.attributes[name];
    if (name === "ref") {
      if (typeof value === "function") afterwards.push(() => value(element));
    } else if (name.startsWith("on")) {
      if (!(name in old)) element.addEventListener(name.slice(2), handle);
    } else if (LIVE.includes(name) && !(element instanceof HTMLOptionElement)) {
      if (Reflect.get(element, name) !== value) Reflect.set(element, name, value);
    } else if (name !== "key" && value !== old[name]) {
      const isAbsent = value === undefined || value === null || (value === false && !name.startsWith("aria-"));
      if (isAbsent) element.removeAttribute(name);
      else element.setAttribute(name, String(value));
    }
  }
}

/** @param {Event} event */
function handle(event) {
  const handler = drawn.get(/** @type {Node} */ (event.currentTarget))?.attributes[`on${event.type}`];
  if (typeof handler === "function") handler(event);
  redraw();
}

/** @param {Event} event Of a field. */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * A `ref` that scrolls a list to its current item whenever `place` changes, and never scrolls the page.
 * @param {string | number} place
 */
export function follow(place) {
  return (/** @type {HTMLElement} */ list) => {
    const item = list.querySelector("[aria-current=true]");
    if (list.dataset.place === String(place) || !item) return;
    list.dataset.place = String(place);
    const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
    if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) {
      list.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    }
  };
}
