// Notes which functions of an instrumented build start, and which classes its elements get. The
// notes go to the session's storage, since that outlasts the document, and can be written as it goes.

(() => {
  const PREFIX = "judgefarm-reach:";
  let key = PREFIX;
  while (key in sessionStorage) key += "+";
  const [pieces, classes] = [new Set(), new Set()];
  let isDue = false;

  function save() {
    isDue = false;
    sessionStorage[key] = JSON.stringify({ pieces: [...pieces], classes: [...classes] });
  }

  save();

  function note(set, item) {
    if (set.has(item)) return;
    set.add(item);
    if (!isDue) Promise.resolve().then(save);
    isDue = true;
  }

  const noteClasses = (text) => text?.toLowerCase().match(/\S+/g)?.forEach((c) => note(classes, c));
  new MutationObserver((records) => {
    for (const { target, oldValue, addedNodes, removedNodes } of records) {
      const moved = [...addedNodes, ...removedNodes].filter((node) => node instanceof Element);
      const elements = [target, ...moved.flatMap((each) => [each, ...each.querySelectorAll("*")])];
      for (const element of elements) noteClasses(element.getAttribute?.("class"));
      noteClasses(oldValue);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["class"], attributeOldValue: true });

  const isNote = (name) => name.startsWith(PREFIX);
  Storage.prototype.clear = function () {
    for (const name of Object.keys(this)) if (!isNote(name)) this.removeItem(name);
  };
  window.__judgefarmReached = (id) => note(pieces, id);
  window.__judgefarmWatch = (id, table) => {
    // Only reading one entry is told apart. Whatever else is done with a table uses all of it.
    const trap = (name) => (...args) => {
      note(pieces, `${id}.${name === "get" ? String(args[1]) : "*"}`);
      return Reflect[name](...args);
    };
    return new Proxy(table, new Proxy({}, { get: (_, name) => trap(name) }));
  };
  window.__judgefarmTakeNotes = () =>
    Object.keys(sessionStorage).filter(isNote).map((name) => {
      const notes = JSON.parse(sessionStorage[name]);
      sessionStorage.removeItem(name);
      return notes;
    });
})();
