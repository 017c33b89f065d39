import type { WireBooking } from "./types";

interface ErrorBody {
  code?: string;
  detail?: string;
  current?: WireBooking;
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly body: ErrorBody,
  ) {
    super(body.detail ?? "Something went wrong. Try again.");
  }
}

export function messageOf(error: unknown): string {
  return error instanceof ApiError ? error.message : "Something went wrong. Try again.";
}

export function goToSignIn() {
  const next = location.pathname + location.search;
  location.replace(`/sign-in?${new URLSearchParams({ next })}`);
}

export async function request<T>(
  method: string,
  path: string,
  body?: unknown,
  headers: Record<string, string> = {},
): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new ApiError(0, { detail: "The server cannot be reached. Check your connection." });
  });
  if (response.ok) return response.status === 204 ? (undefined as T) : response.json();

  const error = new ApiError(response.status, await response.json().catch(() => ({})));
  if (error.body.code === "signed_out") goToSignIn();
  throw error;
}
