import type { ReactNode } from "react";
import type { Column } from "../api/types";
import { COLUMN_NAMES } from "../lib/names";
import "./BoardColumn.css";

interface Props {
  column: Column;
  count: number;
  children: ReactNode;
}

export function BoardColumn({ column, count, children }: Props) {
  return (
    <section className="board-column" aria-labelledby={`column-${column}`}>
      <div className="board-column-heading">
        <h2 id={`column-${column}`}>{COLUMN_NAMES[column]}</h2>
        <span className="muted small">{count === 1 ? "1 task" : `${count} tasks`}</span>
      </div>
      {count === 0 ? (
        <p className="notice">Nothing here.</p>
      ) : (
        <ul className="board-cards">{children}</ul>
      )}
    </section>
  );
}
