import { useEffect, useLayoutEffect, useRef, useState, type KeyboardEvent } from "react";
import { Icon } from "./Icon";
import "./ActionsMenu.css";

export interface Action {
  label: string;
  danger?: boolean;
  run: () => void;
}

const GAP = 4;

export function ActionsMenu({ label, actions }: { label: string; actions: Action[] }) {
  const [open, setOpen] = useState(false);
  const buttonRef = useRef<HTMLButtonElement>(null);
  const menuRef = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    if (!open) return;
    function place() {
      const menu = menuRef.current!;
      const anchor = buttonRef.current!.getBoundingClientRect();
      const fitsBelow = anchor.bottom + GAP + menu.offsetHeight <= window.innerHeight;
      const top = fitsBelow ? anchor.bottom + GAP : anchor.top - GAP - menu.offsetHeight;
      menu.style.top = `${top}px`;
      menu.style.left = `${anchor.right - menu.offsetWidth}px`;
    }
    place();
    window.addEventListener("scroll", place, true);
    window.addEventListener("resize", place);
    return () => {
      window.removeEventListener("scroll", place, true);
      window.removeEventListener("resize", place);
    };
  }, [open]);

  useEffect(() => {
    if (!open) return;
    menuRef.current?.querySelector("button")?.focus({ preventScroll: true });
    function closeIfOutside(event: PointerEvent) {
      if (!buttonRef.current?.parentElement?.contains(event.target as Node)) setOpen(false);
    }
    document.addEventListener("pointerdown", closeIfOutside);
    return () => document.removeEventListener("pointerdown", closeIfOutside);
  }, [open]);

  function close() {
    setOpen(false);
    buttonRef.current?.focus();
  }

  function handleKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (event.key === "Escape" || event.key === "Tab") close();
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      const items = [...event.currentTarget.querySelectorAll("button")];
      const index = items.indexOf(event.target as HTMLButtonElement);
      items.at((index + (event.key === "ArrowDown" ? 1 : -1)) % items.length)?.focus();
    }
  }

  return (
    <div className="actions-menu">
      <button
        ref={buttonRef}
        className="icon-button"
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name="more" />
      </button>
      {open && (
        <div
          ref={menuRef}
          className="menu"
          role="menu"
          aria-label={label}
          onKeyDown={handleKeyDown}
        >
          {actions.map((action) => (
            <button
              key={action.label}
              className={action.danger ? "menu-item danger" : "menu-item"}
              role="menuitem"
              tabIndex={-1}
              onClick={() => {
                close();
                action.run();
              }}
            >
              {action.label}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
