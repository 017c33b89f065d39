const PATHS = {
  activity: "M3 12h4l3-8 4 16 3-8h4",
  back: "M19 12H5m6-6-6 6 6 6",
  board: "M4 4h4v16H4zM10 4h4v10h-4zM16 4h4v13h-4z",
  card: "M3 6h18v13H3zM3 10h18M7 15h3",
  check: "m5 12 5 5 9-10",
  close: "M6 6l12 12M18 6 6 18",
  list: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  menu: "M4 6h16M4 12h16M4 18h16",
  more: "M4.5 11.5h1v1h-1zM11.5 11.5h1v1h-1zM18.5 11.5h1v1h-1z",
  people:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M3 20a6 6 0 0 1 12 0M16 5a3 3 0 0 1 0 6m2 4q3 1 3 5",
  plus: "M12 5v14M5 12h14",
  reopen: "M4 10h11a5 5 0 0 1 0 10h-4M8 6l-4 4 4 4",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  signOut: "M10 4H5v16h5M10 12h10m-4-4 4 4-4 4",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
