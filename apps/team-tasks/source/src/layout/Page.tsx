import type { ReactNode } from "react";
import "./Page.css";

interface Props {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, actions, children }: Props) {
  return (
    <main className="page">
      <title>{`${title} - Team Tasks`}</title>
      <header className="page-header">
        <h1>{title}</h1>
        {actions}
        <div className="page-header-shadow" aria-hidden="true" />
      </header>
      <div className="page-body">{children}</div>
    </main>
  );
}
