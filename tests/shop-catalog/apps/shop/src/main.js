import "./style.css";
import { showBasket } from "./basket.js";
import { showHelp } from "./help.js";

const main = document.querySelector("main");
if (location.pathname === "/about") main.innerHTML = "<h1>About</h1><p>We sell fruit.</p>";
else if (location.pathname === "/help") showHelp(main);
else showBasket(main);
