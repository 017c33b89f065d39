import { PriorityOptions } from "../components/Options";
import type { Filters, Sort, StatusFilter } from "./filters";
import "./FilterBar.css";

const STATUSES: { value: StatusFilter; label: string }[] = [
  { value: "all", label: "All" },
  { value: "open", label: "Open" },
  { value: "done", label: "Done" },
];

interface Props {
  filters: Filters;
  counts: Record<StatusFilter, number>;
  onChange: (changes: Partial<Filters>) => void;
}

export function FilterBar({ filters, counts, onChange }: Props) {
  return (
    <div className="filter-bar">
      <div className="status-filter" role="group" aria-label="Status">
        {STATUSES.map(({ value, label }) => (
          <button
            key={value}
            aria-pressed={filters.status === value}
            onClick={() => onChange({ status: value })}
          >
            {label} <span className="status-count">{counts[value]}</span>
          </button>
        ))}
      </div>
      <input
        type="search"
        aria-label="Search tasks"
        placeholder="Search tasks"
        value={filters.search}
        onChange={(event) => onChange({ search: event.target.value })}
      />
      <select
        aria-label="Priority"
        value={filters.priority}
        onChange={(event) => onChange({ priority: event.target.value as Filters["priority"] })}
      >
        <option value="any">Any priority</option>
        <PriorityOptions />
      </select>
      <select
        aria-label="Sort by"
        value={filters.sort}
        onChange={(event) => onChange({ sort: event.target.value as Sort })}
      >
        <option value="newest">Newest first</option>
        <option value="oldest">Oldest first</option>
        <option value="priority">Highest priority</option>
        <option value="title">Title A to Z</option>
      </select>
    </div>
  );
}
