import "./styles/theme.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/dialog.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { RouterProvider } from "react-router/dom";
import { SessionProvider } from "./auth/SessionProvider";
import { ToastProvider } from "./components/ToastProvider";
import { router } from "./router";

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <ToastProvider>
      <SessionProvider>
        <RouterProvider router={router} />
      </SessionProvider>
    </ToastProvider>
  </StrictMode>,
);
