export type Role = "admin" | "member" | "viewer";
export type Priority = "low" | "medium" | "high";
export type Column = "now" | "next" | "later";

export interface Member {
  id: number;
  name: string | null;
  email: string;
  role: Role;
  joinedAt: string | null;
}

export interface Task {
  id: number;
  title: string;
  description: string | null;
  done: boolean;
  priority: Priority | null;
  column: Column;
  position: number;
  creatorName: string | null;
  createdAt: string;
  updatedAt: string | null;
}

export type TaskChanges = Partial<
  Pick<Task, "title" | "description" | "done" | "priority" | "column">
>;
export type NewTask = TaskChanges & { title: string };

export interface ActivityEntry {
  id: number;
  actorName: string | null;
  action:
    | "created"
    | "updated"
    | "completed"
    | "reopened"
    | "moved"
    | "commented"
    | "deleted"
    | "restored";
  taskId: number | null;
  taskTitle: string | null;
  createdAt: string;
}

export interface Settings {
  workspaceName: string;
  description: string;
  defaultPriority: Priority;
  defaultColumn: Column;
  weeklyDigest: boolean;
  contactEmail: string;
  updatedAt: string;
}

export interface Coupon {
  code: string;
  percentOff: number;
  amountOffCents: number;
}

export interface Payment {
  id: number;
  seats: number;
  couponCode: string | null;
  amountCents: number;
  status: "succeeded" | "needs_confirmation" | "approved" | "declined" | "canceled";
  createdAt: string;
}

export interface Billing {
  plan: string;
  seats: number;
  minSeats: number;
  maxSeats: number;
  seatPriceCents: number;
  cards: { id: number; brand: string; last4: string }[];
  payments: Payment[];
}
