export class ApiError extends Error {
  status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

let waitForSignIn: (() => Promise<void>) | null = null;

/** Sets what a request waits for after a 401, before it is sent again. */
export function onUnauthorized(handler: (() => Promise<void>) | null) {
  waitForSignIn = handler;
}

export async function request<T>(method: string, path: string, body?: unknown): Promise<T> {
  const response = await fetch(`/api${path}`, {
    method,
    headers: body === undefined ? undefined : { "Content-Type": "application/json" },
    body: body === undefined ? undefined : JSON.stringify(body),
  });

  if (response.status === 401 && path !== "/session" && waitForSignIn) {
    await waitForSignIn();
    return request(method, path, body);
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => null);
    throw new ApiError(response.status, problem?.detail ?? "Something went wrong.");
  }
  return response.status === 204 ? (undefined as T) : response.json();
}

export function errorMessage(error: unknown): string {
  return error instanceof ApiError ? error.message : "The server could not be reached.";
}
