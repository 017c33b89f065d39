import { useEffect, useRef, useState } from "react";
import { Outlet } from "react-router";
import { Icon } from "../components/Icon";
import { FiltersProvider } from "../tasks/FiltersProvider";
import { Sidebar } from "./Sidebar";
import "./AppLayout.css";

export function AppLayout() {
  const [drawerOpen, setDrawerOpen] = useState(false);
  const menuButtonRef = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    if (!drawerOpen) return;
    function closeOnEscape(event: KeyboardEvent) {
      if (event.key !== "Escape") return;
      setDrawerOpen(false);
      menuButtonRef.current?.focus();
    }
    document.addEventListener("keydown", closeOnEscape);
    return () => document.removeEventListener("keydown", closeOnEscape);
  }, [drawerOpen]);

  return (
    <div className="app">
      <button
        ref={menuButtonRef}
        className="icon-button drawer-button"
        aria-label="Open menu"
        aria-expanded={drawerOpen}
        aria-controls="sidebar"
        onClick={() => setDrawerOpen(true)}
      >
        <Icon name="menu" />
      </button>
      <Sidebar open={drawerOpen} onClose={() => setDrawerOpen(false)} />
      <FiltersProvider>
        <Outlet />
      </FiltersProvider>
    </div>
  );
}
