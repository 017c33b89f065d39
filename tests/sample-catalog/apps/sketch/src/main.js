import { timeOfDay } from "./time.js";

const canvas = document.querySelector("canvas");
const status = document.querySelector("p");

canvas.addEventListener("click", (event) => {
  const [x, y] = [event.offsetX, event.offsetY];
  canvas.getContext("2d").fillRect(x - 3, y - 3, 6, 6);
  status.textContent = `Marked at ${timeOfDay(new Date())} — thanks`;
});
