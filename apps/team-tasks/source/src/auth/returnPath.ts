/** Where to go after signing in. Anyone can write `next`, so it must stay inside the app. */
export function returnPath(next: string | null): string {
  const url = URL.parse(next ?? "/", window.location.origin);
  if (url?.origin !== window.location.origin) return "/";
  if (url.pathname.startsWith("//") || url.pathname === "/sign-in") return "/";
  return url.pathname + url.search + url.hash;
}
