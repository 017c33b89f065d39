import "./Avatar.css";

export function Avatar({ name }: { name: string }) {
  const initials = name
    .split(" ")
    .slice(0, 2)
    .map((word) => word.charAt(0).toUpperCase())
    .join("");

  return (
    <span className="avatar" aria-hidden="true">
      {initials}
    </span>
  );
}
