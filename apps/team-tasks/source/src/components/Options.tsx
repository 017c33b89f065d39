import { COLUMN_NAMES, COLUMNS, PRIORITIES, PRIORITY_NAMES } from "../lib/names";

export function ColumnOptions() {
  return COLUMNS.map((column) => (
    <option key={column} value={column}>
      {COLUMN_NAMES[column]}
    </option>
  ));
}

export function PriorityOptions() {
  return PRIORITIES.map((priority) => (
    <option key={priority} value={priority}>
      {PRIORITY_NAMES[priority]}
    </option>
  ));
}
