import { Icon } from "./Icon";
import "./Logo.css";

export function Logo() {
  return (
    <div className="logo">
      <span className="logo-mark">
        <Icon name="check" />
      </span>
      Team Tasks
    </div>
  );
}
