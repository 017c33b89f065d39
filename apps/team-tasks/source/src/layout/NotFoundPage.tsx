import { Link } from "react-router";
import { Page } from "./Page";

export function NotFoundPage() {
  return (
    <Page title="Page not found">
      <div className="notice">
        <p>There is nothing at this address.</p>
        <Link to="/">Go to your tasks</Link>
      </div>
    </Page>
  );
}
