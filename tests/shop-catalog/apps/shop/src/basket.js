const FRUIT = "Apple Banana Cherry Date Fig Grape Kiwi Lemon Mango Olive Pear Plum".split(" ");

function remove(event) {
  event.target.closest("li").remove();
}

export function showBasket(main) {
  const rows = FRUIT.map((name) => `<li>${name} <button aria-label="Remove ${name}">Remove</button>`);
  main.innerHTML = `<h1>Basket</h1><ul>${rows.join("")}</ul><p class="note">Delivery is free.</p>`;
  for (const button of main.querySelectorAll("button")) button.addEventListener("click", remove);
}
