export type Content = Node | string;

/** A string among the children is always text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Content[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className !== '') made.className = className;
  made.append(...children);
  return made;
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

export function button(label: string, onClick: () => void): HTMLButtonElement {
  const made = element('button', '', label);
  made.addEventListener('click', onClick);
  return made;
}

/** Leaves equal content alone, so that an update takes away neither a selection nor a screen reader's place. */
export function fill(parent: Element, ...children: Content[]): void {
  const wanted = parent.cloneNode() as Element;
  wanted.append(...children);
  if (!wanted.isEqualNode(parent)) parent.replaceChildren(...wanted.childNodes);
}

/** A `disabled` button would drop the keyboard's focus. */
export function setUsable(control: HTMLElement, isUsable: boolean): void {
  control.ariaDisabled = String(!isUsable);
}
