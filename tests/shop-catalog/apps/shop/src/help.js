function answer(event) {
  event.target.after(" Within a day.");
}

export function showHelp(main) {
  main.innerHTML = "<h1>Help</h1><button>When does it come?</button>";
  main.querySelector("button").addEventListener("click", answer);
}
