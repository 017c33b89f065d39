import { NavLink } from "react-router";
import { errorMessage } from "../api/client";
import { useSession } from "../auth/SessionProvider";
import { Avatar } from "../components/Avatar";
import { Icon, type IconName } from "../components/Icon";
import { Logo } from "../components/Logo";
import { useToast } from "../components/ToastProvider";
import { displayName, ROLE_NAMES } from "../lib/names";
import "./Sidebar.css";

const LINKS: { to: string; label: string; icon: IconName; adminOnly?: boolean }[] = [
  { to: "/", label: "Tasks", icon: "list" },
  { to: "/board", label: "Board", icon: "board" },
  { to: "/activity", label: "Activity", icon: "activity" },
  { to: "/members", label: "Members", icon: "people" },
  { to: "/settings", label: "Settings", icon: "settings" },
  { to: "/billing", label: "Billing", icon: "card", adminOnly: true },
];

export function Sidebar({ open, onClose }: { open: boolean; onClose: () => void }) {
  const { user, isAdmin, signOut } = useSession();
  const toast = useToast();

  function handleSignOut() {
    signOut().catch((error) => toast(`Could not sign out. ${errorMessage(error)}`, "error"));
  }

  return (
    <>
      {open && <div className="drawer-scrim" onClick={onClose} />}
      <aside id="sidebar" className={open ? "sidebar open" : "sidebar"}>
        <div className="sidebar-top">
          <Logo />
          <button className="icon-button drawer-close" aria-label="Close menu" onClick={onClose}>
            <Icon name="close" />
          </button>
        </div>
        <nav aria-label="Main">
          {LINKS.filter((link) => isAdmin || !link.adminOnly).map((link) => (
            <NavLink key={link.to} to={link.to} className="nav-link" onClick={onClose}>
              <Icon name={link.icon} />
              {link.label}
            </NavLink>
          ))}
        </nav>
        {user && (
          <div className="account">
            <Avatar name={displayName(user)} />
            <div className="account-text">
              <strong>{displayName(user)}</strong>
              <span className="muted small">{ROLE_NAMES[user.role]}</span>
            </div>
            <button className="icon-button" aria-label="Sign out" onClick={handleSignOut}>
              <Icon name="signOut" />
            </button>
          </div>
        )}
      </aside>
    </>
  );
}
