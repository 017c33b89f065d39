// The menus with their dialog, and the parcels. Both work by pointer and by keyboard.

const form = document.querySelector("#answer");

/** Returns the item that is `steps` away in a list, going round at its ends. */
const beside = (list, item, steps) => list.at((list.indexOf(item) + steps) % list.length);

function onKeys(element, actions) {
  element.onkeydown = (event) => {
    if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[event.key]();
  };
}

const titles = [...form.querySelectorAll("[aria-haspopup]")];
const dialog = form.querySelector("dialog");
const openOnly = (title) => titles.forEach((each) => each.setAttribute("aria-expanded", each === title));

for (const title of titles) {
  const menu = title.parentElement;
  const items = [...menu.querySelectorAll("button")];
  const enterAt = (index) => () => {
    openOnly(title);
    items.at(index).focus();
  };
  const anywhere = {
    ArrowLeft: () => beside(titles, title, -1).focus(),
    ArrowRight: () => beside(titles, title, 1).focus(),
    Escape: () => {
      title.focus();
      openOnly(null);
    },
  };
  menu.addEventListener("focusin", () => openOnly(title));
  menu.addEventListener("focusout", ({ relatedTarget }) => menu.contains(relatedTarget) || openOnly(null));
  menu.onpointerenter = () => menu.contains(document.activeElement) || openOnly(null);
  onKeys(title, { ...anywhere, Enter: enterAt(0), " ": enterAt(0), ArrowDown: enterAt(0), ArrowUp: enterAt(-1) });
  for (const item of items) {
    onKeys(item, {
      ...anywhere,
      ArrowDown: () => beside(items, item, 1).focus(),
      ArrowUp: () => beside(items, item, -1).focus(),
      Home: enterAt(0),
      End: enterAt(-1),
    });
    item.onclick = () => {
      form.querySelector("[name=item]").value = item.value;
      form.querySelector("#chosen").textContent = item.textContent;
      // A dialog gives the focus back when it closes, and by then the item is hidden.
      title.focus();
      dialog.showModal();
    };
  }
}

form.querySelector("#cancel")?.addEventListener("click", () => dialog.close());

const places = [...form.querySelectorAll(".places section")];

function put(parcel, place) {
  place.querySelector("ul").append(parcel);
  const shelved = [...form.querySelectorAll("section[data-id] li")];
  const where = (each) => `${each.dataset.id}:${each.closest("section").dataset.id}`;
  form.elements.shelved.value = shelved.map(where).join();
  form.querySelector("#moved").textContent = `${parcel.textContent} is on ${place.ariaLabel}.`;
}

for (const parcel of form.querySelectorAll(".places li")) {
  const move = (steps) => () => {
    put(parcel, beside(places, parcel.closest("section"), steps));
    parcel.focus();
  };
  onKeys(parcel, { ArrowLeft: move(-1), ArrowUp: move(-1), ArrowRight: move(1), ArrowDown: move(1) });
  parcel.onpointerdown = (start) => {
    parcel.setPointerCapture(start.pointerId);
    parcel.onpointermove = ({ x, y }) => (parcel.style.translate = `${x - start.x}px ${y - start.y}px`);
    parcel.onpointerup = parcel.onpointercancel = ({ type, x, y }) => {
      parcel.onpointermove = parcel.onpointerup = parcel.onpointercancel = null;
      parcel.style.translate = "";
      const place = document.elementFromPoint(x, y)?.closest(".places section");
      if (type === "pointerup" && place) put(parcel, place);
    };
  };
}
