// The menu's dialog, and dragging parcels.

const form = document.querySelector("#answer");

for (const item of form.querySelectorAll("[role=menu] button")) {
  item.onclick = () => {
    form.querySelector("[name=item]").value = item.value;
    form.querySelector("#chosen").textContent = item.textContent;
    form.querySelector("dialog").showModal();
  };
}

form.querySelector("#cancel")?.addEventListener("click", () => form.querySelector("dialog").close());

for (const parcel of form.querySelectorAll(".places li")) {
  parcel.onpointerdown = (start) => {
    parcel.setPointerCapture(start.pointerId);
    parcel.onpointermove = ({ x, y }) => (parcel.style.translate = `${x - start.x}px ${y - start.y}px`);
    parcel.onpointerup = parcel.onpointercancel = ({ type, x, y }) => {
      parcel.onpointermove = parcel.onpointerup = parcel.onpointercancel = null;
      parcel.style.translate = "";
      const place = document.elementFromPoint(x, y)?.closest(".places section");
      if (type === "pointerup") place?.querySelector("ul").append(parcel);
      const shelved = [...form.querySelectorAll("section[data-id] li")];
      const where = (each) => `${each.dataset.id}:${each.closest("section").dataset.id}`;
      form.elements.shelved.value = shelved.map(where).join();
    };
  };
}
