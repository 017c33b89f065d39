import { createBrowserRouter } from "react-router";
import { ActivityPage } from "./activity/ActivityPage";
import { RequireSession } from "./auth/RequireSession";
import { SignInPage } from "./auth/SignInPage";
import { BoardPage } from "./board/BoardPage";
import { TaskDetailPage } from "./detail/TaskDetailPage";
import { AppLayout } from "./layout/AppLayout";
import { NotFoundPage } from "./layout/NotFoundPage";
import { MembersPage } from "./members/MembersPage";
import { SettingsPage } from "./settings/SettingsPage";
import { TasksPage } from "./tasks/TasksPage";

export const router = createBrowserRouter([
  { path: "/sign-in", element: <SignInPage /> },
  {
    element: (
      <RequireSession>
        <AppLayout />
      </RequireSession>
    ),
    hydrateFallbackElement: <p className="notice">Loading…</p>,
    children: [
      { path: "/", element: <TasksPage /> },
      { path: "/board", element: <BoardPage /> },
      { path: "/tasks/:id", element: <TaskDetailPage /> },
      { path: "/activity", element: <ActivityPage /> },
      { path: "/members", element: <MembersPage /> },
      { path: "/settings", element: <SettingsPage /> },
      {
        path: "/billing",
        lazy: async () => ({ Component: (await import("./billing/BillingPage")).BillingPage }),
      },
      { path: "*", element: <NotFoundPage /> },
    ],
  },
]);
